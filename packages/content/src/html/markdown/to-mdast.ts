// Sanitised HTML has few kinds of element, so its Markdown tree is made here. hast-util-to-mdast took most of the time
// of a conversion, in copying and walking the tree, and few of its handlers suited.

import type {
  Heading,
  List,
  ListItem,
  Nodes,
  Parent,
  PhrasingContent,
  Root,
  RootContent,
  TableCell,
  TableRow,
} from 'mdast';
import { oneLine, singleSpaced } from '../characters.ts';
import { BLOCKS } from '../elements.ts';
import { isFormula } from '../image-urls.ts';
import { TASK_BOXES } from '../notation.ts';
import { gridOf, outsideCells } from '../table.ts';
import { spacedText } from '../text.ts';
import { type Element, element, findTag, type Node, rawText } from '../tree.ts';
import { gatherFootnotes } from './footnotes.ts';
import { blockFormula, inlineFormula, texOf, withFormulas } from './formulas.ts';
import { append, isSpace, tidy } from './tidy.ts';

/** An element within a line. Of the nodes that the writer takes for inline, this is the one meant for a tag. */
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

type Block = ListItem['children'][number];

const BLOCK_TYPES = new Set(
  'paragraph heading code math list listItem blockquote table thematicBreak footnoteDefinition'.split(' '),
);
const SPACE = { type: 'text', value: ' ' } as const;
const BREAK_TAG = { type: 'html', value: '<br>' } as const;
const TASK_BOX = new RegExp(`^\\s*([${TASK_BOXES.open}${TASK_BOXES.done}])\\s+(?=\\S|$)`);
/** The elements that may hold a displayed formula as a block. */
const HOLDS_BLOCKS = /^(?:p|div|li|figure|blockquote|section|dd)$/;

const isInline = (node: RootContent): node is PhrasingContent => !BLOCK_TYPES.has(node.type);

/** Sanitised content as a tree that is ready to be written. It moves the content's footnotes. */
export function toMdast(content: Element): Root {
  gatherFootnotes(content);
  const tree: Root = { type: 'root', children: blocksOf(content) };
  tidy(tree);
  return tree;
}

const blocksOf = (parent: Element): Block[] => toBlocks(contentOf(parent));

function contentOf(parent: Element): RootContent[] {
  const content: RootContent[] = [];
  for (const child of parent.children) {
    const nodes = convert(child, parent);
    for (const node of nodes) append(content, node);
    // Even an empty block parts the texts on either side of it.
    if (nodes.length === 0 && child.type === 'element' && BLOCKS.has(child.tagName)) {
      content.push({ type: 'paragraph', children: [] });
    }
  }
  return content;
}

