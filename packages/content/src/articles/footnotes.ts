import { leadsToNote } from '../html/anchors.ts';
import { type Element, isText, rawText, type Text } from '../html/tree.ts';
import { isBlock } from './elements.ts';

/** The block of each footnote, and the text of the first mark that links to it. */
export type Footnotes = Map<Element, Text>;

const MAX_MARK_LENGTH = 8;
const MAX_NOTE_LENGTH = 3000;

/** A footnote is known by its mark: a short link to a later place on the page, raised or labelled as a note's. */
export function findFootnotes(root: Element): Footnotes {
  const notes: Footnotes = new Map();
  const marksByTarget = new Map<string, Text>();

  function visit(element: Element, outerBlock: Element, parent: Element): void {
    const block = isBlock(element) ? element : outerBlock;
    const { id, name, href } = element.properties;
    const mark = marksByTarget.get(id ?? name ?? '');
    if (mark && !notes.has(block) && rawText(block).length <= MAX_NOTE_LENGTH) notes.set(block, mark);

    const target = href?.startsWith('#') ? href.slice(1) : '';
    const text = target && !marksByTarget.has(target) && isMark(element, parent) && firstText(element);
    if (text) marksByTarget.set(target, text);
    for (const child of element.children) if (!isText(child)) visit(child, block, element);
  }

  visit(root, root, root);
  return notes;
}

function isMark(link: Element, parent: Element): boolean {
  const isRaised = [parent, ...link.children].some((node) => !isText(node) && node.tagName === 'sup');
  return (isRaised || leadsToNote(link)) && rawText(link).trim().length <= MAX_MARK_LENGTH;
}

function firstText(element: Element): Text | undefined {
  for (const child of element.children) {
    const text = isText(child) ? child : firstText(child);
    if (text?.value.trim()) return text;
  }
  return undefined;
}
