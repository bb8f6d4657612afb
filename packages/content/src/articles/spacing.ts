import { type Element, isText, rawText, text } from '../html/tree.ts';
import { isBlock, isMedia } from './elements.ts';

/** The end of one text and the start of the next, where they cannot be one word or one number. */
const SEAM = /\S[\p{Ll}\d.)]\n[\p{Lu}\p{Sc}].|\p{L}{2}\n\d|\d\n\p{L}{2}/u;

const endsOf = (words: string) => (words.length > 4 ? words.slice(0, 2) + words.slice(-2) : words);

/**
 * Puts spaces between the parts of cards and bylines that only styles keep apart: `<b>Acme</b><b>Rain coat</b>`. Gives
 * the two ends of the element's text, so that none is read twice.
 */
export function spaceOut(parent: Element): string {
  if (parent.tagName === 'pre' || parent.tagName === 'code' || isMedia(parent)) return endsOf(rawText(parent));
  const ends = parent.children.map((child) => (isText(child) ? endsOf(child.value) : spaceOut(child)));
  parent.children = parent.children.flatMap((child, index, siblings) => {
    const before = siblings[index - 1];
    if (isText(child) || !before || isText(before) || isBlock(before) || isBlock(child)) return child;
    if (child.tagName === 'sub' || child.tagName === 'sup') return child;
    return SEAM.test(`${ends[index - 1]?.slice(-2)}\n${ends[index]?.slice(0, 2)}`) ? [text(' '), child] : child;
  });
  return endsOf(ends.join(''));
}
