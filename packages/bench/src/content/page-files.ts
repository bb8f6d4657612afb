import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

export const PAGE_EXTENSION = /\.html(\.gz)?$/;

/** The names of a folder's pages, in order. */
export async function pageFilesIn(dir: string): Promise<string[]> {
  const names = (await readdir(dir)).filter((name) => PAGE_EXTENSION.test(name)).sort();
  if (names.length === 0) throw new Error(`${dir} has no .html or .html.gz file.`);
  return names;
}

/** Reads a page as UTF-8. */
export async function readPage(dir: string, name: string): Promise<string> {
  const bytes = await readFile(join(dir, name));
  return String(name.endsWith('.gz') ? gunzipSync(bytes) : bytes);
}
