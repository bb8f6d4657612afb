import { decodeHTML, decodeHTMLAttribute } from 'entities';
import { readAttributes } from './attributes.ts';
import type { Attributes } from './tree.ts';
import { httpUrl } from './url.ts';

/** What a page says about itself. Pages misplace these tags, so those in the body count too. */
export interface Head {
  title: string;
  /** What the page's relative URLs resolve against. */
  baseUrl: string;
  /** The contents given for each `property`, `name` or `itemprop`, by that key in lower case. None is empty. */
  meta: Map<string, string[]>;
  /** Each `<link>`, and each `<a>` that has a `type`. */
  links: Attributes[];
  jsonLd: string[];
  /** The content of a `<meta http-equiv="refresh">` that comes before anything to read, or ''. */
  refresh: string;
  /** Where `</head>` ends, or 0 until that has arrived. */
  end: number;
}

/**
 * A comment, or the start of a tag. Seeking only these is several times quicker than parsing the page, and
 * reading every link would take more than the rest.
 */
const TAG =
  /<!--.*?(?:-->|$)|<(meta|link|base|time|a(?=\s[^<>]*type)|script|style|title|textarea|\/?svg|\/?noscript|\/head)(?=[\s/>])/gis;
const END_OF_RAW_TEXT = new Map(
  ['script', 'style', 'title', 'textarea'].map((name) => [name, new RegExp(`</${name}|$`, 'gi')]),
);
/** Any other element means that the content has begun, or that the document is no page. */
const CONTENT_TAG = /<(?!(?:html|head|body|title|meta|link|base|script|style|noscript)(?:[\s/>]|$))[a-z]/i;

/** Reads a page, or as much of it as has arrived, without building its tree. */
export function readHead(html: string, pageUrl: string): Head {
  const head: Head = { title: '', baseUrl: '', meta: new Map(), links: [], jsonLd: [], refresh: '', end: 0 };
  let baseHref = '';
  let [isInSvg, isInNoscript, hasContent] = [false, false, false];
  let position = 0;
  for (let match = matchFrom(TAG, html, 0); match; match = matchFrom(TAG, html, position)) {
    const name = match[1]?.toLowerCase() ?? '';
    hasContent ||= !isInNoscript && CONTENT_TAG.test(`${html.slice(position, match.index)}<${name}`);
    position = match.index + match[0].length;
    if (!name) continue;
    const tag = readAttributes(html, position, decodeHTMLAttribute);
    // The page is cut short within the tag.
    if (tag.end === html.length && !html.endsWith('>')) break;
    position = tag.end;
    if (name.endsWith('svg')) isInSvg = name === 'svg' && !tag.isSelfClosing;
    // In a drawing, a title is only a label, and `<style/>` is complete.
    if (isInSvg && (name === 'title' || tag.isSelfClosing)) continue;
    if (name === 'a' && !tag.attributes.has('type')) continue;
    const endOfRawText = END_OF_RAW_TEXT.get(name);
    if (endOfRawText) position = matchFrom(endOfRawText, html, position)?.index ?? html.length;
    const rawText = html.slice(tag.end, position);
    const attributes = Object.fromEntries(tag.attributes);

    if (name === 'title') head.title ||= decodeHTML(rawText);
    else if (name === 'base') baseHref ||= attributes.href ?? '';
    else if (name === 'link' || name === 'a') head.links.push(attributes);
    else if (name === 'script' && attributes.type?.includes('ld+json')) head.jsonLd.push(rawText);
    else if (name === 'meta' || name === 'time') addMeta(head.meta, attributes);
    else if (name === '/head') head.end ||= position;
    else if (name.endsWith('noscript')) isInNoscript = name === 'noscript';
    // A refresh in a <noscript> leads to a page that asks for JavaScript.
    if (!hasContent && !isInNoscript && attributes['http-equiv']?.toLowerCase() === 'refresh') {
      head.refresh ||= attributes.content ?? '';
    }
  }
  head.baseUrl = httpUrl(baseHref, pageUrl) || pageUrl;
  return head;
}

/** The contents of the meta tags with these keys, in the order of the keys. */
export const metaContents = ({ meta }: Head, keys: string[]): string[] => keys.flatMap((key) => meta.get(key) ?? []);

export const linkWith = ({ links }: Head, rel: string) => links.find((link) => link.rel === rel);

function matchFrom(pattern: RegExp, html: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(html);
}

function addMeta(meta: Head['meta'], attributes: Attributes): void {
  const { property = '', name = '', itemprop = '' } = attributes;
  const content = (attributes.content ?? attributes.value ?? attributes.datetime)?.trim();
  if (!content) return;
  for (const key of `${property} ${name} ${itemprop}`.toLowerCase().match(/\S+/g) ?? []) {
    if (!meta.get(key)?.push(content)) meta.set(key, [content]);
  }
}
