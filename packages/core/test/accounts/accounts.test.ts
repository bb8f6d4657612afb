import { Code } from '@connectrpc/connect';
import { apiKeys, feedLinks, items } from '@freshet/db';
import { Role } from '@freshet/proto';
import { clientsOf, freePort, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';

const ADMIN = 'admin-secret';

async function start(env = {}, options = undefined) {
  const freshet = await startFreshet({ FRESHET_ADMIN_TOKEN: ADMIN, ...env }, options);
  return {
    freshet,
    inAccount: (name) => clientsOf(freshet.url, ADMIN, name).accounts,
    withKey: (key) => clientsOf(freshet.url, key).accounts,
  };
}

const refusal = (code, text = '') => ({ code, rawMessage: expect.stringContaining(text) });

test('a key acts as its account on both ports, is shown once, and is stored only as a hash', async () => {
  const { freshet, inAccount, withKey } = await start();
  const phone = await inAccount('ann').createApiKey({ label: 'phone' });
  const widget = await inAccount('ann').createApiKey({ label: 'widget', readOnly: true });
  expect(await withKey(phone.key).getCaller({})).toMatchObject({ account: 'ann', role: Role.MEMBER });
  expect(await clientsOf(freshet.collectorUrl, widget.key).accounts.getCaller({})).toMatchObject({
    account: 'ann',
    role: Role.READER,
  });
  expect((await withKey(phone.key).listApiKeys({})).apiKeys).toEqual([phone.apiKey, widget.apiKey]);
  expect(JSON.stringify(await freshet.db.select().from(apiKeys))).not.toContain(phone.key.slice(3));
});

test('a revoked key stops at once, and a malformed or unknown one is told which it is', async () => {
  const { inAccount, withKey } = await start();
  const { key, apiKey } = await inAccount('ann').createApiKey({});
  await withKey(key).revokeApiKey({ apiKeyId: apiKey.id });
  await expect(withKey(key).getCaller({})).rejects.toMatchObject(refusal(Code.Unauthenticated, 'revoked'));
  await expect(withKey(key.slice(0, -1)).getCaller({})).rejects.toMatchObject(
    refusal(Code.Unauthenticated, 'malformed'),
  );
});

test("another account's key is as one that does not exist", async () => {
  const { inAccount, withKey } = await start();
  const { key, apiKey } = await inAccount('ann').createApiKey({});
  expect((await inAccount('bob').listApiKeys({})).apiKeys).toEqual([]);
  for (const apiKeyId of [apiKey.id, '999', 'x', '']) {
    await expect(inAccount('bob').revokeApiKey({ apiKeyId })).rejects.toMatchObject(refusal(Code.NotFound));
  }
  // An admin who forgot to name the account must not conclude that the key is gone.
  await expect(inAccount('default').revokeApiKey({ apiKeyId: apiKey.id })).rejects.toThrow('of this account');
  expect(await withKey(key).getCaller({})).toMatchObject({ account: 'ann' });
});

test('a key cannot make keys, and a label is bounded', async () => {
  const { freshet, withKey } = await start();
  const { key } = await freshet.accounts.createApiKey({});
  await expect(withKey(key).createApiKey({})).rejects.toMatchObject(refusal(Code.PermissionDenied, 'cannot make'));
  for (const label of ['x'.repeat(201), 'a\0b']) {
    await expect(freshet.accounts.createApiKey({ label })).rejects.toMatchObject(
      refusal(Code.InvalidArgument, 'label'),
    );
  }
});

test('an account gets 100 keys however many it asks for at once, and they come in pages', async () => {
  const ann = (await start()).inAccount('ann');
  const made = await Promise.allSettled(Array.from({ length: 105 }, () => ann.createApiKey({})));
  expect(made.flatMap(({ reason }) => reason ?? [])).toMatchObject(Array(5).fill({ code: Code.ResourceExhausted }));
  const first = await ann.listApiKeys({});
  const second = await ann.listApiKeys({ pageToken: first.nextPageToken });
  expect(new Set([...first.apiKeys, ...second.apiKeys].map(({ id }) => id)).size).toBe(100);
  expect(second.nextPageToken).toBe('');
  await expect(ann.listAccounts({ pageToken: first.nextPageToken })).rejects.toMatchObject({
    code: Code.InvalidArgument,
  });
});

test('deleting an account ends its keys; default and unknown names are refused', async () => {
  const { freshet, inAccount, withKey } = await start();
  const { key } = await inAccount('ann').createApiKey({});
  await withKey(key).getCaller({});
  const remove = (account) => freshet.accounts.deleteAccount({ account });
  await remove('ann');
  await expect(withKey(key).getCaller({})).rejects.toMatchObject({ code: Code.Unauthenticated });
  await expect(remove('ann')).rejects.toMatchObject(refusal(Code.NotFound, '"ann"'));
  await expect(remove('default')).rejects.toMatchObject(refusal(Code.FailedPrecondition));
  await expect(remove('')).rejects.toMatchObject(refusal(Code.InvalidArgument));
  expect((await freshet.accounts.listAccounts({})).accounts).toMatchObject([{ name: 'default' }]);
  expect((await inAccount('ann').listApiKeys({})).apiKeys).toEqual([]);
});

test('the feeds port serves accounts while the collector is down', async () => {
  const env = { FRESHET_COLLECTOR_URL: `http://127.0.0.1:${await freePort()}` };
  const { inAccount, withKey } = await start(env, { services: ['feeds'] });
  const { key } = await inAccount('ann').createApiKey({});
  expect(await withKey(key).getCaller({})).toMatchObject({ account: 'ann' });
});

test('accounts are listed with their links, and deleting one takes only the links that were its alone', async () => {
  const { freshet } = await start();
  const site = await startPublisher();
  const [shared, own] = ['shared', 'own'].map((title) => site.serve(`/${title}`, rss([{ title, guid: title }])));
  const [ann, bob] = ['ann', 'bob'].map((name) => clientsOf(freshet.url, ADMIN, name));
  for (const url of [shared, own]) await ann.collector.addFeedLink({ url });
  await bob.collector.addFeedLink({ url: shared });

  const first = await freshet.accounts.listAccounts({ pageSize: 2 });
  const second = await freshet.accounts.listAccounts({ pageToken: first.nextPageToken });
  expect([...first.accounts, ...second.accounts]).toMatchObject([
    { name: 'default', feedLinkCount: 0 },
    { name: 'ann', feedLinkCount: 2 },
    { name: 'bob', feedLinkCount: 1 },
  ]);

  await freshet.accounts.deleteAccount({ account: 'ann' });
  expect(await freshet.db.select().from(feedLinks)).toMatchObject([{ url: shared }]);
  expect(await freshet.db.select().from(items)).toMatchObject([{ title: 'shared' }]);
  expect((await bob.feeds.fetchFeeds({})).items).toMatchObject([{ title: 'shared' }]);
  expect((await ann.feeds.fetchFeeds({})).items).toEqual([]);
});
