import { childElements, type Element, element, findAll, isBlank, type Node, rawText, text } from '../tree.ts';

const NOTE_HOLDERS = new Set(['li', 'p', 'div', 'aside', 'dd']);
/** What a link from a note back to its mark says: a number, an arrow or a word. */
const BACK_LINK = /^[^\p{L}]*$|^(?:back|return)\b/iu;

const isLinkWithin = ({ tagName, properties }: Element) => tagName === 'a' && properties.href?.startsWith('#') === true;

/** Rewrites the marks and notes in sanitised content as `footnote-mark` and `footnote` elements, the notes last. */
export function gatherFootnotes(root: Element): void {
  const notes = notesById(root, undefined, new Map());
  if (notes.size === 0) return;
  const labels = new Map<Element, string>();
  const marks = findAll(root, (candidate) => linkOfMark(candidate) !== undefined);
  const markIds = new Set<string | undefined>();
  for (const mark of marks) {
    const link = linkOfMark(mark);
    const note = notes.get(link?.properties.href?.slice(1) ?? '');
    // A note's own number often links back to the mark, and looks just like one.
    if (!note || markIds.has(link?.properties.href?.slice(1))) continue;
    markIds.add(mark.properties.id).add(link?.properties.id);
    const label = labels.get(note) ?? String(labels.size + 1);
    labels.set(note, label);
    Object.assign(mark, element('footnote-mark', { label }, [text(label)]));
  }
  for (const [note, label] of labels) {
    root.children.push(element('footnote', { label }, withoutBackLinks(note.children)));
    Object.assign(note, element('moved'));
  }
  removeMoved(root);
}

/** The link of `<sup><a>` or `<a><sup>`. */
function linkOfMark(candidate: Element): Element | undefined {
  if (candidate.tagName !== 'sup' && candidate.tagName !== 'a') return undefined;
  const [inner, ...others] = childElements(candidate);
  if (!inner || others.length > 0) return undefined;
  if (candidate.tagName === 'sup') return isLinkWithin(inner) ? inner : undefined;
  return inner.tagName === 'sup' && isLinkWithin(candidate) && rawText(candidate) === rawText(inner)
    ? candidate
    : undefined;
}

/** The id of a note is on its block, or on an anchor with which the block starts. */
function notesById(
  parent: Element,
  startedBlock: Element | undefined,
  notes: Map<string, Element>,
): Map<string, Element> {
  let isFirst = true;
  for (const child of parent.children) {
    if (child.type === 'element') {
      const block = NOTE_HOLDERS.has(child.tagName) ? child : isFirst ? startedBlock : undefined;
      if (child.properties.id && block) notes.set(child.properties.id, block);
      notesById(child, block, notes);
    }
    isFirst &&= isBlank(child);
  }
  return notes;
}

function withoutBackLinks(nodes: Node[]): Node[] {
  return nodes.map((node) => {
    if (node.type === 'text') return node;
    const isBack = (isLinkWithin(node) || linkOfMark(node)) && BACK_LINK.test(rawText(node));
    return isBack ? text('') : { ...node, children: withoutBackLinks(node.children) };
  });
}

/** Removes the notes' old places, and the lists and rules that are left with nothing else. Says whether all is gone. */
function removeMoved(parent: Element): boolean {
  const left = parent.children.filter(
    (node) => node.type === 'text' || !(node.tagName === 'moved' || removeMoved(node)),
  );
  const hasLostSome = left.length < parent.children.length;
  parent.children = left;
  return hasLostSome && left.every((node) => isBlank(node) || (node.type === 'element' && node.tagName === 'hr'));
}
