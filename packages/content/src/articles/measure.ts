import { type Element, isBlock, isLink, isMedia, isText, type Node } from './tree.ts';

export interface Size {
  length: number;
  /** The part of `length` that is in blocks of code. */
  code: number;
  /** The part of `length` that is in blocks long enough to be sentences, and not inside links. */
  prose: number;
}

export const SENTENCE_LENGTH = 80;
const DENSE_SCRIPT = /[\u3040-\u30ff\u3400-\u9fff]/g;
/** A Chinese or Japanese character says about as much as this many Latin ones. */
const DENSE_WEIGHT = 3;

/** The length of a text in Latin letters or their equivalent, so that one threshold serves every script. */
export function lengthOf(text: string): number {
  const letters = text.trim().replace(/\s{2,}/g, ' ');
  return letters.length + (DENSE_WEIGHT - 1) * (letters.match(DENSE_SCRIPT)?.length ?? 0);
}

/** Measures every element under `root` in one pass, and returns the look-up. */
export function measure(root: Element): (element: Element) => Size {
  const sizes = new Map<Node, Size>();

  /** `loose` is the unlinked text that no block inside the element has claimed. */
  function visit(element: Element): Size & { loose: number } {
    const size = { length: 0, code: 0, prose: 0, loose: 0 };
    for (const child of element.children) {
      if (isText(child)) {
        const length = lengthOf(child.text);
        size.length += length;
        size.loose += length;
        continue;
      }
      if (isMedia(child)) continue;
      const inner = visit(child);
      size.length += inner.length;
      size.code += inner.code;
      size.prose += inner.prose;
      size.loose += inner.loose;
    }
    if (element.name === 'pre') size.code = size.length;
    if (isLink(element)) {
      Object.assign(size, { prose: 0, loose: 0 });
    } else if (isBlock(element)) {
      if (size.loose >= SENTENCE_LENGTH) size.prose += size.loose;
      size.loose = 0;
    }
    sizes.set(element, size);
    return size;
  }

  visit(root);
  return (element) => sizes.get(element) ?? { length: 0, code: 0, prose: 0 };
}
