import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { integer, pgTable, text } from 'drizzle-orm/pg-core';

/** A schema of the tests' own, so that they do not change with Freshet's. */
export const notes = pgTable('notes', { id: integer().primaryKey(), body: text().notNull() });

export const CREATE_NOTES = 'create table notes (id integer primary key, body text not null)';

/** Writes a folder of migrations under `parent`, as drizzle-kit would. */
export function writeMigrations(parent: string, ...migrations: string[]) {
  const dir = mkdtempSync(join(parent, 'migrations-'));
  const entries = migrations.map((_, index) => ({ tag: `step${index}`, when: index + 1, breakpoints: true }));
  mkdirSync(join(dir, 'meta'));
  writeFileSync(join(dir, 'meta/_journal.json'), JSON.stringify({ entries }));
  for (const [index, statements] of migrations.entries()) writeFileSync(join(dir, `step${index}.sql`), statements);
  return dir;
}
