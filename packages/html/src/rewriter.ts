import type { Attributes, Tag } from 'sanitize-html';
import { isEmoji } from './image-kind.ts';
import { imageSource, isInvisible } from './image-source.ts';
import { TextCollector } from './text-collector.ts';
import { httpUrl, linkUrl } from './url.ts';

/** The parser's work for each tag grows with the depth, so a bound on depth keeps the whole linear. */
const MAX_DEPTH = 200;
/** Short relative links against a long base could otherwise multiply the size of the output. */
const MAX_URL_CHARACTERS = 10_000_000;
const REL = 'noopener noreferrer';
/** Their content is meant for browsers that cannot show the real thing. */
const WITH_FALLBACK = new Set(['video', 'audio', 'iframe', 'noscript']);

export class TooComplexError extends Error {}

/**
 * The hooks for one run of sanitize-html. They resolve URLs, turn embeds into links and gather the text; the
 * library's allow-list is applied to whatever they return.
 *
 * A tag is only ever renamed to an allowed one: otherwise the library gives the new name to the next closing tag.
 */
export class Rewriter {
  readonly collector = new TextCollector();
  readonly #baseUrl: string;
  #depth = 0;
  #urlCharacters = 0;
  #fallbackDepth = 0;
  #playerNeedsLink = false;
  #labelComesNext = false;
  #justShowedImage = false;

  constructor(baseUrl: string) {
    this.#baseUrl = baseUrl;
  }

  open(name: string): void {
    if (++this.#depth > MAX_DEPTH || this.#urlCharacters > MAX_URL_CHARACTERS) throw new TooComplexError();
    if (WITH_FALLBACK.has(name)) this.#fallbackDepth++;
    this.collector.open(name);
  }

  close(name: string): void {
    this.#depth--;
    if (WITH_FALLBACK.has(name)) {
      this.#fallbackDepth--;
      this.#playerNeedsLink = false;
    }
    this.collector.close(name);
  }

  text(escaped: string): string {
    if (this.#labelComesNext) {
      this.#labelComesNext = false;
      return escaped;
    }
    if (this.#fallbackDepth > 0) return '';
    if (this.#justShowedImage && escaped.trim() !== '') this.#justShowedImage = false;
    this.collector.add(escaped);
    return escaped;
  }

  link(attributes: Attributes): Tag {
    return this.#linkTo(linkUrl(attributes.href ?? '', this.#baseUrl), attributes.title);
  }

  embed(tagName: string, attribs: Attributes): Tag {
    const url = isInvisible(attribs) ? '' : httpUrl(attribs['data-src'] || attribs.src || '', this.#baseUrl);
    if (tagName === 'video' || tagName === 'audio') this.#playerNeedsLink = true;
    if (!url || (tagName === 'source' && !this.#playerNeedsLink)) return { tagName, attribs };
    this.#playerNeedsLink = false;
    this.#labelComesNext = true;
    return { ...this.#linkTo(url), text: attribs.title?.trim() || url };
  }

  image(attributes: Attributes): Tag {
    // A lazy-loaded image is often repeated at once inside <noscript>.
    const isRepeat = this.#fallbackDepth > 0 && this.#justShowedImage;
    const src = isRepeat ? '' : imageSource(attributes, this.#baseUrl);
    this.#urlCharacters += src.length;
    this.#justShowedImage = src !== '' && this.#fallbackDepth === 0;
    if (!src) return { tagName: 'img', attribs: {} };

    const { alt, title, width = '', height = '' } = attributes;
    if (alt && isEmoji(src)) return { tagName: 'span', attribs: {}, text: alt };
    const attribs: Attributes = { src };
    if (alt) attribs.alt = alt;
    if (title) attribs.title = title;
    if (/^\d{1,4}$/.test(width)) attribs.width = width;
    if (/^\d{1,4}$/.test(height)) attribs.height = height;
    return { tagName: 'img', attribs };
  }

  #linkTo(href: string, title?: string): Tag {
    this.#urlCharacters += href.length;
    if (!href) return { tagName: 'span', attribs: {} };
    return { tagName: 'a', attribs: title ? { href, rel: REL, title } : { href, rel: REL } };
  }
}