function convert(node: Node, parent: Element): RootContent[] {
  if (node.type === 'text') {
    const isWholeParagraph = parent.children.length === 1 && (parent.tagName === 'p' || parent.tagName === 'div');
    return withFormulas(singleSpaced(node.value), isWholeParagraph);
  }
  const { tagName, properties } = node;
  switch (tagName) {
    case 'a': {
      const { href: url = '#', title } = properties;
      if (url.startsWith('#')) return contentOf(node);
      return around(node, (children) => ({ type: 'link', url, title: title && oneLine(title), children }));
    }
    case 'b':
    case 'strong':
      return around(node, (children) => ({ type: 'strong', children }));
    case 'i':
    case 'em':
    case 'mark':
      return around(node, (children) => ({ type: 'emphasis', children }));
    case 's':
    case 'del':
      return around(node, (children) => ({ type: 'delete', children }));
    // Markdown has no sign for these, and GitHub's kind takes their tags.
    case 'sup':
    case 'sub':
      return [{ type: 'mdxJsxTextElement', name: tagName, children: inOneLine(node, SPACE) }];
    case 'code':
    case 'kbd':
    case 'samp':
    case 'var': {
      // Markdown's code cannot hold a link, but a link can hold code.
      const link = findTag(node, 'a');
      const isAllLink = link && rawText(link) === rawText(node);
      return isAllLink
        ? convert({ ...link, children: [element('code', {}, link.children)] }, parent)
        : inlineCode(node);
    }
    case 'q':
      return [{ type: 'text', value: '"' }, ...contentOf(node), { type: 'text', value: '"' }];
    // A reading would split its word.
    case 'rt':
    case 'rp':
      return [];
    case 'br':
      return [{ type: 'break' }];
    case 'img': {
      const { src = '', alt = '', title = '' } = properties;
      if (alt && isFormula(src)) return [inlineFormula(alt)];
      return [{ type: 'image', url: src, alt: oneLine(alt), title: oneLine(title) || undefined }];
    }
    case 'math': {
      const tex = texOf(node);
      if (tex.trim() === '') return [];
      return [
        properties.display === 'block' && HOLDS_BLOCKS.test(parent.tagName) ? blockFormula(tex) : inlineFormula(tex),
      ];
    }
    case 'footnote-mark':
      return [{ type: 'footnoteReference', identifier: properties.label ?? '' }];
    case 'footnote':
      return [{ type: 'footnoteDefinition', identifier: properties.label ?? '', children: blocksOf(node) }];
    case 'td':
    case 'th':
      return blocksOf(node);
    default:
      return BLOCKS.has(tagName) ? convertBlock(node) : contentOf(node);
  }
}

function convertBlock(block: Element): RootContent[] {
  const depth = Number(/^h(\d)$/.exec(block.tagName)?.[1]) as Heading['depth'];
  if (depth) return [{ type: 'heading', depth, children: inOneLine(block, SPACE) }];
  switch (block.tagName) {
    case 'blockquote':
      return [{ type: 'blockquote', children: blocksOf(block) }];
    case 'hr':
      return [{ type: 'thematicBreak' }];
    case 'ul':
    case 'ol':
    case 'dl':
      return list(block);
    case 'li':
    case 'dt':
      return [listItem(block)];
    case 'table':
      return table(block);
    case 'pre': {
      const lang = findTag(block, 'code')?.properties.class?.replace('language-', '');
      const value = rawText(block)
        .replace(/^\r?\n/, '')
        .trimEnd();
      return value ? [{ type: 'code', lang, value }] : [];
    }
    default:
      return blocksOf(block);
  }
}

/** Makes a paragraph of each run of inline nodes, unless it is only white space. */
function toBlocks(content: RootContent[]): Block[] {
  const blocks: Block[] = [];
  let run: PhrasingContent[] | undefined;
  for (const node of content) {
    if (!isInline(node)) {
      run = undefined;
      blocks.push(node as Block);
    } else if (run) run.push(node);
    else {
      run = [node];
      blocks.push({ type: 'paragraph', children: run });
    }
  }
  return blocks.filter((block) => block.type !== 'paragraph' || !block.children.every(isSpace));
}

/** Markdown cannot put a style or a link around blocks, so there it goes around the text of each. */
function around(parent: Element, wrap: (children: PhrasingContent[]) => PhrasingContent): RootContent[] {
  const content = contentOf(parent);
  if (content.every(isInline)) return [wrap(content)];
  return toBlocks(content).map((block) =>
    block.type === 'paragraph' || block.type === 'heading' ? { ...block, children: [wrap(block.children)] } : block,
  );
}

/** An element's blocks as the one line that a heading or a table's cell can hold. */
function inOneLine(parent: Element, lineBreak: PhrasingContent): PhrasingContent[] {
  const unbroken = (node: PhrasingContent): PhrasingContent => {
    if (node.type === 'break') return { ...lineBreak };
    return 'children' in node ? { ...node, children: node.children.map(unbroken) } : node;
  };
  const joined: PhrasingContent[] = [];
  for (const line of linesOf({ type: 'root', children: blocksOf(parent) })) {
    if (joined.length > 0) append(joined, { type: 'break' });
    const start = line.findIndex((node) => !isSpace(node));
    const end = line.findLastIndex((node) => !isSpace(node)) + 1;
    for (const node of line.slice(start, end)) append(joined, node);
  }
  return joined.map(unbroken);
}

