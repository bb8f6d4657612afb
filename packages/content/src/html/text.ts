import { Tokenizer } from 'htmlparser2';
import { oneLine, printable, singleSpaced, squeezed } from './characters.ts';
import { BLOCKS, RENAMED } from './elements.ts';
import { isFormula } from './image-urls.ts';
import { EMBED_LABEL, footnoteMark, formulaText, subscript, superscript } from './notation.ts';
import { type Grid, gridOf, outsideCells } from './table.ts';
import { type Element, findTag, type Node } from './tree.ts';

/** All but the indentation of a first line of code. */
const LEADING_SPACE = /^\s*[^\S \t] ?/;

/** Text is gone over again for each mark around it, so marks nested deeper than this are left out. */
const MAX_NESTING = 6;

/** What stands between an element's text and its neighbours'. Inline elements have no entry. */
const SEPARATORS: ReadonlyMap<string, string> = new Map([
  ...[...BLOCKS].map((name) => [name, '\n\n'] as const),
  ...['br', 'li', 'tr', 'dt', 'dd'].map((name) => [name, '\n'] as const),
  ...['td', 'th', 'img'].map((name) => [name, ' '] as const),
]);

/** Whether an element's text stands apart from its neighbours'. */
const isApart = (name: string) => SEPARATORS.has(RENAMED.get(name) ?? name);

/** The characters in a node with a space around each block, and without the elements that `isLeftOut`. */
export function spacedText(node: Node, isLeftOut?: (element: Element) => boolean): string {
  if (node.type === 'text') return node.value;
  if (isLeftOut?.(node)) return '';
  const text = node.children.map((child) => spacedText(child, isLeftOut)).join('');
  return isApart(node.tagName) ? ` ${text} ` : text;
}

/** The plain text of rewritten content: a blank line between blocks, and white space kept only in code. */
export function layOut(content: Element): string {
  return printable(new Layout().addAll(content.children)).replace(LEADING_SPACE, '').trimEnd();
}

const verbatim = (pre: Element) =>
  new Layout({ keepsSpace: true })
    .addAll(pre.children)
    .replace(/^\r?\n/, '')
    .trimEnd();

class Layout {
  #text = '';
  /** Written only when more text follows, so empty blocks leave no trace. */
  #separator = '';
  /** Goes before the next words, in their block. */
  #label = '';
  readonly #keepsSpace: boolean;
  readonly #nesting: number;

  constructor({ keepsSpace = false, nesting = 0 } = {}) {
    this.#keepsSpace = keepsSpace;
    this.#nesting = nesting;
  }

  addAll(nodes: Node[]): string {
    for (const node of nodes) {
      if (node.type === 'text') this.#addText(node.value);
      else this.#addElement(node);
    }
    return this.#text;
  }

  #addElement(element: Element): void {
    const separator =
      element.tagName === 'math' && element.properties.display ? '\n\n' : SEPARATORS.get(element.tagName);
    if (separator) this.#separate(separator);
    if (this.#nesting < MAX_NESTING) this.#addContent(element);
    else this.addAll(element.children);
    if (separator) this.#separate(separator);
  }

