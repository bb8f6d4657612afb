// Fits the model that picks the lines of products, services and listings, and scores it on pages that it has not seen.

import { hash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { groupByEach, sumOf } from '@freshet/base/collections';
import type { Network } from '@freshet/content/articles/network.ts';
import { SIGN_NAMES } from '@freshet/content/articles/signs.ts';
import { PAGE_EXTENSION, pageFilesIn, readPage } from '../content/page-files.ts';
import { examplesOf, type LabelledPage, scoreOf } from './examples.ts';
import { SETTINGS, train } from './train.ts';

type NamedPage = LabelledPage & { name: string };

const DECIMALS = 3;

const isHeldOut = ({ name }: NamedPage) => hash('sha256', name, 'buffer').readUInt32BE() % 3 === 0;

async function readLabelledPages(folder: string): Promise<NamedPage[]> {
  const pages: NamedPage[] = [];
  for (const file of await pageFilesIn(folder)) {
    const name = file.replace(PAGE_EXTENSION, '');
    const expected = await readFile(join(folder, `${name}.txt`), 'utf8');
    pages.push({ name, html: await readPage(folder, file), expected });
  }
  return pages;
}

const toRoundedJson = (value: unknown) =>
  JSON.stringify(value, (_, each) => (typeof each === 'number' ? Number(each.toFixed(DECIMALS)) : each));

const sourceOf = ({ signNames, bias, units }: Network) => `// Written by \`npm run fit\`. Do not edit.

import type { Network } from '../network.ts';

export const FITTED: Network = {
  signNames: ${JSON.stringify(signNames)},
  bias: ${bias},
  units: [
${units.map((unit) => `    ${JSON.stringify(unit)},`).join('\n')}
  ],
};
`;

/** The mean F1 of some pages, and of each kind among them. A page's kind is what its name has before a hyphen. */
function summaryOf(title: string, pages: NamedPage[], network: Network): string {
  const scores = pages.map((page) => ({ kind: /^([^-]+)-/.exec(page.name)?.[1], f1: scoreOf(page, network) }));
  const mean = (some: typeof scores) => `${(sumOf(some, ({ f1 }) => f1) / some.length).toFixed(3)} (${some.length})`;
  const kinds = [...groupByEach(scores, ({ kind }) => (kind ? [kind] : []))];
  const figures = [`${title}: F1 ${mean(scores)}`, ...kinds.map(([kind, some]) => `${kind} ${mean(some)}`)];
  return pages.length > 0 ? figures.join(', ') : `${title}: no pages`;
}

/** Fits the model to two thirds of a folder's pages, writes it to `outFile`, and returns a report. */
export async function fit(folder: string, outFile: string, settings = SETTINGS): Promise<string> {
  const pages = await readLabelledPages(folder);
  const [fitted, heldOut] = [pages.filter((page) => !isHeldOut(page)), pages.filter(isHeldOut)];
  const examples = fitted.map(examplesOf).filter((lines) => lines.length > 0);
  if (examples.length === 0) throw new Error(`${folder} has no product, service or listing that is not held out.`);
  const network: Network = JSON.parse(toRoundedJson(train(examples.flat(), SIGN_NAMES, settings)));
  await writeFile(outFile, sourceOf(network));
  return [
    `Fitted to ${examples.flat().length} lines of ${examples.length} pages.`,
    summaryOf('Not held out', fitted, network),
    summaryOf('Held out', heldOut, network),
  ].join('\n');
}
