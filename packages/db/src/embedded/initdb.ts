// A program that makes a new database in the folder that it is given, and sees it onto the disk.
import { closeSync, fsyncSync, openSync, readdirSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { MB } from '@freshet/base/bytes';
import { reasonOf } from '../errors.ts';
import { SYNCS_FOLDERS } from './pglite.ts';

const [dir = ''] = process.argv.slice(2);

try {
  await (await PGlite.create(dir)).close();
  for (const entry of readdirSync(dir, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile() && !SYNCS_FOLDERS) continue;
    const file = openSync(join(entry.parentPath, entry.name), entry.isFile() ? 'r+' : 'r');
    fsyncSync(file);
    closeSync(file);
  }
} catch (error) {
  // PGlite's own error does not say so.
  const { bavail, bsize } = statfsSync(dir);
  console.log(bavail * bsize < MB ? 'the disk is full' : reasonOf(error));
  process.exit(1);
}
