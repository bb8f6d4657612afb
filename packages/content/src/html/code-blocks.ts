import { BLOCKS } from './elements.ts';
import { cellsOf, rowsOf } from './table.ts';
import { childElements, type Element, element, find, findTag, isBlank, type Node, rawText, text } from './tree.ts';

const GUTTER_CLASS = /gutter|line-?n(?:o|um)|(?:^|[\s_-])(?:ln[rt]?|nums?|numbers?)(?:$|[\s_-])/i;
/** Within code, a class such as `hljs-number` marks a literal, so fewer classes are taken for a gutter. */
const LINE_NUMBER_CLASS = /gutter|line[-_]?n(?:o|um)|(?:^|\s)(?:ln[rt]?|hljs-ln-n\w*)(?:$|\s)/i;
const UNSELECTABLE = /user-select:\s*none/;
const LINE_CLASS = /(?:^|\s)(?:code-|token-)?line(?:$|\s)/;
const LANGUAGE_CLASS = /(?:^|\s)(?:language-|lang[-:]|highlight-(?:source-)?|brush:\s*|sourceCode\s+)([\w+#.-]+)/;
const LANGUAGE = /^(?!(?:none|default|rouge|undefined|wrap|wrapper|container)$)[\w+#.-]{1,30}$/;

/** The language that a highlighter's element declares, or ''. */
export function languageOf({ properties }: Element): string {
  const name =
    properties['data-lang'] ?? properties['data-language'] ?? LANGUAGE_CLASS.exec(properties.class ?? '')?.[1];
  return name && LANGUAGE.test(name) ? name.toLowerCase() : '';
}

/** A `<pre>` as a highlighter wrote it, reduced to its lines. Its language, if known, is the class of its `<code>`. */
export function plainCodeBlock(pre: Element, languageAround: string): Element {
  const code = findTag(pre, 'code');
  const language = (code && languageOf(code)) || languageOf(pre) || languageAround;
  const lines = linesOf(pre, []);
  if (!code && !language) return element('pre', pre.properties, lines);
  // A browser ignores a line feed that directly follows <pre>, but not one that follows <code>.
  if (lines[0]?.type === 'text') lines[0] = text(lines[0].value.replace(/^\r?\n/, ''));
  return element('pre', pre.properties, [element('code', language ? { class: `language-${language}` } : {}, lines)]);
}

/** The code in a table whose first column only numbers the lines, as a `<pre>`. */
export function codeInTable(table: Element): Element | undefined {
  const rows = rowsOf(table).map(cellsOf);
  const lines: Element[] = [];
  for (const [gutter, code, ...others] of rows) {
    if (!gutter || !code || others.length > 0 || !isGutter(gutter, code)) return undefined;
    lines.push(element('div', {}, code.children));
  }
  return lines.length > 0
    ? element('pre', table.properties, [element('code', codeAttributes(table), lines)])
    : undefined;
}

function codeAttributes(table: Element): Element['properties'] {
  return find(table, (inner) => languageOf(inner) !== '')?.properties ?? {};
}

function isGutter(cell: Element, neighbour: Element): boolean {
  if (!holdsOnlyNumbers(cell)) return false;
  if (findTag(cell, 'pre') && findTag(neighbour, 'pre')) return true;
  const isCode = /code/i.test(neighbour.properties.class ?? '') || findTag(neighbour, 'pre') !== undefined;
  return isCode && GUTTER_CLASS.test(cell.properties.class ?? '');
}

const holdsOnlyNumbers = (holder: Element) => /^[\d\s.:|]*$/.test(rawText(holder));

function isLineNumber(candidate: Element): boolean {
  const { class: classes = '', style = '' } = candidate.properties;
  const isMarked = LINE_NUMBER_CLASS.test(classes) || UNSELECTABLE.test(style);
  return isMarked && candidate.tagName !== 'code' && holdsOnlyNumbers(candidate);
}

function linesOf(parent: Element, lines: Node[]): Node[] {
  // White space between blocks is the markup's indentation, not the code's.
  const holdsBlocks = childElements(parent).some(({ tagName }) => BLOCKS.has(tagName));
  parent.children.forEach((node, index) => {
    if (node.type === 'text') {
      if (!(holdsBlocks && isBlank(node))) lines.push(node);
    } else if (node.tagName === 'br') lines.push(text('\n'));
    else if (node.tagName === 'table') linesOf(codeInTable(node) ?? node, lines);
    else if (isLineNumber(node)) return;
    else if (BLOCKS.has(node.tagName) || (isLine(node) && isLine(parent.children[index + 1]))) addLine(node, lines);
    else if (/^(?:span|code|font|tbody|td)$/.test(node.tagName)) linesOf(node, lines);
    else lines.push({ ...node, children: linesOf(node, []) });
  });
  return lines;
}

/** Some highlighters end a line by a style sheet alone. */
function isLine(node: Node | undefined): boolean {
  return node?.type === 'element' && LINE_CLASS.test(node.properties.class ?? '');
}

function addLine(line: Element, lines: Node[]): void {
  const endsLine = (node: Node | undefined) => node === undefined || rawText(node).endsWith('\n');
  if (!endsLine(lines.at(-1))) lines.push(text('\n'));
  const before = lines.length;
  linesOf(line, lines);
  if (lines.length === before || !endsLine(lines.at(-1))) lines.push(text('\n'));
}
