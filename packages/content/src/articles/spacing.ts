import { type Element, isText, rawText, text } from '../html/tree.ts';
import { isBlock, isMedia } from './elements.ts';

/** The end of one text and the start of the next, where they cannot be one word or one number. */
const SEAM = /\S[\p{Ll}\d.)]\n[\p{Lu}\p{Sc}].|\p{L}{2}\n\d|\d\n\p{L}{2}/u;

/** Puts spaces between the parts of cards and bylines that only styles keep apart: `<b>Acme</b><b>Rain coat</b>`. */
export function spaceOut(parent: Element): void {
  if (parent.tagName === 'pre' || parent.tagName === 'code' || isMedia(parent)) return;
  parent.children = parent.children.flatMap((child, index, siblings) => {
    if (isText(child)) return child;
    spaceOut(child);
    const before = siblings[index - 1];
    if (!before || isText(before) || isBlock(before) || isBlock(child)) return child;
    if (child.tagName === 'sub' || child.tagName === 'sup') return child;
    return SEAM.test(`${rawText(before).slice(-2)}\n${rawText(child).slice(0, 2)}`) ? [text(' '), child] : child;
  });
}
