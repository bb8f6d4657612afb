import type { Nodes, Paragraph, Parents, PhrasingContent, RootContent } from 'mdast';

const BARE_URL = /\b(https?:\/\/[\w%/.~:?#@!$&*+,;=-]*[\w/=#])/;

export const isSpace = (node: Nodes) => node.type === 'break' || (node.type === 'text' && node.value.trim() === '');

const isStyle = (node: Nodes) => node.type === 'strong' || node.type === 'emphasis' || node.type === 'delete';

/** Moves or drops the spacing that HTML tolerates and that Markdown could only write as escapes. */
export function tidy(parent: Parents, isInLink = false): void {
  const children: RootContent[] = [];
  for (const child of parent.children) for (const node of tidied(child, isInLink)) append(children, node);
  parent.children = children;
}

function tidied(node: RootContent, isInLink: boolean): RootContent[] {
  if (node.type === 'text') return isInLink || !node.value.includes('://') ? [node] : withLinks(node.value);
  if ('children' in node) tidy(node, isInLink || node.type === 'link');
  if (node.type === 'paragraph') return splitAtBlankLines(node);
  if (node.type === 'heading' || node.type === 'tableCell') trim(node.children);
  if (node.type === 'heading' && node.children.length === 0) return [];
  if (!isStyle(node) && node.type !== 'link') return [node];
  const { before, after } = trim(node.children);
  return node.children.length > 0 ? [...before, node, ...after] : [...before, ...after];
}

/** An address in text would be written with escapes in it, which neither a person nor a program could follow. */
function withLinks(words: string): PhrasingContent[] {
  return words.split(BARE_URL).map((value, index) => {
    const text = { type: 'text', value } as const;
    return index % 2 === 0 ? text : { type: 'link', url: value, children: [text] };
  });
}

/**
 * Adds a node, without the spaces that a browser would not draw. Two runs of one kind become one, since markers that
 * touch mean something else.
 */
export function append(nodes: RootContent[], node: RootContent): void {
  const last = nodes[nodes.length - 1];
  if (node.type === 'break' && last?.type === 'text' && last.value.endsWith(' ')) {
    last.value = last.value.slice(0, -1);
    if (last.value === '') nodes.pop();
  }
  const followsSpace = last?.type === 'break' || (last?.type === 'text' && last.value.endsWith(' '));
  if (node.type === 'text' && followsSpace && node.value.startsWith(' ')) node.value = node.value.slice(1);

  if (node.type === 'text' || node.type === 'inlineCode' || node.type === 'inlineMath') {
    if (node.value === '') return;
    if (last?.type === node.type) last.value += node.type === 'inlineMath' ? ` ${node.value}` : node.value;
    else nodes.push(node);
  } else if (isStyle(node) && last?.type === node.type) {
    for (const child of node.children) append(last.children, child);
  } else nodes.push(node);
}

/** Takes the white space and line breaks off both ends, and returns them. */
function trim(nodes: PhrasingContent[]) {
  const start = nodes.findIndex((node) => !isSpace(node));
  const before = nodes.splice(0, start < 0 ? nodes.length : start);
  const after = nodes.splice(nodes.findLastIndex((node) => !isSpace(node)) + 1);
  const [first, last] = [nodes[0], nodes.at(-1)];
  if (first?.type === 'text' && /^\s/.test(first.value)) {
    first.value = first.value.trimStart();
    before.push({ type: 'text', value: ' ' });
  }
  if (last?.type === 'text' && /\s/.test(last.value.slice(-1))) {
    last.value = last.value.trimEnd();
    after.unshift({ type: 'text', value: ' ' });
  }
  return { before, after };
}

/** Two line breaks in a row are how many publishers end a paragraph. */
function splitAtBlankLines({ children }: Paragraph): Paragraph[] {
  let paragraph: PhrasingContent[] = [];
  const paragraphs = [paragraph];
  for (const node of children) {
    const followsBreak = paragraph.at(-1)?.type === 'break';
    if (followsBreak && node.type === 'break') {
      paragraph = [];
      paragraphs.push(paragraph);
    } else if (!(followsBreak && isSpace(node))) paragraph.push(node);
  }
  paragraphs.forEach(trim);
  return paragraphs.filter((nodes) => nodes.length > 0).map((nodes) => ({ type: 'paragraph', children: nodes }));
}
