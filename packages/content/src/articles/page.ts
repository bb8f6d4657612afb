import { Parser } from 'htmlparser2';
import { type Element, isControl, isFormula, isText, textOf } from './tree.ts';

export interface Page {
  root: Element;
  title: string;
  baseHref: string;
  /** The first content given for each `property`, `name` or `itemprop`, by that key in lower case. */
  meta: Map<string, string>;
  jsonLd: string[];
  noscripts: Element[];
}

/** Reading stops at the first element nested deeper than this, since the parser's cost for each tag grows with depth. */
const MAX_DEPTH = 512;
/** Pages repeat and misplace these, so they get no element of their own. */
const SHELL = new Set(['html', 'head', 'body']);
const NEVER_CONTENT = new Set('script style title meta link base template canvas object dialog'.split(' '));

export function parsePage(html: string): Page {
  const root: Element = { name: 'div', attributes: {}, children: [] };
  const page: Page = { root, title: '', baseHref: '', meta: new Map(), jsonLd: [], noscripts: [] };
  const open = [root];
  const parser = new Parser({
    onopentag(name, attributes) {
      const parent = open.at(-1) ?? root;
      const element: Element = SHELL.has(name) ? parent : { name, attributes, children: [] };
      // That a control is there says something of the text around it. Its own text is never content.
      if (element !== parent && isControl(element)) parent.children.push({ ...element, children: [] });
      else if (element !== parent && (!NEVER_CONTENT.has(name) || isFormula(element))) parent.children.push(element);
      if (open.push(element) > MAX_DEPTH) parser.pause();
    },
    ontext(text) {
      const siblings = open.at(-1)?.children;
      const last = siblings?.at(-1);
      if (last && isText(last)) last.text += text;
      else siblings?.push({ text });
    },
    onclosetag() {
      const element = open.length > 1 ? open.pop() : undefined;
      if (element && (element.name !== 'title' || !open.some(({ name }) => name === 'svg')))
        noteMetadata(element, page);
    },
  });
  parser.end(html);
  return page;
}

function noteMetadata(element: Element, page: Page): void {
  const { name, attributes } = element;
  if (name === 'title') page.title ||= textOf(element);
  else if (name === 'noscript') page.noscripts.push(element);
  else if (name === 'base') page.baseHref ||= attributes.href ?? '';
  else if (name === 'script' && attributes.type?.includes('ld+json')) page.jsonLd.push(textOf(element));
  else if (name === 'meta' || name === 'time') {
    const content = (attributes.content ?? attributes.datetime)?.trim();
    for (const key of [attributes.property, attributes.name, attributes.itemprop]) {
      if (key && content && !page.meta.has(key.toLowerCase())) page.meta.set(key.toLowerCase(), content);
    }
  }
}
