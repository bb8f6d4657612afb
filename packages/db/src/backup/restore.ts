import type { TransactionSql } from 'postgres';
import { isOneOfTables } from '../catalog.ts';
import { BackupError, reasonOf } from '../errors.ts';
import { applyMigrations, openLedger, withSchemaLock } from '../migrate.ts';
import {
  type BackupOptions,
  columnsOf,
  FIX_TEXT_FORMATS,
  quoted,
  quotedList,
  tablesAsOf,
  withConnection,
} from './database.ts';
import { checkBackupFile, fromNewerRelease, type Header, readBackupFile, type Section } from './file.ts';
import { refuseRunningCopies } from './running-copies.ts';

/**
 * Fills an empty database from the file at `path`, all or nothing, or throws a BackupError. The rows go into the
 * schema that they were taken from, and then through any later migrations.
 */
export async function restoreBackup(options: BackupOptions, path: string): Promise<Header> {
  try {
    const header = await checkBackupFile(path);
    const tables = tablesAsOf(options.migrationsDir, header.migration);
    if (!tables) throw fromNewerRelease(path);
    await withConnection(options, 'read-write', (client) =>
      withSchemaLock(client, async (tx) => {
        await tx.unsafe(FIX_TEXT_FORMATS);
        await makeWayFor(tx, header, options.migrationsDir);
        await applyMigrations(tx, options, header.migration);
        // Migrations and a first start leave a few rows, of which the backup has its own.
        await tx.unsafe(`truncate ${quotedList(tables)}`);
        await withoutForeignKeysOrTriggers(tx, tables, () => loadRows(tx, path));
        await tx.unsafe(`analyze ${quotedList(tables)}`);
        await applyMigrations(tx, options);
      }),
    );
    return header;
  } catch (error) {
    throw new BackupError(`Nothing was restored: ${reasonOf(error)}.`, { cause: error });
  }
}

/** Refuses a database that is in use, and takes an unused one's schema away if it is newer than the backup's. */
async function makeWayFor(tx: TransactionSql, { migration }: Header, migrationsDir: string): Promise<void> {
  const ledger = await openLedger(tx);
  const newest = ledger.applied.at(-1);
  if (newest === undefined) return;
  const tables = tablesAsOf(migrationsDir, newest);
  if (!tables) throw new Error('a newer release of Freshet has migrated the database');
  await tx.unsafe(`lock table ${quotedList(tables)}`);

  // Whatever a user stores is a feed link, an account besides the default one, or a row that refers to another.
  const referring = (await foreignKeysOf(tx, tables)).map(({ table }) => table);
  const mustBeEmpty = ['feed_links', ...referring, ...(tables.includes('accounts') ? ['accounts offset 1'] : [])];
  const [found] = await tx.unsafe(
    `select ${mustBeEmpty.map((rows) => `exists (select from ${rows})`).join(' or ')} as any`,
  );
  if (found?.any) throw new Error('the database is not empty; restore into a new database or data directory');
  await refuseRunningCopies(tx);

  if (newest > migration) await tx.unsafe(`drop table ${quotedList(tables)}; delete from ${ledger.table}`);
}

const foreignKeysOf = (tx: TransactionSql, tables: string[]) =>
  tx<{ table: string; name: string; definition: string }[]>`
    select conrelid::regclass::text as table, quote_ident(conname) as name, pg_get_constraintdef(oid) as definition
    from pg_constraint where contype = 'f' and conrelid ${isOneOfTables(tx, tables)}`;

/** The tables can then be filled in any order. Each key is checked as it is put back. */
async function withoutForeignKeysOrTriggers(tx: TransactionSql, tables: string[], work: () => Promise<void>) {
  const keys = await foreignKeysOf(tx, tables);
  for (const { table, name } of keys) await tx.unsafe(`alter table ${table} drop constraint ${name}`);
  for (const table of tables) await tx.unsafe(`alter table ${quoted(table)} disable trigger user`);
  await work();
  for (const table of tables) await tx.unsafe(`alter table ${quoted(table)} enable trigger user`);
  for (const key of keys) await tx.unsafe(`alter table ${key.table} add constraint ${key.name} ${key.definition}`);
}

async function loadRows(tx: TransactionSql, path: string): Promise<void> {
  let insert = '';
  for await (const line of readBackupFile(path)) {
    if (line.startsWith('[')) await tx.unsafe(insert, [line]);
    else insert = await beginSection(tx, JSON.parse(line));
  }
}

/** Sets the table's sequences, and gives the statement that inserts one line of its rows. */
async function beginSection(tx: TransactionSql, { table, columns, sequences }: Section): Promise<string> {
  const existing = await columnsOf(tx, table);
  for (const { name, sequence } of existing) {
    const last = sequences[name];
    if (sequence && last) await tx`select setval(${sequence}::text::regclass, ${last}::text::bigint)`;
  }
  const values = columns.map((name, index) => {
    const column = existing.find((candidate) => candidate.name === name);
    if (!column) throw new Error(`the backup has a column ${table}.${name}, which Freshet's schema has not`);
    return `(fields ->> ${index})::${column.type}`;
  });
  return `insert into ${quoted(table)} (${quotedList(columns)}) overriding system value
    select ${values.join(', ')} from jsonb_array_elements($1::text::jsonb) as fields`;
}
