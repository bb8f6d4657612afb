import { createHash, randomBytes } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { readdir, readlink, realpath, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { pipeline as chain } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { KB, MB } from '@freshet/base/bytes';
import { MINUTE } from '@freshet/base/clock';
import { codeOf } from '@freshet/base/errors';
import split from 'split2';
import { BackupError, reasonOf } from '../errors.ts';

// A backup is gzipped lines of JSON. The first is the Header, and the last is the SHA-256 of all before it.
// Between them, each Section is followed by its rows: lines that each hold a list of lists of PostgreSQL's texts.

export interface Header {
  createdAt: string;
  /** The newest migration that the data has had, by its time in the journal. */
  migration: number;
}

export interface Section {
  table: string;
  columns: string[];
  /** For each column that numbers itself, the last number given out. */
  sequences: Record<string, string>;
}

const FORMAT = 'freshet-backup';
const VERSION = 1;
const CHUNK_BYTES = 512 * KB;
/** A line holds at least one row, and this is several times the largest. */
const MAX_LINE_LENGTH = 256 * MB;
/** A draft that has not grown for this long was left by a backup that was killed. */
const ABANDONED_AFTER = 10 * MINUTE;

const checksumLine = (sha256: string) => JSON.stringify({ sha256 });

/** The file appears only once it is whole and on the disk, so a failure leaves an earlier one as it was. */
export async function writeBackupFile(
  path: string,
  header: Header,
  lines: AsyncIterable<string>,
  signal: AbortSignal | undefined,
): Promise<void> {
  await requireRegularFile(path);
  async function* text(): AsyncGenerator<string> {
    const first = `${JSON.stringify({ format: FORMAT, version: VERSION, ...header })}\n`;
    const hash = createHash('sha256').update(first);
    yield first;
    for await (const line of lines) {
      hash.update(line).update('\n');
      yield `${line}\n`;
    }
    yield `${checksumLine(hash.digest('hex'))}\n`;
  }

  // Renaming onto a symbolic link would replace the link, and leave the file behind it out of date.
  const target = await realpath(path).catch(async () =>
    resolve(dirname(path), await readlink(path).catch(() => basename(path))),
  );
  // A folder may allow writing and not listing.
  await removeAbandonedDrafts(target).catch(() => {});
  const draft = `${target}.${randomBytes(4).toString('hex')}.partial`;
  try {
    const file = createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true });
    await pipeline(text, createGzip({ level: 3 }), file, { signal });
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

async function removeAbandonedDrafts(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    if (/^(.+)\.[\da-f]{8}\.partial$/.exec(name)?.[1] !== basename(path)) continue;
    const draft = join(dirname(path), name);
    if (Date.now() - (await stat(draft)).mtimeMs > ABANDONED_AFTER) await rm(draft);
  }
}

/** Reads the whole file, to refuse a bad one before any of it is believed. */
export async function checkBackupFile(path: string): Promise<Header> {
  await requireRegularFile(path);
  const lines = readBackupFile(path);
  for (;;) {
    const { done, value } = await lines.next();
    if (done) return value;
  }
}

/** Gives each section's line and lines of rows, and then the header. Throws at the end if they were not right. */
export async function* readBackupFile(path: string): AsyncGenerator<string, Header> {
  const hash = createHash('sha256');
  let header: Header | undefined;
  let isWhole = false;
  try {
    const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
    const lines: AsyncIterable<string> = chain(
      createReadStream(path, { highWaterMark: CHUNK_BYTES / 4 }),
      gunzip,
      split('\n', { maxLength: MAX_LINE_LENGTH }),
      // The last stream fails with the same error.
      () => {},
    );
    for await (const line of lines) {
      isWhole = line === checksumLine(hash.copy().digest('hex'));
      hash.update(line).update('\n');
      if (!header) header = parseHeader(path, line);
      else if (!line.startsWith('{"sha256"')) yield line;
    }
  } catch (error) {
    throw explainUnreadable(path, error);
  }
  if (!header) throw notABackup(path);
  if (!isWhole) throw new BackupError(`${path} is damaged: its contents do not match its checksum`);
  return header;
}

function parseHeader(path: string, line: string): Header {
  if (!line.startsWith(`{"format":"${FORMAT}",`)) throw notABackup(path);
  const header = JSON.parse(line);
  if (header.version !== VERSION) throw fromNewerRelease(path);
  return header;
}

function explainUnreadable(path: string, error: unknown): BackupError {
  if (error instanceof BackupError) return error;
  const reason = reasonOf(error);
  if (codeOf(error) === 'Z_BUF_ERROR') return new BackupError(`${path} is cut short`);
  if (reason === 'incorrect header check') return notABackup(path);
  const isOfSystem = error instanceof Object && 'syscall' in error;
  return new BackupError(`${path} ${isOfSystem ? 'cannot be read' : 'is damaged'}: ${reason}`);
}

const notABackup = (path: string) => new BackupError(`${path} is not a Freshet backup, or its start is damaged`);

export const fromNewerRelease = (path: string) =>
  new BackupError(`${path} was written by a newer release of Freshet; restore it with that one`);

/** A backup is renamed into place and is read twice, and a pipe or a device allows neither. */
async function requireRegularFile(path: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile()) throw new BackupError(`${path} is not a regular file`);
}
