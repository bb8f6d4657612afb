import 'fake-indexeddb/auto';
import { MINUTE } from '@freshet/base/clock';
import { rss, startFreshet, startPublisher } from '@freshet/testkit';
import { IDBFactory } from 'fake-indexeddb';
import { SignJWT } from 'jose';
import { beforeEach, expect, test, vi } from 'vitest';
import { createFreshet, createItemStore } from '../src/index.ts';
import { listenTo, titles } from './setting.ts';

beforeEach(() => void vi.stubGlobal('indexedDB', new IDBFactory()));

const ENV = {
  FRESHET_ADMIN_TOKEN: 'an-admin-token-for-this-test',
  FRESHET_JWT_SECRET: 'a-secret-that-signs-tokens-in-this-test',
  FRESHET_JWT_AUDIENCE: 'reader',
};

/** A server on which ann and bob each follow a feed with one item, named after them. */
async function startWithAccounts() {
  const [server, publisher] = await Promise.all([startFreshet(ENV), startPublisher()]);
  const connect = (options) => createFreshet({ baseUrl: server.url, ...options });
  const adminAs = (account) => connect({ token: ENV.FRESHET_ADMIN_TOKEN, account });
  for (const name of ['ann', 'bob']) {
    await adminAs(name).collector.addFeedLink({ url: publisher.serve(`/${name}`, rss([{ title: name, guid: name }])) });
  }
  const signIn = (sub) =>
    new SignJWT({ sub, aud: 'reader', exp: Math.floor((server.clock.now() + 5 * MINUTE) / 1000) })
      .setProtectedHeader({ alg: 'HS256' })
      .sign(new TextEncoder().encode(ENV.FRESHET_JWT_SECRET));
  return { server, connect, adminAs, signIn };
}

test("stores of one name keep each account's items apart, however it signs in", async () => {
  const { server, connect, adminAs, signIn } = await startWithAccounts();
  const keyOf = async (name) => (await adminAs(name).accounts.createApiKey({})).key;
  const clients = [
    adminAs('ann'),
    connect({ token: await signIn('bob') }),
    connect({ token: await keyOf('ann') }),
    connect({ token: await keyOf('bob') }),
    adminAs(undefined),
  ];
  for (const client of clients) await createItemStore(client).refresh();
  clients.push(connect({ token: () => signIn('ann') }), connect({ token: () => signIn('cy') }));

  await server.stop();
  const stores = clients.map((client) => createItemStore(client));
  await Promise.all(stores.map((store) => store.refresh()));
  const cached = stores.map((store) => titles(store.getSnapshot().items).join());
  expect(cached).toEqual(['ann', 'bob', 'ann', 'bob', '', 'ann', '']);
});

test('a store moves with its token function to another account', async () => {
  const { connect, adminAs, signIn } = await startWithAccounts();
  let user = 'ann';
  const shown = listenTo(createItemStore(connect({ token: () => signIn(user) })));
  await expect.poll(shown.titles).toEqual(['ann']);

  user = 'bob';
  await adminAs('ann').feeds.updateItems({ itemIds: [shown.snapshot.items[0].id], read: true });
  await expect.poll(shown.titles).toEqual(['bob']);
});

test('a watch outlives its JWT by asking for a new one', async () => {
  const { server, connect, adminAs, signIn } = await startWithAccounts();
  let jwt = await signIn('ann');
  const renewals = [];
  async function token({ refused }) {
    if (refused) jwt = await signIn('ann');
    if (refused) renewals.push(jwt);
    return jwt;
  }
  const shown = listenTo(createItemStore(connect({ token })));
  await expect.poll(shown.titles).toEqual(['ann']);

  server.clock.advance(10 * MINUTE);
  await expect.poll(() => renewals).toHaveLength(1);
  await adminAs('ann').feeds.updateItems({ itemIds: [shown.snapshot.items[0].id], saved: true });
  await expect.poll(() => shown.snapshot).toMatchObject({ status: 'live', items: [{ saved: true }] });
});
