import { borrowDatabase, databaseOptionsOf } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test } from 'vitest';
import { accounts, builtOnce, openDatabase, untilAborted } from '../src/index.ts';

/** With a pool of one connection. */
async function open() {
  const database = await openDatabase(databaseOptionsOf(await borrowDatabase()));
  onTestFinished(database.close);
  return database;
}

const addAccount = builtOnce((db) =>
  db
    .insert(accounts)
    .values({ name: sql.placeholder('name'), createdAt: new Date(0) })
    .prepare('add_account'),
);
const namesIn = async (db) => (await db.select().from(accounts).orderBy(accounts.id)).map(({ name }) => name);

test("a full pool is reachable, and an abort drops that caller's waiting work and nobody else's", async () => {
  const { db, isReachable } = await open();
  const leaving = new AbortController();
  const [leaver, stayer] = [untilAborted(db, leaving.signal), untilAborted(db, new AbortController().signal)];
  const { staying } = await db.transaction(async () => {
    const dropped = Promise.allSettled([
      addAccount(leaver).execute({ name: 'queued' }),
      leaver.transaction((tx) => addAccount(tx).execute({ name: 'queued transaction' })),
    ]);
    const staying = addAccount(stayer).execute({ name: 'stayed' });
    expect(await isReachable()).toBe(true);
    leaving.abort();
    expect(await dropped).toMatchObject([{ status: 'rejected' }, { status: 'rejected' }]);
    return { staying };
  });
  await staying;
  await expect(addAccount(leaver).execute({ name: 'late' })).rejects.toThrow();
  expect(await namesIn(stayer)).toEqual(['default', 'stayed']);
});

test('a transaction whose caller leaves is rolled back', async () => {
  const { db } = await open();
  const leaving = new AbortController();
  const work = untilAborted(db, leaving.signal).transaction(async (tx) => {
    await addAccount(tx).execute({ name: 'first' });
    leaving.abort();
    await addAccount(tx).execute({ name: 'second' });
  });
  await expect(work).rejects.toThrow();
  expect(await namesIn(db)).toEqual(['default']);
});
