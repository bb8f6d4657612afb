import { escapeControls } from '@freshet/base/text';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { formatTable } from './table.ts';
import { printable, truncate } from './text.ts';

const columns = [
  { heading: 'ID', cell: (row) => row[0], alignRight: true },
  { heading: 'TITLE', cell: (row) => row[1], shrinks: true },
  { heading: 'END', cell: () => '|' },
];

test('columns line up around wide characters', () => {
  const rows = [
    [7, '山と川'],
    [12, 'river'],
  ];
  expect(formatTable(columns, rows, Infinity)).toEqual(['ID  TITLE   END', ' 7  山と川  |', '12  river   |']);
});

test('prose is cut to fit, between characters, and ids never are', () => {
  const rows = [[123456, '雲海に出会える朝の、三つの条件']];
  expect(formatTable(columns, rows, 27)[1]).toBe('123456  雲海に出会え…   |');
  expect(formatTable(columns, rows, 5)[1]).toBe('123456  雲海に出会…   |');
  expect(truncate('👩‍🔬👩‍🔬👩‍🔬', 5)).toBe('👩‍🔬👩‍🔬…');
});

test('without a terminal nothing is cut, and one long cell does not pad the other rows to match', () => {
  const [, long, short] = formatTable(
    columns,
    [
      [1, 'x'.repeat(500)],
      [2, 'y'],
    ],
    Infinity,
  );
  expect(long).toContain('x'.repeat(500));
  expect(short.length).toBeLessThan(100);
});

test('no text makes a line wider than the terminal', () => {
  const titles = fc.array(fc.string({ unit: 'grapheme', maxLength: 60 }), { minLength: 1, maxLength: 4 });
  const fits = fc.property(titles, fc.integer({ min: 30, max: 80 }), (texts, width) => {
    const lines = formatTable(columns, [...texts.entries()], width);
    for (const line of lines) expect(stringWidth(line)).toBeLessThanOrEqual(width);
  });
  fc.assert(fits, { seed: 1, numRuns: 100 });
});

test('what a terminal would obey is removed from text, and escaped in JSON', () => {
  const text = 'a\x1b[2Jb\x9b1mc\u202ed\u2066e\r\nf\u2028g\x07';
  expect(printable(text)).toBe('a[2Jb1mcde  f g');
  const json = escapeControls(JSON.stringify(text));
  expect(json).toMatch(/^[ -~]+$/);
  expect(JSON.parse(json)).toBe(text);
});
