import type { MigrationStep } from '@freshet/db';
import { searchQuery } from './query.ts';

const STORED_QUERIES = [
  { table: 'subscriptions', text: 'filter', compiled: 'filter_tsquery' },
  { table: 'channel_rules', text: 'query', compiled: 'tsquery' },
];

/** Compiles filters and channels' queries anew, for a migration that comes with a change in how queries are read. */
export const compileStoredQueries: MigrationStep = async (tx) => {
  for (const { table, text, compiled } of STORED_QUERIES) {
    const stored = await tx`select distinct ${tx(text)} as text from ${tx(table)} where ${tx(compiled)} is not null`;
    const rows = stored.map((row) => ({ text: row.text, tsquery: searchQuery(row.text).tsquery }));
    await tx`
      update ${tx(table)} set ${tx(compiled)} = fresh.tsquery::tsquery
      from json_to_recordset(${JSON.stringify(rows)}::text::json) as fresh(text text, tsquery text)
      where ${tx(text)} = fresh.text and fresh.tsquery <> ''`;
  }
};
