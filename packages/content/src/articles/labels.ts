import { type Element, isHeading, isText, textOf } from './tree.ts';

/** Classes that give a post's topics or state: `tag-advertising`, `has-sidebar`, `comments-open`. */
const NOT_A_LABEL = /(?<!\S)(?:(?:tag|category|has|no|with)-\S+|comments-(?:open|closed|enabled))/g;

/** Marks a blog's post, whose other classes are its topics and its writer. */
const ENTRY = /(?<!\S)h-?entry(?!\S)/;

export const anyWord = (words: string) => new RegExp(`\\b(?:${words.trim().split(/\s+/).join('|')})\\b`);

const CALLOUT = anyWord('note tip hint important warning caution danger callout admonition');

/** The words of an element's class, id and itemprop, in lower case: `postMeta_top` gives `post meta top`. */
export function labelOf(element: Element): string {
  // A link's class names its target, and not what the element is.
  if (element.name === 'a') return '';
  const { class: classes = '', itemprop = '', id = '' } = element.attributes;
  if ((!classes && !id && !itemprop) || ENTRY.test(classes)) return '';
  return wordsOf(`${classes} ${isNamedAfterHeading(element) ? '' : id} ${itemprop}`.replace(NOT_A_LABEL, ''));
}

/** A note or a warning that the writer set apart from the text. */
export function isCallout(element: Element): boolean {
  return element.attributes.role === 'note' || CALLOUT.test(labelOf(element));
}

const wordsOf = (text: string) => text.replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, ' ').toLowerCase();

/** Generators make ids from headings, so a section on cookies has the id of a cookie notice. */
function isNamedAfterHeading(element: Element): boolean {
  const { id } = element.attributes;
  if (!id || isHeading(element)) return true;
  const heading = element.name === 'section' && element.children.find((child) => !isText(child) && isHeading(child));
  return heading ? id !== 'comments' && wordsOf(textOf(heading)).trim() === wordsOf(id).trim() : false;
}
