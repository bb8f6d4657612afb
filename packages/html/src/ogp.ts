import { decodeHTMLAttribute } from 'entities';
import { oneLine } from './characters.ts';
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

/**
 * Comments, scripts and styles are matched only to be stepped over. Each branch accepts the end of the input, so
 * nothing is scanned twice. This is several times quicker than tokenising a whole page for a handful of tags.
 */
const LANDMARK =
  /<!--.*?(?:-->|$)|<(script|style)[\s>].*?(?:<\/\1|$)|<(meta|base|\/head)(?=[\s/>])((?:[^>=]+|=\s*(?:"[^"]*"?|'[^']*'?)?)*)(>?)/gis;
const ATTRIBUTE = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;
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

function* scanTags(html: string): Generator<{ name: string; attributes: Map<string, string> }> {
  for (const [, , name, source = '', end] of html.matchAll(LANDMARK)) {
    if (!name || !end) continue;
    const attributes = new Map<string, string>();
    for (const [, key = '', doubleQuoted, singleQuoted, bare] of source.matchAll(ATTRIBUTE)) {
      attributes.set(key.toLowerCase(), decodeHTMLAttribute(doubleQuoted ?? singleQuoted ?? bare ?? ''));
    }
    yield { name: name.toLowerCase(), attributes };
  }
}

function toDescription(content: string): string {
  const text = LOOKS_LIKE_HTML.test(content) ? htmlToText(content) : oneLine(content);
  return text.slice(0, MAX_DESCRIPTION_LENGTH).replace(/[\ud800-\udbff]$/, '');
}
