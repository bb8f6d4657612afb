import type { Element as HastElement } from 'hast';
import { defaultHandlers, type Handle, type NodeHandle, type State } from 'hast-util-to-mdast';
import type { Heading, Nodes, Parent, PhrasingContent, RootContent, TableCell, TableRow } from 'mdast';
import { phrasing } from 'mdast-util-phrasing';
import { oneLine } from '../characters.ts';
import { isFormula } from '../image-urls.ts';
import { TASK_BOXES } from '../notation.ts';
import { gridOf, outsideCells } from '../table.ts';
import { type Element, element, findTag, rawText } from '../tree.ts';
import { blockFormula, inlineFormula, texOf, withFormulas } from './formulas.ts';

/** An element within a line. Of the nodes that the library takes for inline, this is the one meant for a tag. */
export interface InlineTag extends Parent {
  type: 'mdxJsxTextElement';
  name: string;
  children: PhrasingContent[];
}

declare module 'mdast' {
  interface PhrasingContentMap {
    mdxJsxTextElement: InlineTag;
  }
  interface RootContentMap {
    mdxJsxTextElement: InlineTag;
  }
}

const SPACE = { type: 'text', value: ' ' } as const;
const BREAK_TAG = { type: 'html', value: '<br>' } as const;
const TASK_BOX = new RegExp(`^\\s*([${TASK_BOXES.open}${TASK_BOXES.done}])\\s+(?=\\S|$)`);

/** The library hands back the elements of our own tree. */
const ours = (node: HastElement) => node as Element;
const asBlocks: Handle = (state, node) => state.toFlow(state.all(node));

/** Blocks as the one line that a heading or a table's cell can hold. */
function inOneLine(nodes: RootContent[], lineBreak: PhrasingContent): PhrasingContent[] {
  const lines = nodes.flatMap(linesOf).filter((line) => line.length > 0);
  const unbroken = (node: PhrasingContent): PhrasingContent => {
    if (node.type === 'break') return { ...lineBreak };
    return 'children' in node ? { ...node, children: node.children.map(unbroken) } : node;
  };
  return lines
    .flatMap((line, index): PhrasingContent[] => (index > 0 ? [{ type: 'break' }, ...line] : line))
    .map(unbroken);
}

function linesOf(block: Nodes): PhrasingContent[][] {
  if (block.type === 'paragraph' || block.type === 'heading') return [block.children];
  if (block.type === 'math') return [[inlineFormula(block.value)]];
  if (block.type === 'code')
    return block.value.split('\n').map((value) => (value ? [{ type: 'inlineCode', value }] : []));
  return 'children' in block ? block.children.flatMap(linesOf) : [];
}

/** Markdown has no sign for these, and GitHub's kind takes their tags. */
const asTag: Handle = (state, node) => ({
  type: 'mdxJsxTextElement',
  name: node.tagName,
  children: inOneLine(state.toFlow(state.all(node)), SPACE),
});

/** A blank line would end the code early, and what follows would be read as Markdown. */
const asCode: Handle = (_, node) => ({ type: 'inlineCode', value: codeOf(ours(node)).replace(/\s+/g, ' ') });

/** Markdown cannot put a style or a link around blocks, so there it goes around the text of each. */
function around(
  state: State,
  node: HastElement,
  wrap: (children: PhrasingContent[]) => PhrasingContent,
): RootContent[] {
  const content = state.all(node);
  if (content.every(isPhrasing)) return [wrap(content)];
  return state
    .toFlow(content)
    .map((block) =>
      block.type === 'paragraph' || block.type === 'heading' ? { ...block, children: [wrap(block.children)] } : block,
    );
}

const isPhrasing = (node: RootContent): node is PhrasingContent => phrasing(node);

function styled(type: 'strong' | 'emphasis' | 'delete'): Handle {
  return (state, node) => around(state, node, (children) => ({ type, children }));
}

function heading(depth: Heading['depth']): Handle {
  return (state, node) => ({ type: 'heading', depth, children: inOneLine(state.toFlow(state.all(node)), SPACE) });
}

