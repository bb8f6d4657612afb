import { resolve } from 'node:path';
import { sql } from 'drizzle-orm';
import { integer, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import { afterAll, expect, test } from 'vitest';
import { testDatabaseEnv } from '../../testkit/src/database.ts';
import { instant, int8 } from '../src/column-types.ts';
import { arrayOf, copyRows, feedLinks, ifRoomToCopy, openDatabase } from '../src/index.ts';

const { env, remove } = await testDatabaseEnv();
const { db, close } = await openDatabase({
  url: env.DATABASE_URL,
  dataDir: env.FRESHET_DATA_DIR,
  poolSize: 2,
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

const copied = pgTable('copied', {
  id: int8('id').primaryKey(),
  count: integer('count'),
  time: instant('time'),
  words: text('words'),
  list: text('list').array(),
  facts: jsonb('facts'),
});

test.runIf(env.DATABASE_URL)(
  'COPY carries every kind of value, and a refused one leaves nothing behind and the connection usable',
  async () => {
    await db.execute(sql`
    create table copied (id bigint primary key, count integer, time timestamptz(3), words text, list text[], facts jsonb)`);
    const rows = [
      { id: -1, count: -7, time: new Date('1900-01-01T00:00:00.001Z'), words: '', list: [], facts: [] },
      { id: 1, count: null, time: null, words: null, list: null, facts: null },
      {
        id: 2,
        count: 0,
        time: new Date(0),
        words: '川😀\\.\n\t'.repeat(100_000),
        list: ['', 'NULL', '"é,'],
        facts: { a: '"川' },
      },
      {
        id: 2 ** 52,
        count: 2 ** 31 - 1,
        time: new Date('9999-12-31T23:59:59.999Z'),
        words: '\\N',
        list: ['a'],
        facts: {},
      },
    ];
    const copy = (batch: typeof rows) => db.transaction((tx) => copyRows(tx, copied, batch));

    await expect(copy([...rows, ...rows])).rejects.toMatchObject({ code: '23505' });
    await expect(copy(rows.map((row) => ({ ...row, words: '\0' })))).rejects.toMatchObject({ code: '22021' });
    await copy(rows);
    expect(await db.select().from(copied).orderBy(copied.id)).toEqual(rows);

    await db.execute(sql`drop table copied`);
    await expect(copy(rows)).rejects.toMatchObject({ code: '42P01' });
    expect(await db.execute(sql`select 1 as one`)).toMatchObject([{ one: 1 }]);
  },
);

test('one connection is always kept from copying, so that other queries can wait their turn', async () => {
  const copies = await db.transaction((tx) =>
    ifRoomToCopy(tx, async () => [await ifRoomToCopy(tx, async () => 'second')]),
  );
  expect(copies).toEqual(env.DATABASE_URL ? [undefined] : undefined);
});
