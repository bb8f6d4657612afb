import type { TransactionSql } from 'postgres';
import { DatabaseStartError } from './errors.ts';

const NAME = '__drizzle_migrations';

/** Where Freshet's tables are, and the table that lists the migrations applied to them. Names are quoted. */
export interface Ledger {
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
      exists (select from pg_class where relname = ${NAME} and relnamespace = home.oid) as "inOwnSchema",
      exists (select from pg_class where relname = ${NAME} and relnamespace = to_regnamespace('drizzle')) as "inDrizzleSchema",
      has_database_privilege(current_database(), 'create') as "mayUseDrizzleSchema"
    from home`;
  const { role, schema, inOwnSchema, inDrizzleSchema, mayUseDrizzleSchema } = place;
  if (!schema) throw noSchemaError(role);
  await tx.unsafe(`set local search_path = ${schema}`);

  const isDrizzles = schema === 'public' && !inOwnSchema && (inDrizzleSchema || mayUseDrizzleSchema);
  const table = `${isDrizzles ? 'drizzle' : schema}.${NAME}`;
  const exists = isDrizzles ? inDrizzleSchema : inOwnSchema;
  const rows = exists ? await tx.unsafe(`select created_at from ${table} order by created_at`) : [];
  return { schema, table, exists, applied: rows.map((row) => Number(row.created_at)) };
}

/** Readies the ledger for new entries. Only then is a right to create needed, which a running copy's role may lack. */
export async function prepareLedger(tx: TransactionSql, { table, exists }: Ledger): Promise<void> {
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
