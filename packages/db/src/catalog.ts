import { type Column, getTableColumns, getTableName, is } from 'drizzle-orm';
import { PgTable } from 'drizzle-orm/pg-core';
import type { TransactionSql } from 'postgres';
import { isSealed } from './column-types.ts';
import * as schema from './tables.ts';

// These are found in the schema, so that no list can miss one. The database may hold an application's tables too.

const tables = Object.values<unknown>(schema).filter((table) => is(table, PgTable));

export const tableNames: string[] = tables.map((table) => getTableName(table));

/** Every column that holds a secret. */
export const sealedColumns: Column[] = tables
  .flatMap((table) => Object.values(getTableColumns(table)))
  .filter(isSealed);

/** Completes a condition on a table's oid. Names that no table has are passed over. */
export const isOneOfTables = (tx: TransactionSql, names: string[]) =>
  tx`in (select to_regclass(name) from json_array_elements_text(${JSON.stringify(names)}::text::json) as name)`;
