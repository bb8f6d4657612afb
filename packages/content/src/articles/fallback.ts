import { htmlToText } from '../html/index.ts';
import { readArticleBody } from './metadata.ts';
import type { Page } from './page.ts';
import type { Element, Node } from './tree.ts';

const block = (name: string, children: Node[]): Element => ({ name, attributes: {}, children });

/** Where a page that is drawn by scripts keeps its text for those who run none: in `noscript`, and in JSON-LD. */
export function fallbacksOf(page: Page): Element[] {
  const paragraphs = readArticleBody(page)
    .split('\n')
    .flatMap((markup) => htmlToText(markup).split('\n'))
    .map((text) => block('p', [{ text }]));
  const noscripts = page.noscripts.map(({ children }) => block('div', children));
  return [block('div', noscripts), block('div', paragraphs)];
}
