import { type Element, find, findAll, findTag, type Node, rawText } from './tree.ts';

const MAX_COLUMNS = 50;
/** In a table without headings, a longer cell is a column of the page's layout. */
const MAX_CELL_LENGTH = 600;

const isCell = ({ tagName }: Element) => tagName === 'td' || tagName === 'th';

export const rowsOf = (table: Element) => findAll(table, ({ tagName }) => tagName === 'tr');
export const cellsOf = (row: Element) => findAll(row, isCell);

/** A table's caption, and any content that is misplaced in it. A browser draws both above the rows. */
export function outsideCells(parent: Element, isInRow = false): Node[] {
  return parent.children.flatMap((node) => {
    if (node.type === 'text') return node;
    if (isInRow && isCell(node)) return [];
    const holdsCells = node.tagName === 'tr' || find(node, isCell);
    return holdsCells ? outsideCells(node, isInRow || node.tagName === 'tr') : node;
  });
}

/** Each cell at its own column. A place that a cell spans into is undefined. */
export type Grid = (Element | undefined)[][];

/** The rows of a table of data. A table that only lays out a page, or has more than 50 columns, has none. */
export function gridOf(table: Element): Grid | undefined {
  if (find(table, ({ tagName }) => tagName === 'table' || tagName === 'pre')) return undefined;
  const rows = rowsOf(table).map(cellsOf);
  return findTag(table, 'th') || looksLikeData(rows) ? placeCells(rows) : undefined;
}

function looksLikeData(rows: Element[][]): boolean {
  const lengths = rows.map((cells) => cells.map((cell) => rawText(cell).trim().length).filter(Boolean));
  return lengths.some((row) => row.length > 1) && lengths.flat().every((length) => length <= MAX_CELL_LENGTH);
}

function placeCells(rows: Element[][]): Grid | undefined {
  const spanOf = (value = '') => Math.max(1, Number.parseInt(value, 10) || 1);
  const firstFreeRow: number[] = [];
  const grid: Grid = [];
  for (const [rowIndex, cells] of rows.entries()) {
    const places: Grid[number] = [];
    let column = 0;
    for (const cell of cells) {
      while ((firstFreeRow[column] ?? 0) > rowIndex) column++;
      if (column >= MAX_COLUMNS) return undefined;
      places[column] = cell;
      const end = Math.min(column + spanOf(cell.properties.colspan), MAX_COLUMNS);
      while (column < end) firstFreeRow[column++] = rowIndex + spanOf(cell.properties.rowspan);
    }
    if (places.length > 0) grid.push(Array.from(places));
  }
  return grid.length > 0 ? grid : undefined;
}
