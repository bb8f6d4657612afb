import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessAborted } from '@freshet/base/clock';
import type { Sql, TransactionSql } from 'postgres';
import { tableNames } from '../catalog.ts';
import { connectEmbedded } from '../embedded/open.ts';
import type { DatabaseOptions } from '../open.ts';
import { connectAlone } from '../server/open.ts';
import { reachServer } from '../server/reach.ts';

export type BackupOptions = Omit<DatabaseOptions, 'poolSize'>;

/** Lends `work` one connection to the database as it is, without migrating it. `signal` ends it, even in a wait. */
export async function withConnection<T>(
  options: BackupOptions,
  sessionKind: 'read-write' | 'any',
  work: (client: Sql) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const { client, close } =
    options.url === undefined
      ? await connectEmbedded(options)
      : connectAlone(await reachServer(options.url, sessionKind));
  return (signal ? unlessAborted(signal, work(client)) : work(client)).finally(close);
}

export interface Column {
  name: string;
  type: string;
  sequence: string | null;
}

export const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;
export const quotedList = (names: string[]) => names.map(quoted).join(', ');

/** Values travel as text, which must be the same whatever the server prefers. */
export const FIX_TEXT_FORMATS = `
  set local DateStyle = 'ISO, MDY'; set local IntervalStyle = postgres; set local TimeZone = UTC;
  set local bytea_output = hex; set local extra_float_digits = 3`;

/**
 * Freshet's tables as of a migration; for an earlier one, from the snapshot that drizzle-kit took of the schema.
 * Undefined for a migration that this release lacks.
 */
export function tablesAsOf(migrationsDir: string, migration: number): string[] | undefined {
  const read = (name: string) => JSON.parse(readFileSync(join(migrationsDir, 'meta', name), 'utf8'));
  const entries: { when: number; tag: string }[] = read('_journal.json').entries;
  const entry = entries.find(({ when }) => when === migration);
  if (!entry) return undefined;
  if (entry === entries.at(-1)) return tableNames;
  const tables: Record<string, { name: string }> = read(`${entry.tag.split('_')[0]}_snapshot.json`).tables;
  return Object.values(tables).map(({ name }) => name);
}

/** The columns that are stored rather than computed from others. */
export const columnsOf = (tx: TransactionSql, table: string): Promise<Column[]> => tx<Column[]>`
  select attname as name, format_type(atttypid, atttypmod) as type,
    pg_get_serial_sequence(attrelid::regclass::text, attname) as sequence
  from pg_attribute
  where attrelid = ${quoted(table)}::text::regclass and attnum > 0 and not attisdropped and attgenerated = ''
  order by attnum`;
