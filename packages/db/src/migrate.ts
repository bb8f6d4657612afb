import { counted } from '@freshet/base/text';
import { type MigrationMeta, readMigrationFiles } from 'drizzle-orm/migrator';
import type { Sql, TransactionSql } from 'postgres';
import { isOneOfTables, tableNames } from './catalog.ts';
import { LIFT_TIME_LIMITS } from './client.ts';
import { cannot, DatabaseStartError } from './errors.ts';
import { turnAt } from './lease.ts';

/** A part of a migration that SQL cannot express. It runs in the migration's transaction. */
export type MigrationStep = (tx: TransactionSql, onProgress: (sentence: string) => void) => Promise<void>;

export interface MigrateOptions {
  migrationsDir: string;
  /** A statement that starts with `-- step: NAME` and gives any row is followed by the step of that name. */
  migrationSteps?: Record<string, MigrationStep>;
  /** Told about each step that may take a while. */
  onProgress?: (sentence: string) => void;
}

/**
 * Applies the migrations that are missing, all or none. Drizzle's own migrator takes no lock and ignores
 * migrations that it does not know; this one keeps the same table, so drizzle-kit still understands it.
 */
export async function migrate(client: Sql, options: MigrateOptions): Promise<void> {
  await withSchemaLock(client, (tx) => applyMigrations(tx, options)).catch(cannot('migrate the database'));
}

/** A transaction during which no other copy of Freshet changes the schema. It leaves our tables closed to others. */
export async function withSchemaLock(client: Sql, work: (tx: TransactionSql) => Promise<void>): Promise<void> {
  // Whatever the server's default, a copy that waited for the lock must see what the last holder did.
  await client.begin('isolation level read committed', async (tx) => {
    await tx.unsafe(LIFT_TIME_LIMITS);
    await tx.unsafe(turnAt('migrations'));
    await work(tx);
    await revokeGrants(tx);
  });
}

/**
 * Some hosts grant every new table to the roles of their web API, also when a dump is loaded. Only the owner's rights
 * stay, and those of the role that is connected.
 */
async function revokeGrants(tx: TransactionSql): Promise<void> {
  const isOurs = isOneOfTables(tx, [...tableNames, (await openLedger(tx)).table]);
  const grants = await tx<{ relation: string; role: string }[]>`
    select distinct oid::regclass::text as relation,
      case grantee when 0 then 'public' else grantee::regrole::text end as role
    from pg_class, aclexplode(relacl)
    where (oid ${isOurs} or relkind = 'S' and oid in (select objid from pg_depend where refobjid ${isOurs}))
      and pg_has_role(relowner, 'usage') and grantee <> relowner and pg_get_userbyid(grantee) <> current_user`;
  for (const { relation, role } of grants) await tx.unsafe(`revoke all on ${relation} from ${role} cascade`);
}

/** Applies those that are missing, up to the one whose time in the journal is `until`. */
export async function applyMigrations(tx: TransactionSql, options: MigrateOptions, until = Infinity): Promise<void> {
  const ledger = await openLedger(tx);
  const missing = knownMigrations(options.migrationsDir, ledger).filter(
    ({ folderMillis }) => folderMillis <= until && !ledger.applied.includes(folderMillis),
  );
  if (missing.length === 0) return;
  await prepareLedger(tx, ledger);
  options.onProgress?.(`Applying ${counted(missing.length, 'migration')}.`);
  for (const { sql: statements, hash, folderMillis } of missing) {
    for (const statement of statements) {
      // drizzle-kit writes the default schema's name into each foreign key.
      await runStatement(tx, statement.split('"public".').join(`${ledger.schema}.`), options);
    }
    await tx.unsafe(`insert into ${ledger.table} (hash, created_at) values ($1, $2)`, [hash, folderMillis]);
  }
}

