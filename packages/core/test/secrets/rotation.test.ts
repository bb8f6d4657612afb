import { DAY } from '@freshet/base/clock';
import { readSettings } from '@freshet/base/settings';
import { dataKeys, feedLinks, hubLeases, openDatabase, sealedColumns, webhooks } from '@freshet/db';
import { ErrorReason } from '@freshet/proto';
import { databaseOptionsOf, rss, startFreshet } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { HUB_CALLBACK_ROUTE } from '../../src/links/index.ts';
import { resealSecrets } from '../../src/secrets/data-keys.ts';
import { Keyring, replaceDataKey } from '../../src/secrets/index.ts';
import { BASIC, NEW_KEY, OLD_KEY, startWithSecrets } from './scene.ts';

async function storedSecrets({ db }, wanted = sealedColumns) {
  const columns = wanted.map(
    (column) => sql`select ${column} as value from ${column.table} where ${column} is not null`,
  );
  return (await db.execute(sql`${sql.join(columns, sql` union all `)} order by 1`)).map((row) => row.value);
}

const withKeys = (freshet, ...keys) => startFreshet({ ...freshet.env, FRESHET_SECRET_KEYS: keys.join() });

test('stored secrets are encrypted at the first start with a key, and outlive its rotation', async () => {
  const { freshet, site, id, privateUrl } = await startWithSecrets();
  const imagePath = async (copy) => new URL((await copy.items())[0].ogImageProxyUrl).pathname;
  const [plain, signedPath] = [await storedSecrets(freshet), await imagePath(freshet)];
  await freshet.stop();

  for (const keys of [[OLD_KEY], [OLD_KEY, NEW_KEY], [NEW_KEY, OLD_KEY], [NEW_KEY]]) {
    const copy = await withKeys(freshet, ...keys);
    const first = new Keyring([keys[0]]);
    const stored = await storedSecrets(copy);
    expect(stored.filter((value) => !value.startsWith(first.currentLabel))).toEqual([]);
    expect(stored.map((value) => first.open(value)).sort()).toEqual([...plain].sort());

    site.requests.length = 0;
    await copy.collect(id);
    expect(site.hits('/private')[0].headers).toMatchObject({
      authorization: `Basic ${BASIC}`,
      'x-key': 'added-header',
    });
    expect(await imagePath(copy)).toBe(signedPath);
    // The same credentials again are no change, though they encrypt differently.
    await copy.add(privateUrl, { requestHeaders: { 'x-key': 'added-header' } });
    expect(await storedSecrets(copy)).toEqual(stored);
    await copy.stop();
    expect(JSON.stringify(copy.logs)).not.toMatch(new RegExp(keys.join('|')));
  }
});

test('a missing key stops the start, with a message that names no key, and changes nothing', async () => {
  const { freshet } = await startWithSecrets({ FRESHET_SECRET_KEYS: OLD_KEY });
  const stored = await storedSecrets(freshet);
  await freshet.stop();
  await expect(withKeys(freshet)).rejects.toThrow(
    /^FRESHET_SECRET_KEYS is not set, but .*2 in feed_links.authorization/,
  );
  const { message } = await withKeys(freshet, NEW_KEY).catch((error) => error);
  expect(message).toMatch(/^FRESHET_SECRET_KEYS lacks a key/);
  expect(message).not.toMatch(/a1a1|b2b2/);
  expect(await storedSecrets(await withKeys(freshet, OLD_KEY))).toEqual(stored);
});

test('copies that start together lose no secret, nor one that is changed meanwhile', async () => {
  const { db } = await startFreshet({ FRESHET_SECRET_KEYS: OLD_KEY });
  await db.execute(sql`insert into feed_links (url, first_url, host, "authorization", created_at)
    select i, i, 'host', 'old ' || i, now() from generate_series(1, 1200) i`);
  const keyring = new Keyring([NEW_KEY, OLD_KEY]);
  const change = db.execute(
    sql`update feed_links set "authorization" = ${keyring.seal('changed')} where url like '%7'`,
  );
  await Promise.all([resealSecrets(db, keyring), resealSecrets(db, keyring), change, resealSecrets(db, keyring)]);

  const links = await db.select().from(feedLinks);
  expect(links.filter((link) => !link.authorization.startsWith(keyring.currentLabel))).toEqual([]);
  expect(links.map((link) => keyring.open(link.authorization))).toEqual(
    links.map(({ url }) => (url.endsWith('7') ? 'changed' : `old ${url}`)),
  );
});

test('a malformed key is refused without being repeated', () => {
  expect(() => readSettings({ FRESHET_SECRET_KEYS: `${OLD_KEY},tooshort` })).toThrow(
    /^FRESHET_SECRET_KEYS must be a comma-separated list, each entry 64 hex digits, such as `openssl rand -hex 32` prints\.$/,
  );
});

const [OLD_TOKEN, NEW_TOKEN] = ['the-old-token', 'the-new-token'];

/** A WebSub secret that cannot be read is replaced when its lease is renewed. */
const LASTING = sealedColumns.filter((column) => column !== hubLeases.secret);

const withTokens = (freshet, admin: string, previous = '') =>
  startFreshet({ ...freshet.env, FRESHET_ADMIN_TOKEN: admin, FRESHET_PREVIOUS_ADMIN_TOKEN: previous });

