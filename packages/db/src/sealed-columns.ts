import { type Column, getTableColumns, is } from 'drizzle-orm';
import { PgTable } from 'drizzle-orm/pg-core';
import { isSealed } from './column-types.ts';
import * as schema from './tables.ts';

/** Every column that holds a secret. They are found in the schema, so that no list can miss one. */
export const sealedColumns: Column[] = Object.values<unknown>(schema)
  .filter((table) => is(table, PgTable))
  .flatMap((table) => Object.values(getTableColumns(table)))
  .filter(isSealed);
