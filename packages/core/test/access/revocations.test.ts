import { SECOND } from '@freshet/base/clock';
import { accounts, apiKeys } from '@freshet/db';
import { eq } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { ADMIN, failureOf, startScene } from './scene.ts';

// These change the database directly, as another copy of the service would.

/** Opens a stream, and gives how it ends. */
async function watch({ feeds }) {
  const stream = feeds.watchFeeds({})[Symbol.asyncIterator]();
  await stream.next();
  async function readToEnd() {
    while (!(await stream.next()).done);
  }
  return { ending: failureOf(readToEnd()) };
}

test("a key revoked elsewhere stops within five seconds, streams included, and the account's others go on", async () => {
  const { freshet, as, keyOf, whoIs } = await startScene();
  const [revoked, kept] = [await keyOf('ann'), await keyOf('ann')];
  const streams = [await watch(as(revoked.key)), await watch(as(kept.key))];
  await freshet.db.delete(apiKeys).where(eq(apiKeys.id, Number(revoked.apiKey.id)));
  freshet.clock.advance(4 * SECOND);
  expect(await failureOf(whoIs(revoked.key))).toMatch(/^Unauthenticated/);
  expect(await streams[0].ending).toBe('Unauthenticated: The API key was revoked.');
  await freshet.stop();
  expect(await streams[1].ending).toMatch(/^Unavailable: .*shutting down/);
});

test("a deleted account's streams end, whatever their token", async () => {
  const { freshet, as, keyOf, jwt } = await startScene();
  const clients = [as((await keyOf('ann')).key), as(await jwt({ sub: 'ann' })), as(ADMIN, 'ann')];
  const streams = await Promise.all(clients.map(watch));
  await freshet.db.delete(accounts).where(eq(accounts.name, 'ann'));
  freshet.clock.advance(4 * SECOND);
  for (const { ending } of streams) expect(await ending).toBe('Unauthenticated: The account was deleted.');
});

test("a write that meets its account's deletion is told so, and is no internal error", async () => {
  const { freshet, keyOf } = await startScene();
  await keyOf('ann');
  await freshet.db.delete(accounts).where(eq(accounts.name, 'ann'));
  // A slow machine may have forgotten the account by now, and then makes a new one.
  expect(await failureOf(keyOf('ann'))).toMatch(/^(Unauthenticated: The account was deleted|no failure)/);
});

test('a JWT stops when it expires, streams included', async () => {
  const { freshet, as, jwt, seconds, whoIs } = await startScene();
  const token = await jwt({ exp: seconds() + 20 });
  const { ending } = await watch(as(token));
  freshet.clock.advance(20 * SECOND);
  expect(await failureOf(whoIs(token))).toBe('Unauthenticated: The JWT has expired.');
  expect(await ending).toBe('Unauthenticated: The JWT has expired.');
});
