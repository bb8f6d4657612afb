// A process for the tests to kill. It commits pairs of rows, and prints the number of each pair once committed.
import { count } from 'drizzle-orm';
import { openDatabase } from '../src/open.ts';
import { notes } from './notes.ts';

const [dataDir, migrationsDir] = process.argv.slice(2);
const { db } = await openDatabase({ url: undefined, dataDir, migrationsDir, poolSize: 1 });
const [{ stored }] = await db.select({ stored: count() }).from(notes);
for (let pair = stored / 2 + 1; ; pair++) {
  await db.transaction(async (tx) => {
    await tx.insert(notes).values({ id: pair, body: 'first' });
    await tx.insert(notes).values({ id: -pair, body: 'second' });
  });
  console.log(String(pair));
}
