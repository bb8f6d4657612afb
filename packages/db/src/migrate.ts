import { readMigrationFiles } from 'drizzle-orm/migrator';
import type { Sql, TransactionSql } from 'postgres';
import { DatabaseStartError, reasonOf } from './errors.ts';

/** A part of a migration that SQL cannot express. It runs in the migration's transaction. */
export type MigrationStep = (tx: TransactionSql, onProgress: (sentence: string) => void) => Promise<void>;

export interface MigrateOptions {
  migrationsDir: string;
  /** A statement that starts with `-- step: NAME` and gives any row is followed by the step of that name. */
  migrationSteps?: Record<string, MigrationStep>;
  onProgress?: (sentence: string) => void;
}

/**
 * Applies the migrations that are missing, all or none. Drizzle's own migrator takes no lock and ignores
 * migrations that it does not know; this one keeps the same table, so drizzle-kit still understands it.
 */
export async function migrate(client: Sql, options: MigrateOptions): Promise<void> {
  const { migrationsDir, onProgress } = options;
  try {
    const known = readMigrationFiles({ migrationsFolder: migrationsDir });
    // Whatever the server's default, a copy that waited for the lock must see what the last holder did.
    await client.begin('isolation level read committed', async (tx) => {
      await tx`select pg_advisory_xact_lock(hashtextextended('freshet migrations', 0))`;
      const applied = await appliedMigrations(tx);
      if (applied.some((time) => !known.some((migration) => migration.folderMillis === time))) {
        throw new DatabaseStartError(
          'The database was migrated by a newer release of Freshet; upgrade Freshet, or restore a backup from before.',
        );
      }
      const missing = known.filter((migration) => !applied.includes(migration.folderMillis));
      if (missing.length > 0) onProgress?.(`Applying ${missing.length} migration${missing.length > 1 ? 's' : ''}.`);
      for (const { sql: statements, hash, folderMillis } of missing) {
        for (const statement of statements) await runStatement(tx, statement, options);
        await tx`insert into drizzle.__drizzle_migrations (hash, created_at) values (${hash}, ${folderMillis})`;
      }
    });
  } catch (error) {
    if (error instanceof DatabaseStartError) throw error;
    throw new DatabaseStartError(`Cannot migrate the database: ${reasonOf(error)}.`, { cause: error });
  }
}

async function runStatement(tx: TransactionSql, statement: string, options: MigrateOptions): Promise<void> {
  const rows = await tx.unsafe(statement);
  const name = /^\s*-- step: (\w+)/.exec(statement)?.[1];
  if (!name || rows.length === 0) return;
  const step = options.migrationSteps?.[name];
  if (!step) throw new Error(`the step ${name} is not among the migrationSteps`);
  await step(tx, (sentence) => options.onProgress?.(sentence));
}

async function appliedMigrations(tx: TransactionSql): Promise<number[]> {
  // Asked first, since even `if not exists` needs a right to create that the role of a running copy may lack.
  const [found] = await tx`select to_regclass('drizzle.__drizzle_migrations') as name`;
  if (!found?.name) {
    await tx`create schema if not exists drizzle`;
    await tx`create table drizzle.__drizzle_migrations (id serial primary key, hash text not null, created_at bigint)`;
  }
  const rows = await tx`select created_at from drizzle.__drizzle_migrations`;
  return rows.map((row) => Number(row.created_at));
}
