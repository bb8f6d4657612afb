import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { times } from '../content/random.ts';
import { fit } from './fit.ts';
import { SETTINGS } from './train.ts';
import { contentShares, f1Of, wordsOf } from './words.ts';

test('the F1 counts a word only as often as it is expected', () => {
  expect(f1Of(wordsOf('Tide tide tide gauge'), wordsOf('tide, gauge'))).toBeCloseTo(2 / 3);
});

test('a line is content if its words are expected in that order, and its copy is not', () => {
  const lines = ['The tide stood high', 'high the stood tide', 'at', 'dawn today', 'The tide stood high'].map(wordsOf);
  expect(contentShares(lines, wordsOf('The tide stood high. Read at dawn today.'))).toEqual([1, 0, 1, 1, 0]);
});

test('what the model learns from the labels of some pages holds on the others', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'freshet-fit-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  // No real page is labelled so, and so only a new fit can find the slides and leave the description.
  for (const page of times(9, Number)) {
    const slides = times(4, (n) => `Slide ${n} of page ${page} shows a coat on a quay.`);
    const description = times(4, (n) => `<p>Fact ${n} about waxed cotton, which keeps out rain.</p>`).join('');
    const html = `<meta property="og:type" content="product"><h1>Coat</h1><div class="description">${description}</div>
      <div class="carousel"><p>${slides.join('</p><p>')}</p></div>`;
    await writeFile(join(folder, `product-${page}.html`), html);
    await writeFile(join(folder, `product-${page}.txt`), slides.join('\n'));
  }
  const outFile = join(folder, 'fitted.ts');
  const report = await fit(folder, outFile, { ...SETTINGS, steps: 150 });
  expect(report).toMatch(/^Held out: F1 1\.000 \([1-8]\), product 1\.000/m);
  expect(await readFile(outFile, 'utf8')).toContain('export const FITTED');
});