function table(state: State, node: HastElement): RootContent[] {
  const grid = gridOf(ours(node));
  if (!grid) return state.toFlow(state.all(node));
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  const toCell = (cell?: Element): TableCell => ({
    type: 'tableCell',
    children: cell ? inOneLine(state.toFlow(state.all(cell)), BREAK_TAG) : [],
  });
  // Markdown's table must have a row of headings, even if they are empty.
  const hasHeadings = findTag(ours(node), 'thead') || grid[0]?.at(-1)?.tagName === 'th';
  const rows = (hasHeadings ? grid : [[], ...grid]).map(
    (row): TableRow => ({ type: 'tableRow', children: Array.from({ length: width }, (_, at) => toCell(row[at])) }),
  );
  return [...state.toFlow(state.all(element('div', {}, outsideCells(ours(node))))), { type: 'table', children: rows }];
}

/** Where Freshet's Markdown differs from the library's. */
export const handlers: Record<string, Handle> = {
  table,
  tr: asBlocks,
  td: asBlocks,
  th: asBlocks,
  caption: asBlocks,
  details: asBlocks,
  p: asBlocks,
  h1: heading(1),
  h2: heading(2),
  h3: heading(3),
  h4: heading(4),
  h5: heading(5),
  h6: heading(6),
  b: styled('strong'),
  strong: styled('strong'),
  i: styled('emphasis'),
  em: styled('emphasis'),
  mark: styled('emphasis'),
  s: styled('delete'),
  del: styled('delete'),
  sup: asTag,
  sub: asTag,
  code: asCode,
  kbd: asCode,
  samp: asCode,
  var: asCode,
  // An underline is not an emphasis, and a reading would split its word.
  u: (state, node) => state.all(node),
  rt: () => undefined,
  rp: () => undefined,
  wbr: () => undefined,

  a(state, node) {
    const { href: url = '#', title } = ours(node).properties;
    if (url.startsWith('#')) return state.all(node);
    return around(state, node, (children) => ({ type: 'link', url, title: title && oneLine(title), children }));
  },

  img(_, node) {
    const { src = '', alt = '', title = '' } = ours(node).properties;
    if (alt && isFormula(src)) return inlineFormula(alt);
    return { type: 'image', url: src, alt: oneLine(alt), title: oneLine(title) || undefined };
  },

  math(_, node, parent) {
    const tex = texOf(ours(node));
    if (tex.trim() === '') return undefined;
    const isInFlow = parent?.type !== 'element' || /^(?:p|div|li|figure|blockquote|section|dd)$/.test(parent.tagName);
    return node.properties.display === 'block' && isInFlow ? blockFormula(tex) : inlineFormula(tex);
  },

  pre(_, node) {
    const code = findTag(ours(node), 'code');
    const value = codeOf(ours(node))
      .replace(/^\r?\n/, '')
      .trimEnd();
    return value ? { type: 'code', lang: code?.properties.class?.replace('language-', ''), value } : undefined;
  },

  li(state, node) {
    const item = defaultHandlers.li(state, node);
    // The library spaces out an item merely for holding a list, which a browser does not.
    item.spread &&= item.children.filter(({ type }) => type !== 'list').length > 1;
    const first = item.children[0]?.type === 'paragraph' ? item.children[0].children[0] : undefined;
    const box = first?.type === 'text' && TASK_BOX.exec(first.value);
    if (!box) return item;
    first.value = first.value.slice(box[0].length);
    return { ...item, checked: box[1] === TASK_BOXES.done };
  },

  'footnote-mark': (_, node) => ({ type: 'footnoteReference', identifier: String(node.properties.label) }),

  footnote: (state, node) => ({
    type: 'footnoteDefinition',
    identifier: String(node.properties.label),
    children: state.toFlow(state.all(node)),
  }),
};

/** Content stored by the first release may still break its lines of code with elements. */
function codeOf(parent: Element): string {
  return parent.children
    .map((node) => {
      if (node.type === 'text') return node.value;
      return node.tagName === 'br' ? '\n' : codeOf(node) + (node.tagName === 'div' && !findTag(node, 'br') ? '\n' : '');
    })
    .join('');
}

export const nodeHandlers: Record<string, NodeHandle> = {
  text(_, node, parent) {
    const isWholeParagraph =
      parent?.children.length === 1 && (parent.type === 'root' || /^(?:p|div)$/.test(parent.tagName));
    return withFormulas(rawText(node), isWholeParagraph);
  },
};