function linesOf(block: Nodes, lines: PhrasingContent[][] = []): PhrasingContent[][] {
  if (block.type === 'paragraph' || block.type === 'heading' || block.type === 'tableCell') {
    if (block.children.length > 0) lines.push(block.children);
  } else if (block.type === 'math') lines.push([inlineFormula(block.value)]);
  else if (block.type === 'code') {
    for (const value of block.value.split('\n')) if (value) lines.push([{ type: 'inlineCode', value }]);
  } else if ('children' in block) for (const child of block.children) linesOf(child, lines);
  return lines;
}

/** A blank line would end the code early, and what follows would be read as Markdown. */
function inlineCode(code: Element): PhrasingContent[] {
  const words = spacedText(code).replace(/\s+/g, ' ');
  const spaceIf = (isThere: boolean) => (isThere ? [{ ...SPACE }] : []);
  return [
    ...spaceIf(words.startsWith(' ')),
    { type: 'inlineCode', value: words.trim() },
    ...spaceIf(words.endsWith(' ')),
  ];
}

function list(source: Element): List[] {
  const items: ListItem[] = [];
  for (const block of blocksOf(source) as (Block | ListItem)[]) {
    // A definition, or a list that is misplaced between two items, belongs to the item before it.
    if (block.type === 'listItem') items.push(block);
    else if (!items.at(-1)?.children.push(block)) items.push({ type: 'listItem', children: [block] });
  }
  if (items.length === 0) return [];
  // A browser does not space out an item merely for holding a list.
  for (const item of items) item.spread = item.children.filter(({ type }) => type !== 'list').length > 1;
  const spread = items.length > 1 && items.some((item) => item.spread);
  const countsDown = 'reversed' in source.properties;
  const start = Number(source.properties.start ?? (countsDown ? items.length : 1));
  if (countsDown) for (const [index, item] of items.entries()) writeNumber(item, start - index);
  return [{ type: 'list', ordered: source.tagName === 'ol' && !countsDown, start, spread, children: items }];
}

/** Markdown's lists only count up, so any other number is part of its item's text. */
function writeNumber({ children }: ListItem, number: number): void {
  const label = { type: 'text', value: `${number}. ` } as const;
  const [first] = children;
  if (first?.type === 'paragraph' || first?.type === 'heading') first.children.unshift(label);
  else children.unshift({ type: 'paragraph', children: [label] });
}

function listItem(source: Element): ListItem {
  const children = blocksOf(source);
  const first = children[0]?.type === 'paragraph' ? children[0].children[0] : undefined;
  const box = first?.type === 'text' && TASK_BOX.exec(first.value);
  if (!box) return { type: 'listItem', children };
  first.value = first.value.slice(box[0].length);
  return { type: 'listItem', children, checked: box[1] === TASK_BOXES.done };
}

function table(source: Element): RootContent[] {
  const grid = gridOf(source);
  if (!grid) return blocksOf(source);
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  const toCell = (cell?: Element): TableCell => ({
    type: 'tableCell',
    children: cell ? inOneLine(cell, BREAK_TAG) : [],
  });
  // Markdown's table must have a row of headings, even if they are empty.
  const hasHeadings = findTag(source, 'thead') || grid[0]?.at(-1)?.tagName === 'th';
  const rows = (hasHeadings ? grid : [[], ...grid]).map(
    (row): TableRow => ({ type: 'tableRow', children: Array.from({ length: width }, (_, at) => toCell(row[at])) }),
  );
  return [...blocksOf(element('div', {}, outsideCells(source))), { type: 'table', children: rows }];
}
