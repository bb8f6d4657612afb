import { resolve } from 'node:path';
import { sql } from 'drizzle-orm';
import { afterAll, expect, test } from 'vitest';
import { testDatabaseEnv } from '../../testkit/src/database.ts';
import { arrayOf, feedLinks, openDatabase } from '../src/index.ts';

const { env, remove } = await testDatabaseEnv();
const { db, close } = await openDatabase({
  url: env.DATABASE_URL,
  dataDir: env.FRESHET_DATA_DIR,
  poolSize: 1,
  migrationsDir: resolve(import.meta.dirname, '../../../migrations'),
});
afterAll(() => close().then(remove));

test('an array parameter carries any text unchanged', async () => {
  const values = ['a"b', 'c\\d', 'e,f', '{g}', 'NULL', '', ' 川 '];
  const [row] = await db.execute(sql`select to_json(${arrayOf(values, 'text')}) as echoed`);
  expect(row.echoed).toEqual(values);
});

test('an array parameter is a constant to the planner, so a filter does not parse it for each row', async () => {
  const plan = await db.execute(sql`explain select from ${feedLinks} where host = any(${arrayOf(['a', 'b'], 'text')})`);
  expect(JSON.stringify(plan)).toContain(`ANY ('{a,b}'::text[])`);
});
