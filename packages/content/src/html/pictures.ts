import { imageSource, isEmoji, isInvisible, isLazy, withoutQuery } from './image-urls.ts';
import {
  type Attributes,
  type Element,
  element,
  findAll,
  findTag,
  type Node,
  rawText,
  type Text,
  text,
} from './tree.ts';

/** An inline drawing that is no wider than this is an icon. */
const MAX_ICON_WIDTH = 64;

/** A picture that is in the document or in its e-mail, unless it is empty or the GIF of one pixel that holds a place. */
const ENCLOSED = /^\s*(?:cid:|data:(?!,|image\/gif;base64,R0lGOD[dl]hAQABA))/;
/** In the name of an attribute or a class of a lazy loader's placeholder. */
const LAZY_NAME = /lazy|data-\S{0,40}src/i;

const fileName = (url = '') => withoutQuery(url).split('/').at(-1);

/** Makes one `<img>` of each picture, however many a lazy loader wrote for it. */
export class Pictures {
  /** The latest picture, until text follows it. */
  #latest: { image: Element; isLazy: boolean; isFollowedByPlaceholder: boolean } | undefined;
  /** What stands for the latest picture that has no address, until text follows it. */
  #label: Text | undefined;

  constructor(private readonly baseUrl: string) {}

  passText(value: string): void {
    if ((this.#latest || this.#label) && value.trim() !== '') this.#latest = this.#label = undefined;
  }

  /** What to show for an `<img>`, if anything. `isFallback` says that it is for browsers that run no script. */
  show(attributes: Attributes, isFallback: boolean): Node | undefined {
    const src = imageSource(attributes, this.baseUrl);
    const latest = this.#latest;
    if (!src) {
      if (latest) latest.isFollowedByPlaceholder = true;
      const label = labelOfEnclosed(attributes);
      if (!label) return undefined;
      this.#label = label;
      return label;
    }
    const { alt, title, width, height } = attributes;
    // The picture before was only this one's preview.
    if (this.#label && (isFallback || this.#label.value === labelText(alt ?? '').value)) this.#label.value = '';
    this.#label = undefined;
    if (alt && isEmoji(src)) return element('span', {}, [text(alt)]);
    const shown: Attributes = { src };
    if (alt) shown.alt = alt;
    if (title) shown.title = title;
    if (width && width !== '0') shown.width = width;
    if (height && height !== '0') shown.height = height;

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

const labelText = (words: string): Text => text(` [${words.trim()}] `);

/** A picture with no address is never kept, but the words that describe it are. */
function labelOfEnclosed(attributes: Attributes): Text | undefined {
  const { src = '', alt = '', class: classes = '' } = attributes;
  if (!ENCLOSED.test(src) || alt.trim() === '' || isInvisible(attributes) || isLazy(attributes)) return undefined;
  return LAZY_NAME.test(`${Object.keys(attributes).join(' ')} ${classes}`) ? undefined : labelText(alt);
}

/** Inline SVG is never kept, but a reader should know that a drawing was there. Icons have no label. */
export function labelOfDrawing(svg: Element): Text | undefined {
  const { width = '', viewbox = '', 'aria-label': label, 'aria-hidden': isHidden } = svg.properties;
  const drawnWidth = Number.parseFloat(/^[\d.]+(?:px|pt)?$/.test(width) ? width : (viewbox.split(/[\s,]+/)[2] ?? ''));
  if (isHidden === 'true' || /e[mx]$/.test(width) || !(drawnWidth > MAX_ICON_WIDTH)) return undefined;
  const title = findTag(svg, 'title');
  const words = label ?? (title ? rawText(title) : '');
  return words.trim() ? labelText(words) : undefined;
}