/** This release's migrations, which must include all that the database has had. */
function knownMigrations(migrationsDir: string, { applied }: Ledger): MigrationMeta[] {
  const known = readMigrationFiles({ migrationsFolder: migrationsDir });
  if (applied.some((time) => !known.some((migration) => migration.folderMillis === time))) {
    throw new DatabaseStartError(
      'The database was migrated by a newer release of Freshet; upgrade Freshet, or restore a backup from before.',
    );
  }
  return known;
}

async function runStatement(tx: TransactionSql, statement: string, options: MigrateOptions): Promise<void> {
  const rows = await tx.unsafe(statement);
  const name = /^\s*-- step: (\w+)/.exec(statement)?.[1];
  if (!name || rows.length === 0) return;
  const step = options.migrationSteps?.[name];
  if (!step) throw new Error(`the step ${name} is not among the migrationSteps`);
  await step(tx, (sentence) => options.onProgress?.(sentence));
}

const LEDGER_NAME = '__drizzle_migrations';

/** Where Freshet's tables are, and the table that lists the migrations applied to them. Names are quoted. */
interface Ledger {
  schema: string;
  table: string;
  exists: boolean;
  /** Each migration's time in the journal, oldest first. */
  applied: number[];
}

interface Place {
  role: string;
  schema: string | null;
  inOwnSchema: boolean;
  inDrizzleSchema: boolean;
  mayUseDrizzleSchema: boolean;
}

/**
 * Finds the ledger, and makes its schema the one for the rest of the transaction. Tables in `public` have theirs
 * where drizzle-kit looks, if the role may put it there; any other schema holds its own.
 */
export async function openLedger(tx: TransactionSql): Promise<Ledger> {
  const [place] = await tx<[Place]>`
    with home as (
      select coalesce(
        (select relnamespace from pg_class where oid = to_regclass('feed_links') and has_table_privilege(oid, 'select')),
        (select oid from pg_namespace where nspname = current_schema())) as oid
    )
    select quote_ident(current_user) as role, oid::regnamespace::text as schema,
      exists (select from pg_class where relname = ${LEDGER_NAME} and relnamespace = home.oid) as "inOwnSchema",
      exists (select from pg_class where relname = ${LEDGER_NAME} and relnamespace = to_regnamespace('drizzle')) as "inDrizzleSchema",
      has_database_privilege(current_database(), 'create') as "mayUseDrizzleSchema"
    from home`;
  const { role, schema, inOwnSchema, inDrizzleSchema, mayUseDrizzleSchema } = place;
  if (!schema) throw noSchemaError(role);
  await tx.unsafe(`set local search_path = ${schema}`);

  const isDrizzles = schema === 'public' && !inOwnSchema && (inDrizzleSchema || mayUseDrizzleSchema);
  const table = `${isDrizzles ? 'drizzle' : schema}.${LEDGER_NAME}`;
  const exists = isDrizzles ? inDrizzleSchema : inOwnSchema;
  const rows = exists ? await tx.unsafe(`select created_at from ${table} order by created_at`) : [];
  return { schema, table, exists, applied: rows.map((row) => Number(row.created_at)) };
}

/** Readies the ledger for new entries. Only then is a right to create needed, which a running copy's role may lack. */
async function prepareLedger(tx: TransactionSql, { table, exists }: Ledger): Promise<void> {
  const [{ role, mayCreate }] = await tx<[{ role: string; mayCreate: boolean }]>`
    select quote_ident(current_user) as role, has_schema_privilege(current_schema(), 'create') as "mayCreate"`;
  if (!mayCreate) throw noSchemaError(role);
  if (exists) return;
  if (table.startsWith('drizzle.')) await tx`create schema if not exists drizzle`;
  await tx.unsafe(`create table ${table} (id serial primary key, hash text not null, created_at bigint)`);
}

const noSchemaError = (role: string) =>
  new DatabaseStartError(
    `The role ${role} has no schema in which it may create tables; have an administrator run ` +
      `"GRANT USAGE, CREATE ON SCHEMA public TO ${role}" or, in a new database, "CREATE SCHEMA AUTHORIZATION ${role}".`,
  );
