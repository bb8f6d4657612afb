import { measure } from './measure.ts';
import { type Element, findElements, isHeading, textOf } from './tree.ts';

/** Less prose than this may be only a summary, with the body outside the element. */
const MIN_PROSE = 500;

/**
 * The `<article>` that carries the page's title, or else the whole page. Other stories on a page can outweigh
 * the one that it is about.
 */
export function articleScope(root: Element, title: string): Element {
  const isHeadline = (element: Element) => {
    const text = isHeading(element) ? textOf(element).replace(/\s+/g, ' ').trim() : '';
    return text.length * 2 > title.length && title.includes(text);
  };
  const titled = findElements(
    root,
    (element) => element.name === 'article' && findElements(element, isHeadline).length > 0,
  );
  return titled.find((article) => measure(article)(article).prose >= MIN_PROSE) ?? root;
}