  #addContent(element: Element): void {
    const { tagName, properties, children } = element;
    switch (tagName) {
      // Ruby readings would split the words that they annotate.
      case 'rt':
      case 'rp':
        return;
      case 'a':
        if (EMBED_LABEL in properties || isLinkBack(element)) return;
        if (isMarkInLink(element))
          this.#addMarked(element, footnoteMark, this.#inOneLine(findTag(element, 'sup') ?? element));
        else this.addAll(children);
        return;
      case 'sup':
        this.#addMarked(element, findTag(element, 'a') ? footnoteMark : superscript);
        return;
      case 'sub':
        this.#addMarked(element, subscript);
        return;
      case 's':
      case 'del':
        this.#addMarked(element, (words) => words && `~~${words}~~`);
        return;
      case 'q':
        this.#addMarked(element, (words) => (/^[\p{Pi}"'„]/u.test(words) ? words : `“${words}”`));
        return;
      case 'ol':
        this.#addList(element);
        return;
      case 'math':
        this.#write(formulaText(element));
        return;
      case 'img':
        if (properties.alt && isFormula(properties.src ?? '')) this.#addText(properties.alt);
        return;
      case 'pre':
        this.#write(verbatim(element));
        return;
    }
    const grid = tagName === 'table' && gridOf(element);
    if (grid) this.#addTable(element, grid);
    else this.addAll(children);
  }

  #addMarked(element: Element, mark: (words: string) => string, words = this.#inOneLine(element)): void {
    const [first, last] = [element.children[0], element.children.at(-1)];
    if (first?.type === 'text' && /^\s/.test(first.value)) this.#separate(' ');
    this.#write(mark(words));
    if (last?.type === 'text' && /\s/.test(last.value.slice(-1))) this.#separate(' ');
  }

  /** An item that is linked to is a note, and its mark in the text refers to it by its number. */
  #addList({ children, properties }: Element): void {
    let number = Number.parseInt(properties.start ?? '', 10) || 1;
    for (const node of children) {
      if (node.type === 'element' && node.tagName === 'li') {
        if (node.properties.id) this.#label = `[${number}] `;
        number++;
      }
      this.addAll([node]);
      this.#label = '';
    }
  }

  /** A bar between cells keeps each in its column, even when some are empty. */
  #addTable(table: Element, grid: Grid): void {
    this.addAll(outsideCells(table));
    const rows = grid.map((row) => row.map((cell) => (cell ? this.#inOneLine(cell) : '')));
    const columnsWithText = new Set(rows.flatMap((row) => row.flatMap((words, column) => (words ? column : []))));
    for (const row of rows) {
      const cells = row.filter((_, column) => rows.length === 1 || columnsWithText.has(column));
      this.#separate('\n');
      if (cells.some(Boolean)) this.#write(cells.join(' | ').replaceAll('  ', ' ').trim());
    }
  }

  #inOneLine(parent: Element): string {
    const layout = new Layout({ nesting: this.#nesting + 1 });
    return squeezed(layout.addAll(parent.children));
  }

  #addText(chunk: string): void {
    if (this.#keepsSpace) {
      this.#write(chunk);
      return;
    }
    const spaced = singleSpaced(chunk);
    const leads = spaced.startsWith(' ');
    const trails = spaced.endsWith(' ');
    if (leads) this.#separator ||= ' ';
    this.#write(spaced.slice(leads ? 1 : 0, trails ? -1 : undefined));
    if (trails) this.#separator ||= ' ';
  }

  #write(words: string): void {
    if (words === '') return;
    this.#text += (this.#text === '' ? '' : this.#separator) + this.#label + words;
    this.#separator = this.#label = '';
  }

  #separate(separator: string): void {
    if (this.#separator !== '\n\n') this.#separator = separator === ' ' ? this.#separator || ' ' : separator;
  }
}

function isMarkInLink({ children }: Element): boolean {
  return children.length === 1 && children[0]?.type === 'element' && children[0].tagName === 'sup';
}

/** The arrow from a note back to its mark. */
function isLinkBack({ children: [first, second] }: Element): boolean {
  return first?.type === 'text' && !second && /^\s*↩\p{M}?\s*$/u.test(first.value);
}

const NOT_TEXT = new Set(['script', 'style', 'template', 'iframe', 'noembed', 'noframes']);
const separates = (name: string) => isApart(name) || name === 'sup';
const ignore = () => {};

/** One line of text from markup that is too complex for a tree. It works on tokens, so nesting costs nothing. */
export function flatText(html: string): string {
  let text = '';
  let skipping = '';
  const tokenizer = new Tokenizer(
    {},
    {
      ontext(start, end) {
        if (!skipping) text += html.slice(start, end);
      },
      ontextentity(codePoint) {
        if (!skipping) text += String.fromCodePoint(codePoint);
      },
      onopentagname(start, end) {
        const name = html.slice(start, end).toLowerCase();
        if (!skipping && NOT_TEXT.has(name)) skipping = name;
        if (separates(name)) text += ' ';
      },
      onclosetag(start, end) {
        const name = html.slice(start, end).toLowerCase();
        if (name === skipping) skipping = '';
        if (separates(name)) text += ' ';
      },
      onattribdata: ignore,
      onattribend: ignore,
      onattribentity: ignore,
      onattribname: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onopentagend: ignore,
      onprocessinginstruction: ignore,
      onselfclosingtag: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return oneLine(text);
}
