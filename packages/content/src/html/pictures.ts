import { imageSource, isEmoji, isInvisible, isLazy, withoutQuery } from './image-urls.ts';
import { type Attributes, type Element, element, findAll, findTag, rawText, text } from './tree.ts';

/** An inline drawing that is no wider than this is an icon. */
const MAX_ICON_WIDTH = 64;

const fileName = (url = '') => withoutQuery(url).split('/').at(-1);

/** Makes one `<img>` of each picture, however many a lazy loader wrote for it. */
export class Pictures {
  /** The latest picture, until text follows it. */
  #latest: { image: Element; isLazy: boolean; isFollowedByPlaceholder: boolean } | undefined;

  constructor(private readonly baseUrl: string) {}

  passText(value: string): void {
    if (this.#latest && value.trim() !== '') this.#latest = undefined;
  }

  /** What to show for an `<img>`, if anything. `isFallback` says that it is for browsers that run no script. */
  show(attributes: Attributes, isFallback: boolean): Element | undefined {
    const src = imageSource(attributes, this.baseUrl);
    const latest = this.#latest;
    if (!src) {
      if (latest) latest.isFollowedByPlaceholder = true;
      return undefined;
    }
    const { alt, title, width, height } = attributes;
    if (alt && isEmoji(src)) return element('span', {}, [text(alt)]);
    const shown: Attributes = { src };
    if (alt) shown.alt = alt;
    if (title) shown.title = title;
    if (width) shown.width = width;
    if (height) shown.height = height;

    if (isFallback && latest) {
      this.#latest = undefined;
      const earlier = latest.image.properties;
      const isItsFallback = !latest.isFollowedByPlaceholder && (latest.isLazy || !earlier.alt || earlier.alt === alt);
      if (isItsFallback || fileName(earlier.src) === fileName(src)) {
        // Unless the loader named the real picture, the earlier one was a preview.
        if (!latest.isLazy) Object.assign(earlier, shown);
        return undefined;
      }
    }
    const image = element('img', shown);
    this.#latest = isFallback ? undefined : { image, isLazy: isLazy(attributes), isFollowedByPlaceholder: false };
    return image;
  }

  /** The attributes of the `<img>` in a `<picture>`, with a `<source>`'s address if it has none of its own. */
  attributesOf(picture: Element): Attributes {
    const own = findTag(picture, 'img')?.properties ?? {};
    if (isInvisible(own) || imageSource(own, this.baseUrl)) return own;
    const sources = findAll(picture, ({ tagName }) => tagName === 'source' || tagName === 'img').map(
      ({ properties }) => properties,
    );
    // A source without a media query suits every screen and colour scheme.
    const src = [...sources.filter(({ media }) => !media), ...sources]
      .map((source) => imageSource(source, this.baseUrl))
      .find(Boolean);
    return src ? { ...own, src } : own;
  }
}

/** Inline SVG is never kept, but a reader should know that a drawing was there. Icons have no label. */
export function labelOfDrawing(svg: Element): string {
  const { width = '', viewbox = '', 'aria-label': label, 'aria-hidden': isHidden } = svg.properties;
  const drawnWidth = Number.parseFloat(/^[\d.]+(?:px|pt)?$/.test(width) ? width : (viewbox.split(/[\s,]+/)[2] ?? ''));
  if (isHidden === 'true' || /e[mx]$/.test(width) || !(drawnWidth > MAX_ICON_WIDTH)) return '';
  const title = findTag(svg, 'title');
  return (label ?? (title ? rawText(title) : '')).trim();
}
