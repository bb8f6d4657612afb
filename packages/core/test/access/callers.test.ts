import { once } from 'node:events';
import http from 'node:http';
import { MethodOptions_IdempotencyLevel as Idempotency } from '@bufbuild/protobuf/wkt';
import * as proto from '@freshet/proto';
import { CollectorService, Role } from '@freshet/proto';
import { clientsOf, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { createAccess } from '../../src/access/index.ts';
import { ADMIN, failureOf, READ, startScene } from './scene.ts';

const READERS = [
  'FetchFeeds',
  'WatchFeeds',
  'FetchArticleContent',
  'BatchPrefetchImages',
  'ListFeedLinks',
  'ListChannels',
  'ListLabels',
  'GetCaller',
];
/** A new RPC is taken to need a member until it is listed. */
const SERVICES = Object.values(proto).filter((value) => value.kind === 'service');
const ADMINS = ['ListAccounts', 'DeleteAccount'];

/** Sends the header's bytes as they are. */
async function askWithHeader(url, value) {
  const headers = { authorization: `Bearer ${ADMIN}`, 'freshet-account': value };
  const request = http.get(`${url}/freshet.v1.AccountsService/GetCaller?encoding=json&message={}`, { headers });
  const [response] = await once(request, 'response');
  return JSON.parse(Buffer.concat(await response.toArray()));
}

test('every RPC in the protos refuses the callers who may not call it, and no others', async () => {
  const { freshet, as, keyOf, jwt } = await startScene();
  const callers = [
    [READ, (name) => READERS.includes(name)],
    [(await keyOf('ann', { readOnly: true })).key, (name) => READERS.includes(name)],
    [(await keyOf('ann')).key, (name) => !ADMINS.includes(name) && name !== 'CreateApiKey'],
    [await jwt(), (name) => !ADMINS.includes(name)],
  ];
  for (const [token, isAllowed] of callers) {
    const client = Object.assign({}, ...Object.values(as(token)));
    for (const service of SERVICES) {
      for (const { name, localName, methodKind } of service.methods) {
        const call = client[localName]({});
        const failure = await failureOf(methodKind === 'unary' ? call : call[Symbol.asyncIterator]().next());
        expect(/^(PermissionDenied|Unauthenticated)/.test(failure), `${name}: ${failure}`).toBe(!isAllowed(name));
      }
    }
  }
  expect(JSON.stringify(freshet.logs)).not.toMatch(/fk_|eyJ/);
});

test('the admin and read tokens act as default, and so do the ones that they replace', async () => {
  const { whoIs } = await startScene({
    FRESHET_PREVIOUS_ADMIN_TOKEN: 'old-admin',
    FRESHET_PREVIOUS_READ_TOKEN: 'old-read',
  });
  for (const token of [ADMIN, 'old-admin'])
    expect(await whoIs(token)).toMatchObject({ account: 'default', role: Role.ADMIN });
  for (const token of [READ, 'old-read'])
    expect(await whoIs(token)).toMatchObject({ account: 'default', role: Role.READER });
});

test('the header names any account, which is made once by its first write', async () => {
  const { freshet, as, whoIs, accountNames } = await startScene();
  const names = ['auth0|123', 'Ann', 'ann', '山田 太郎', '100%', '🐟'.repeat(255)];
  for (const account of names) {
    await Promise.all([1, 2].map(() => as(ADMIN, account).feeds.markRead({})));
    const callers = await Promise.all([whoIs(ADMIN, account), whoIs(ADMIN, account)]);
    expect(callers).toMatchObject([{ account, role: Role.ADMIN }, { account }]);
  }
  expect(await askWithHeader(freshet.url, 'auth0|123')).toMatchObject({ account: 'auth0|123' });
  const rawUtf8 = Buffer.from('山田 太郎').toString('latin1');
  expect(await askWithHeader(freshet.url, rawUtf8)).toMatchObject({ account: '山田 太郎' });
  expect(await accountNames()).toEqual(['default', ...names]);
});

test('a read makes no account, and answers as for one that is empty', async () => {
  const { as, accountNames } = await startScene();
  const publisher = await startPublisher();
  publisher.serve('/feed', { body: '<rss version="2.0"><channel><title>News</title></channel></rss>' });
  const url = `${publisher.origin}/feed`;
  await as(ADMIN).collector.addFeedLink({ url });
  await as(ADMIN, 'empty').feeds.markRead({});
  const reads = SERVICES.flatMap(({ methods }) => methods).filter(
    ({ idempotency, methodKind }) => idempotency === Idempotency.NO_SIDE_EFFECTS && methodKind === 'unary',
  );
  for (const { name, localName } of reads) {
    const outcome = (account) => failureOf(Object.assign({}, ...Object.values(as(ADMIN, account)))[localName]({ url }));
    expect(await outcome('tpyo'), name).toBe(await outcome('empty'));
  }
  expect(await accountNames()).toEqual(['default', 'empty']);
  const { accounts, collector } = as(ADMIN, 'tpyo');
  expect(await accounts.getCaller({})).toMatchObject({ account: 'tpyo' });
  expect(await collector.listFeedLinks({})).toMatchObject({ feedLinks: [] });
  await collector.addFeedLink({ url });
  expect(await collector.listFeedLinks({})).toMatchObject({ feedLinks: [{ url }] });
});

test('a stream makes no account, but follows one that is made later, until it is deleted', async () => {
  const { freshet, as, accountNames } = await startScene();
  const body = '<rss version="2.0"><channel><item><title>First</title></item></channel></rss>';
  const url = (await startPublisher()).serve('/feed', { body });
  const { feeds, collector } = as(ADMIN, 'ann');
  const stream = feeds.watchFeeds({})[Symbol.asyncIterator]();
  await stream.next();
  expect(await accountNames()).toEqual(['default']);

  async function nextItems() {
    const { items } = (await stream.next()).value;
    return items.length > 0 ? items : nextItems();
  }
  await collector.addFeedLink({ url });
  expect(await nextItems()).toMatchObject([{ title: 'First' }]);
  await freshet.accounts.deleteAccount({ account: 'ann' });
  freshet.clock.advance(4000);
  expect(await failureOf(nextItems())).toBe('Unauthenticated: The account was deleted.');
});

test('a malformed account name is refused, and makes nothing', async () => {
  const { freshet, accountNames } = await startScene();
  for (const value of ['', '%20ann', 'a%00b', 'a%0Ab', '100%', '\xe9', '%ED%A0%80', 'a'.repeat(256), ['ann', 'bob']]) {
    expect(await askWithHeader(freshet.url, value), String(value)).toMatchObject({
      code: 'invalid_argument',
      message: expect.stringContaining('Freshet-Account must be'),
    });
  }
  expect(await accountNames()).toEqual(['default']);
});

test('the header needs admin rights on both ports, even to name the account that the caller has', async () => {
  const { freshet, keyOf, jwt, accountNames } = await startScene();
  const { key } = await keyOf('ann');
  for (const url of [freshet.url, freshet.collectorUrl]) {
    const list = (token, account) => failureOf(clientsOf(url, token, account).collector.listFeedLinks({}));
    for (const token of [READ, key, await jwt({ sub: 'ann' })]) {
      for (const account of ['ann', 'bob'])
        expect(await list(token, account)).toMatch(/^PermissionDenied.*Freshet-Account/);
    }
    expect(await list(undefined, 'bob')).toMatch(/^Unauthenticated/);
  }
  expect(await accountNames()).toEqual(['default', 'ann']);
});

test('with no tokens set the header works, but a key or a JWT is not taken for the admin', async () => {
  const { url, accounts } = await startFreshet();
  expect(await clientsOf(url, undefined, 'ann').accounts.getCaller({})).toMatchObject({ account: 'ann' });
  expect(await failureOf(accounts.createApiKey({}))).toMatch(/^FailedPrecondition.*FRESHET_ADMIN_TOKEN/);
  for (const token of [`fk_${'0'.repeat(64)}`, 'eyJhbGciOiJIUzI1NiJ9.e30.c2ln']) {
    expect(await failureOf(clientsOf(url, token).feeds.fetchFeeds({}))).toMatch(/^Unauthenticated.*ADMIN_TOKEN/);
  }
});

test('metrics are for the two server tokens alone', async () => {
  const { freshet, keyOf, jwt } = await startScene();
  const statuses = [];
  for (const token of [ADMIN, READ, (await keyOf('default')).key, await jwt()]) {
    statuses.push((await fetch(`${freshet.url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).status);
  }
  expect(statuses).toEqual([200, 200, 403, 403]);
});

test('the collector learns the real caller of a forwarded call and of a refresh, and only from the admin token', async () => {
  const collector = await startPublisher();
  const { collectFeeds, listChannels } = CollectorService.method;
  for (const { name } of [collectFeeds, listChannels]) {
    collector.serve(`/freshet.v1.CollectorService/${name}`, { headers: { 'content-type': 'application/proto' } });
  }
  const { freshet, as, keyOf } = await startScene({ FRESHET_COLLECTOR_URL: collector.origin }, { services: ['feeds'] });
  const access = createAccess({ ...freshet, settings: { adminToken: ADMIN, corsOrigins: [] } });
  const callerSeen = (headers = collector.requests.at(-1).headers) => access.signIn({ headers, rawHeaders: [] });
  const [reader, member] = [(await keyOf('é', { readOnly: true })).key, (await keyOf('é')).key];

  await as(ADMIN, 'é').collector.listChannels({});
  const { accountId } = await callerSeen();
  expect(accountId).not.toBe(1);
  await as(ADMIN).collector.listChannels({}, { headers: { 'x-request-id': 'same-id' } });
  expect(collector.requests.at(-1).headers['x-request-id']).toBe('same-id');
  await as(reader).collector.listChannels({});
  expect(await callerSeen()).toMatchObject({ role: 'reader', accountId, isBounded: true });
  await as(reader).feeds.fetchFeeds({ refresh: true });
  expect(await callerSeen()).toMatchObject({ role: 'member', accountId, isBounded: true });

  const claim = (token) => ({ authorization: `Bearer ${token}`, 'freshet-refresh-for': 'admin 1 unbounded' });
  expect(await callerSeen(claim(member))).toMatchObject({ role: 'member', accountId, isBounded: true });
  expect(await callerSeen(claim(reader))).toMatchObject({ role: 'reader', accountId, isBounded: true });
});

test('a forwarded call with a deadline of 30 days is served', async () => {
  const { collector } = await startFreshet();
  const headers = { 'connect-timeout-ms': '2592000000' };
  expect(await collector.listChannels({}, { headers })).toMatchObject({ channels: [] });
});
