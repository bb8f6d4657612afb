import { readSettings } from '@freshet/base/settings';
import { feedLinks, sealedColumns } from '@freshet/db';
import { startFreshet } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { Keyring, resealSecrets } from '../../src/secrets/index.ts';
import { BASIC, NEW_KEY, OLD_KEY, startWithSecrets } from './scene.ts';

async function storedSecrets({ db }) {
  const columns = sealedColumns.map(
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
