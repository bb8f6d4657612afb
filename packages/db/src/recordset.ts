import { and, type Column, getTableColumns, Placeholder, type SQL, sql } from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';

// A batch travels as one parameter. Drizzle's own multi-row insert makes a parameter of every value, which
// costs more than the insert itself and stops at 65,535.

type Fields<Table extends PgTable> = Partial<Table['$inferSelect']>;

// Names are joined as text. As chunks of a template, a wide table's would take longer to build than the rows to write.
const quoted = (name: string) => `"${name}"`;

/** The columns of `table` that the rows have, each with the name of its field. */
export function columnsOf(table: PgTable, rows: object[]): [string, PgColumn][] {
  const [first = {}] = rows;
  return Object.entries(getTableColumns(table)).filter(([field]) => field in first);
}

function recordset(columns: [string, PgColumn][], rows: object[]): SQL {
  const types = columns.map(([field, column]) => `${quoted(field)} ${column.getSQLType()}`);
  return sql`json_to_recordset(${JSON.stringify(rows)}::json) as incoming(${sql.raw(types.join(', '))})`;
}

/** Inserts rows that all have the same fields, in order. The caller may append `on conflict` or `returning`. */
export function insertRows<Table extends PgTable>(table: Table, rows: Fields<Table>[]): SQL {
  const columns = columnsOf(table, rows);
  const names = columns.map(([, column]) => quoted(column.name));
  return sql`insert into ${table} (${sql.raw(names.join(', '))}) select * from ${recordset(columns, rows)}`;
}

/** Inserts rows, or overwrites those that have the same `key`. */
export function upsertRows<Table extends PgTable>(table: Table, key: PgColumn, rows: Fields<Table>[]): SQL {
  const assignments = columnsOf(table, rows).map(([, { name }]) => `${quoted(name)} = excluded.${quoted(name)}`);
  const overwriting = `on conflict (${quoted(key.name)}) do update set ${assignments.join(', ')}`;
  return sql`${insertRows(table, rows)} ${sql.raw(overwriting)}`;
}

/** Sets the fields that the rows have, finding each row by `key`. */
export function updateRows<Table extends PgTable>(table: Table, key: PgColumn, rows: Fields<Table>[]): SQL {
  const columns = columnsOf(table, rows);
  const [keyField = ''] = columns.find(([, column]) => column === key) ?? [];
  const assignments = columns
    .filter(([, column]) => column !== key)
    .map(([field, { name }]) => `${quoted(name)} = incoming.${quoted(field)}`);
  return sql`update ${table} set ${sql.raw(assignments.join(', '))} from ${recordset(columns, rows)} where ${key} = incoming.${sql.identifier(keyField)}`;
}

/** The named columns of a table, to select. Each column that is read costs time in every row. */
export function columnsNamed<Table extends PgTable, Field extends keyof Table['_']['columns']>(
  table: Table,
  ...fields: Field[]
) {
  const columns = getTableColumns(table);
  return Object.fromEntries(fields.map((field) => [field, columns[field]])) as Pick<Table['_']['columns'], Field>;
}

/** The text of an array, for a placeholder that stands for one. */
export function arrayText(values: readonly (number | string)[]): string {
  const element = (value: number | string) =>
    typeof value === 'number' ? value : `"${value.replace(/["\\]/g, '\\$&')}"`;
  return `{${values.map(element).join()}}`;
}

/** An array as one parameter. Cast by way of text, it would be parsed again for each row that a filter looks at. */
export const arrayOf = (values: readonly (number | string)[] | Placeholder, type: 'bigint' | 'text'): SQL =>
  sql`${values instanceof Placeholder ? values : arrayText(values)}::${sql.raw(type)}[]`;

/** `column in (…)` for any number of ids. */
export const isOneOf = (column: Column, ids: readonly number[] | Placeholder): SQL =>
  sql`${column} = any(${arrayOf(ids, 'bigint')})`;

/** The text of a time, for a placeholder that stands for one. -Infinity is earlier than any time. */
export const timeText = (ms: number): string => (Number.isFinite(ms) ? new Date(ms).toISOString() : '-infinity');

/** A time as a parameter; drizzle's templates refuse a Date. */
export const timeParam = (ms: number | Placeholder): SQL =>
  sql`${ms instanceof Placeholder ? ms : timeText(ms)}::timestamptz`;

/** A number of milliseconds as an interval. */
export const intervalOf = (ms: number | SQL): SQL => sql`(${ms})::bigint * interval '1 millisecond'`;

/** The conjunction of the conditions that are given; true when none is. */
export const all = (...conditions: (SQL | false | undefined)[]): SQL =>
  and(...conditions.map((condition) => condition || undefined)) ?? sql`true`;

/** A time as whole milliseconds since 1970. */
export const epochMs = (time: SQL | Column): SQL => sql`(extract(epoch from ${time}) * 1000)::bigint`;

/**
 * A condition that nearly every row meets. The planner takes one that it cannot judge to halve the rows, and after a
 * few of those it would rather sort a whole table than walk an index to fill a page.
 */
export const usually = (condition: SQL): SQL => sql`((${condition})::int <> 0)`;

/** A query's rows as one JSON list, which costs far less to read than the rows. */
export const asJson = (rows: SQL, order = sql``): SQL =>
  sql`(select coalesce(json_agg(it ${order}), '[]') from (${rows}) it)`;