/** Whether a copy that starts with these tokens can read the credentials and headers of every link. */
async function opensLinks(freshet, admin: string, previous = '') {
  const { db, keyring, stop } = await withTokens(freshet, admin, previous);
  const links = await db.select().from(feedLinks).finally(stop);
  return links.every((link) => keyring.canOpen(link.authorization, link.requestHeaders));
}

test('an admin token encrypts what was plain, and in its rotation no copy is locked out', async () => {
  const { freshet, plain } = await startWithSecrets();
  await freshet.stop();
  const first = await withTokens(freshet, OLD_TOKEN);
  const stored = await storedSecrets(first, LASTING);
  const everything = JSON.stringify([await storedSecrets(first), await first.db.select().from(dataKeys)]);
  expect([...plain, OLD_TOKEN].filter((secret) => everything.includes(secret))).toEqual([]);
  await first.stop();

  // Copies that have not been given the new token yet may restart at any time.
  for (const tokens of [[NEW_TOKEN, OLD_TOKEN], [OLD_TOKEN], [NEW_TOKEN]]) {
    expect(await opensLinks(freshet, ...tokens)).toBe(true);
  }
  expect(await opensLinks(freshet, OLD_TOKEN)).toBe(false);
  expect(await storedSecrets(await withTokens(freshet, NEW_TOKEN))).toEqual(expect.arrayContaining(stored));
});

test('FRESHET_SECRET_KEYS takes over from the admin token', async () => {
  const { freshet } = await startWithSecrets({ FRESHET_ADMIN_TOKEN: OLD_TOKEN });
  await freshet.stop();
  const keyed = await withKeys(freshet, NEW_KEY);
  await keyed.stop();
  expect(await opensLinks(keyed, NEW_TOKEN)).toBe(true);
});

test('once a leaked token is replaced, neither it nor the key that it opened reads anything', async () => {
  const { freshet } = await startWithSecrets({ FRESHET_ADMIN_TOKEN: OLD_TOKEN });
  await freshet.stop();
  const { db, close } = await openDatabase(databaseOptionsOf(freshet.env));
  const settings = { secretKeys: [], adminToken: NEW_TOKEN };
  await expect(replaceDataKey({ db, settings })).rejects.toThrow('Neither FRESHET_ADMIN_TOKEN nor');
  await replaceDataKey({ db, settings: { ...settings, previousAdminToken: OLD_TOKEN } });
  expect((await storedSecrets({ db })).filter((secret) => freshet.keyring.canOpen(secret))).toEqual([]);
  await close();
  expect([await opensLinks(freshet, OLD_TOKEN), await opensLinks(freshet, NEW_TOKEN)]).toEqual([false, true]);
});

test('without its token Freshet starts, keeps what it cannot read, and reads it once the token is found', async () => {
  const { freshet } = await startWithSecrets({ FRESHET_ADMIN_TOKEN: OLD_TOKEN });
  const imagePath = async (copy) => new URL((await copy.items())[0].ogImageProxyUrl).pathname;
  const statusOf = async (copy, path: string) => (await fetch(copy.url + path)).status;
  const [stored, oldPath] = [await storedSecrets(freshet, LASTING), await imagePath(freshet)];
  await freshet.stop();

  const lost = await withTokens(freshet, NEW_TOKEN);
  expect(JSON.stringify(lost.logs)).toMatch(/2 in feed_links.authorization.*FRESHET_PREVIOUS_ADMIN_TOKEN/);
  expect(await storedSecrets(lost)).toEqual(expect.arrayContaining(stored));
  const newPath = await imagePath(lost);
  expect(await statusOf(lost, oldPath)).toBe(403);
  await lost.stop();

  expect(await opensLinks(freshet, NEW_TOKEN, OLD_TOKEN)).toBe(true);
  const found = await withTokens(freshet, NEW_TOKEN);
  for (const path of [oldPath, newPath]) expect(await statusOf(found, path)).not.toBe(403);
});

test('without the token, only what needs a secret fails, saying why, until it is given again', async () => {
  const { freshet, site, id, privateUrl } = await startWithSecrets({ FRESHET_ADMIN_TOKEN: OLD_TOKEN });
  await freshet.stop();
  const lost = await withTokens(freshet, NEW_TOKEN);
  const why = expect.stringContaining('FRESHET_PREVIOUS_ADMIN_TOKEN');
  site.requests.length = 0;
  expect(await lost.collect(id)).toMatchObject({ reason: ErrorReason.NOT_CONFIGURED, error: why });
  expect(site.hits('/private')).toEqual([]);
  expect((await lost.webhooks.listWebhooks({})).webhooks).toMatchObject([{ url: '', lastError: why }]);
  const [lease] = await lost.db.select().from(hubLeases);
  expect((await fetch(`${lost.url}${HUB_CALLBACK_ROUTE}${lease.id}/any`)).status).toBe(404);
  const open = await lost.add(site.serve('/open', rss([{ title: 'Open', guid: 'open' }])));
  expect(await lost.items({ feedLinkIds: [open.id] })).toHaveLength(1);
  await expect.poll(async () => (await lost.db.select().from(webhooks))[0].lastError).toEqual(why);

  expect((await lost.add(privateUrl, { requestHeaders: { 'x-key': 'again' } })).id).toBe(id);
  expect((await lost.collect(id)).error).toBe('');
  lost.clock.advance(DAY);
  await expect.poll(async () => lost.keyring.canOpen((await lost.db.select().from(hubLeases))[0].secret)).toBe(true);
});
