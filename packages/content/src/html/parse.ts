import { Parser, type ParserOptions } from 'htmlparser2';
import { names } from './elements.ts';
import { escapeStrayBrackets } from './stray-brackets.ts';
import { append, type Element, element, text } from './tree.ts';

/** The parser's work for each tag grows with the depth, so a bound on depth keeps the whole linear. */
export const MAX_DEPTH = 200;
/** A whole page wraps its content in many more elements than a feed does. */
const MAX_PAGE_DEPTH = 512;
/** Bounds the memory of a tree. */
const MAX_ELEMENTS = 200_000;

const HOLDERS = new Map([
  ['td', names('tr table')],
  ['th', names('tr table')],
  ['tr', names('thead tbody tfoot table')],
  ['li', names('ul ol menu td th')],
]);

/** It would swallow the rest of the page, but does not in a browser that runs scripts. */
const OPEN_FRAME = /<iframe\b[^<>]*>(?=\s*<\/noscript)/gi;

export class TooComplexError extends Error {}

/** An element that holds a piece of content. Throws a TooComplexError past the limits. */
export function parseHtml(html: string): Element {
  // Feeds carry XHTML, where <iframe/> is complete and must not swallow the rest.
  return buildTree(escapeStrayBrackets(html), { recognizeSelfClosing: true }, (depth, count) => {
    if (depth > MAX_DEPTH || count > MAX_ELEMENTS) throw new TooComplexError();
    return true;
  });
}

/** An element that holds a whole page, up to the first element that is nested too deep. */
export function parsePage(html: string): Element {
  return buildTree(html.replace(OPEN_FRAME, '$&</iframe>'), {}, (depth) => depth < MAX_PAGE_DEPTH);
}

/** The same for an XML document that is no feed. */
export function parseXml(xml: string): Element {
  return buildTree(xml, { xmlMode: true }, (depth) => depth < MAX_DEPTH);
}

function buildTree(html: string, options: ParserOptions, goesOn: (depth: number, count: number) => boolean): Element {
  const root = element('div');
  const ancestors: Element[] = [];
  let parent = root;
  let count = 0;
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        const child = element(name, attributes);
        holderOf(name, parent, ancestors).children.push(child);
        if (!goesOn(ancestors.push(parent), ++count)) parser.pause();
        parent = child;
      },
      ontext: (value) => append(parent.children, text(value)),
      onclosetag() {
        parent = ancestors.pop() ?? root;
      },
    },
    // With no entities to look for, the parser skips over text.
    { decodeEntities: html.includes('&'), ...options },
  );
  parser.end(html);
  return root;
}

/**
 * Where a new element belongs. A browser ends a cell, a row or a list item at the start of the next one, but the parser
 * does not when something is still open inside it.
 */
function holderOf(name: string, parent: Element, ancestors: Element[]): Element {
  const holders = HOLDERS.get(name);
  if (!holders || holders.has(parent.tagName)) return parent;
  return ancestors.findLast(({ tagName }) => holders.has(tagName)) ?? parent;
}

/** The result of `work`, or of `fallback` when the markup is past a limit. */
export function unlessTooComplex<T>(work: () => T, fallback: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof TooComplexError) return fallback();
    throw error;
  }
}
