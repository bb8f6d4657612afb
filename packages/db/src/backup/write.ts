import { existsSync } from 'node:fs';
import { KB } from '@freshet/base/bytes';
import { batchesOf } from '@freshet/base/collections';
import { getTableName } from 'drizzle-orm';
import type { Sql, TransactionSql } from 'postgres';
import { isOneOfTables, sealedColumns } from '../catalog.ts';
import { LIFT_TIME_LIMITS } from '../client.ts';
import type { Sealed } from '../column-types.ts';
import { clusterDirOf } from '../embedded/open.ts';
import { BackupError, reasonOf } from '../errors.ts';
import { openLedger } from '../migrate.ts';
import {
  type BackupOptions,
  type Column,
  columnsOf,
  FIX_TEXT_FORMATS,
  quoted,
  quotedList,
  tablesAsOf,
  withConnection,
} from './database.ts';
import { type Section, writeBackupFile } from './file.ts';

/** About how much of a table is in memory at a time. */
const BATCH_BYTES = 256 * KB;
const ROWS_MEASURED_AT_ONCE = 2000;

interface WriteOptions extends BackupOptions {
  /** Each secret passes through this, since no start may have encrypted it yet. */
  protectSecret?(secret: Sealed): Sealed;
}

/**
 * Writes the database, as of one moment, to the file at `path`, or throws a BackupError. Nothing is changed or
 * migrated, so a new release can back up an old one's data before it upgrades them.
 */
export async function writeBackup(options: WriteOptions, path: string, signal?: AbortSignal): Promise<void> {
  try {
    if (options.url === undefined && !existsSync(clusterDirOf(options.dataDir))) {
      throw new Error(`there is no database in ${options.dataDir}; set FRESHET_DATA_DIR or DATABASE_URL`);
    }
    const write = (client: Sql) =>
      client.begin('isolation level repeatable read read only', (tx) => writeSnapshot(tx, options, path, signal));
    await withConnection(options, 'any', write, signal);
  } catch (error) {
    const reason = signal?.aborted ? 'it was interrupted' : reasonOf(error);
    throw new BackupError(`No backup was written: ${reason}.`, { cause: error });
  }
}

async function writeSnapshot(tx: TransactionSql, options: WriteOptions, path: string, signal?: AbortSignal) {
  await tx.unsafe(`${LIFT_TIME_LIMITS}; ${FIX_TEXT_FORMATS}`);
  const migration = (await openLedger(tx)).applied.at(-1);
  if (migration === undefined) throw new Error('Freshet has never used this database');
  const tables = tablesAsOf(options.migrationsDir, migration);
  if (!tables) throw new Error('a newer release of Freshet has migrated the database; back it up with that one');
  await tx.unsafe(`lock table ${quotedList(tables)} in access share mode`);
  // The snapshot is older than the lock, and would see no rows in a table that a migration rewrote in between.
  const unchanged = await tx`
    select from pg_class where oid ${isOneOfTables(tx, tables)} and relfilenode = pg_relation_filenode(oid)`;
  if (unchanged.length < tables.length) throw new Error('a table was rewritten meanwhile, as by an upgrade; try again');
  const lines = linesOf(tx, tables, options);
  await writeBackupFile(path, { createdAt: new Date().toISOString(), migration }, lines, signal);
}

async function* linesOf(tx: TransactionSql, tables: string[], options: WriteOptions): AsyncGenerator<string> {
  for (const table of tables) {
    const columns = await columnsOf(tx, table);
    const section: Section = { table, columns: columns.map(({ name }) => name), sequences: {} };
    for (const { name, sequence } of columns.filter((column) => column.sequence)) {
      const [used] = await tx.unsafe(`select last_value::text from ${sequence} where is_called`);
      if (used) section.sequences[name] = used.last_value;
    }
    yield JSON.stringify(section);

    const row = `array_to_json(array[${columns.map(({ name }) => `${quoted(name)}::text`).join(', ')}])::text`;
    const select = `select string_agg(${row}, ',') as rows from ${quoted(table)} where ctid = any($1::text::tid[])`;
    for await (const places of placesInBatches(tx, table, columns)) {
      const [batch] = await tx.unsafe(select, [`{"${places.join('","')}"}`]);
      yield withSecretsProtected(`[${batch?.rows}]`, section, options);
    }
  }
}

function withSecretsProtected(line: string, { table, columns }: Section, { protectSecret }: WriteOptions): string {
  const secretNames = sealedColumns.filter((column) => getTableName(column.table) === table).map(({ name }) => name);
  if (!protectSecret || secretNames.length === 0) return line;
  const isSecret = columns.map((name) => secretNames.includes(name));
  const rows: (Sealed | null)[][] = JSON.parse(line);
  return JSON.stringify(
    rows.map((row) => row.map((value, i) => (value && isSecret[i] ? protectSecret(value) : value))),
  );
}

/** The places of a table's rows, grouped by size: a fixed number of rows could be any number of bytes. */
async function* placesInBatches(tx: TransactionSql, table: string, columns: Column[]): AsyncGenerator<string[]> {
  // Neither function reads a long value to measure it.
  const sizes = columns.map(
    ({ name, type }) =>
      `coalesce(${/^(text|bytea)$/.test(type) ? 'octet_length' : 'pg_column_size'}(${quoted(name)}), 4)`,
  );
  await tx.unsafe(
    `declare sizes no scroll cursor for select ctid, ${sizes.join(' + ')} as bytes from ${quoted(table)}`,
  );
  for (;;) {
    const rows = await tx.unsafe<{ ctid: string; bytes: number }[]>(`fetch ${ROWS_MEASURED_AT_ONCE} from sizes`);
    if (rows.length === 0) break;
    for (const batch of batchesOf(rows, BATCH_BYTES, (row) => row.bytes)) yield batch.map((row) => row.ctid);
  }
  await tx.unsafe('close sizes');
}
