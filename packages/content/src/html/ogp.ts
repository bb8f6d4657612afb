import { oneLine } from './characters.ts';
import { scanTags } from './head-tags.ts';
import { htmlToText } from './to-text.ts';
import { httpUrl } from './url.ts';

export interface Ogp {
  imageUrl: string;
  /** One line of plain text, at most 1,000 characters. */
  description: string;
}

const MAX_DESCRIPTION_LENGTH = 1000;
const IMAGE_KEYS = ['og:image', 'og:image:secure_url', 'og:image:url', 'twitter:image', 'twitter:image:src'];
const DESCRIPTION_KEYS = ['og:description', 'twitter:description'];

/** Some publishers put HTML, or text escaped twice, in a description. A lone `<div>` is more likely prose. */
const LOOKS_LIKE_HTML = /<\/[a-z]+>|<br\b|&(?:#\d+|#x[\da-f]+|[a-z]+);/i;

/** The Open Graph image and description of a page, or else its Twitter Card's. The page may be cut short. */
export function readOgp(html: string, pageUrl: string): Ogp {
  const metas: Meta[] = [];
  let baseHref: string | undefined;
  for (const { name, attributes } of scanTags(html)) {
    if (name === 'meta') metas.push(toMeta(attributes));
    else if (name === 'base') baseHref ??= attributes.get('href');
  }
  const contents = (keys: string[]) =>
    keys.flatMap((key) => metas.filter((meta) => meta.keys.includes(key) && meta.content).map((meta) => meta.content));

  const base = httpUrl(baseHref ?? '', pageUrl) || pageUrl;
  const image = contents(IMAGE_KEYS).find((content) => httpUrl(content, base));
  return { imageUrl: httpUrl(image ?? '', base), description: toDescription(contents(DESCRIPTION_KEYS)[0] ?? '') };
}

/** Whether the head is complete and names an image, so that the rest of the page need not be downloaded. */
export function hasImageInHead(htmlSoFar: string): boolean {
  let hasImage = false;
  for (const { name, attributes } of scanTags(htmlSoFar)) {
    if (name === '/head') return hasImage;
    if (name !== 'meta') continue;
    const { keys, content } = toMeta(attributes);
    hasImage ||= content !== '' && keys.some((key) => IMAGE_KEYS.includes(key));
  }
  return false;
}

interface Meta {
  keys: string[];
  content: string;
}

function toMeta(attributes: Map<string, string>): Meta {
  return {
    keys: `${attributes.get('property') ?? ''} ${attributes.get('name') ?? ''}`.toLowerCase().split(' '),
    content: (attributes.get('content') ?? attributes.get('value') ?? '').trim(),
  };
}

function toDescription(content: string): string {
  const text = LOOKS_LIKE_HTML.test(content) ? htmlToText(content) : oneLine(content);
  return text.slice(0, MAX_DESCRIPTION_LENGTH).replace(/[\ud800-\udbff]$/, '');
}
