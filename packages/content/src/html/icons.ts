import { scanTags } from './head-tags.ts';
import { httpUrl } from './url.ts';

/** Sharp in a list on a dense screen. */
const WANTED_SIZE = 96;
/** The usual sizes, for icons that state none. */
const TOUCH_ICON_SIZE = 180;
const FAVICON_SIZE = 32;

/** The icons that a page names, best first: the smallest that is large enough, and then the largest. */
export function readIcons(html: string, pageUrl: string): string[] {
  const icons: { href: string; size: number }[] = [];
  let baseHref: string | undefined;
  for (const { name, attributes } of scanTags(html)) {
    if (name === 'base') baseHref ??= attributes.get('href');
    const rel =
      name === 'link' && /(?:^|\s)(icon|apple-touch-icon(?:-precomposed)?)(?:$|\s)/i.exec(attributes.get('rel') ?? '');
    if (!rel) continue;
    const usualSize = rel[1]?.toLowerCase() === 'icon' ? FAVICON_SIZE : TOUCH_ICON_SIZE;
    icons.push({
      href: attributes.get('href') ?? '',
      size: Number.parseInt(attributes.get('sizes') ?? '', 10) || usualSize,
    });
  }
  const base = httpUrl(baseHref ?? '', pageUrl) || pageUrl;
  const large = icons.filter(({ size }) => size >= WANTED_SIZE).sort((a, b) => a.size - b.size);
  const small = icons.filter(({ size }) => size < WANTED_SIZE).sort((a, b) => b.size - a.size);
  return [...large, ...small].map(({ href }) => httpUrl(href, base)).filter(Boolean);
}
