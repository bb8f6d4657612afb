import stringWidth from 'string-width';
import { printable, truncate } from './text.ts';

export interface Column<Row> {
  heading: string;
  cell(row: Row): string | number;
  /** Prose, which may be cut short to fit the terminal. Ids and URLs never are, so that they can be copied. */
  shrinks?: true;
  alignRight?: true;
  /** Left out when every cell is empty. */
  isOptional?: true;
}

const GAP = '  ';
const NARROWEST = 12;
/** Without a terminal nothing is cut, but one very long cell must not pad every other row. */
const WIDEST_PADDING = 80;

/** The headings and then a line for each row, fitted to `maxWidth` cells as far as the columns allow. */
export function formatTable<Row>(columns: Column<Row>[], rows: Row[], maxWidth: number): string[] {
  const shown = columns.filter((column) => !column.isOptional || rows.some((row) => column.cell(row) !== ''));
  const laidOut = shown.map((column) => {
    const cells = [column.heading, ...rows.map((row) => printable(String(column.cell(row))))];
    const widest = cells.reduce((width, cell) => Math.max(width, stringWidth(cell)), 0);
    return { ...column, cells, width: column.shrinks ? Math.min(widest, Math.max(maxWidth, NARROWEST)) : widest };
  });

  const excess = laidOut.reduce((sum, { width }) => sum + width + GAP.length, -GAP.length) - maxWidth;
  for (let cut = 0; cut < excess; cut++) {
    const [widest] = laidOut
      .filter(({ shrinks, width }) => shrinks && width > NARROWEST)
      .sort((a, b) => b.width - a.width);
    if (!widest) break;
    widest.width--;
  }

  return Array.from({ length: rows.length + 1 }, (_, line) => {
    const cells = laidOut.map(({ cells, width, alignRight }) => {
      const text = truncate(cells[line] ?? '', width);
      const padding = ' '.repeat(Math.max(0, Math.min(width, WIDEST_PADDING) - stringWidth(text)));
      return alignRight ? padding + text : text + padding;
    });
    return cells.join(GAP).trimEnd();
  });
}
