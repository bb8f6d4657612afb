import { clientsOf, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { button, isClosed, navEntry, post, showsCards, signIn, withBrowser } from './browser.ts';

const [ADMIN, READ] = ['an-admin-token-for-this-test', 'a-read-token-for-this-test'];
const newPage = withBrowser();

/** A server that lets nobody in without a token, on which Alice has a feed and a key. */
async function startWithAlice({ readOnly = false, env: more = {} } = {}) {
  const env = { FRESHET_ADMIN_TOKEN: ADMIN, FRESHET_READ_TOKEN: READ, ...more };
  const [server, publisher, page] = await Promise.all([startFreshet(env), startPublisher(), newPage()]);
  const alice = clientsOf(server.url, ADMIN, 'alice');
  await alice.collector.addFeedLink({
    url: publisher.serve('/feed', rss([{ ...post('Private'), content: 'Secret words' }])),
  });
  await server.add(publisher.serve('/other', rss([post('Of the default account')])));
  await page.goto(server.url);
  return { server, publisher, page, alice, ...(await alice.accounts.createApiKey({ label: 'browser', readOnly })) };
}

/** Signs in, reads an article, and opens a second tab. */
async function readInTwoTabs(page, key) {
  await signIn(page, key);
  await page.getByRole('link', { name: 'Private' }).click();
  await page.locator('.article[aria-busy=false]').getByText('Secret words').waitFor();
  await page.keyboard.press('Escape');
  await isClosed(page);
  const second = await page.context().newPage();
  await second.goto(page.url());
  await showsCards(second, ['Private']);
  expect(await kept(page)).not.toEqual([]);
  return [page, second];
}

const kept = (page) =>
  page.evaluate(async () => [...Object.keys(localStorage), ...(await indexedDB.databases()).map(({ name }) => name)]);

async function expectSignedOut(tabs) {
  for (const tab of tabs) await tab.getByRole('heading', { name: 'Sign in to Freshet' }).waitFor();
  await expect.poll(() => kept(tabs[0])).toEqual([]);
}

test('a key signs in to its own account, which is named and remembered, and a wrong one is refused', async () => {
  const { page, key } = await startWithAlice();
  for (const wrong of ['a-wrong-token', '鍵']) {
    await page.reload();
    await signIn(page, wrong);
    await page.getByText('The server does not accept that key or token.').waitFor();
  }
  await signIn(page, key);
  await showsCards(page, ['Private']);
  await page.reload();
  await button(page, 'alice').click();
  await page.getByText('Signed in as alice. You can read, mark and save items, and manage your feeds.').waitFor();
  await page.getByText(/^1 of [\d,]+$/).waitFor();
  await page.getByText(/^[\d.]+ KB of 10 GB$/).waitFor();

  await button(page, 'Sign out').click();
  await signIn(page, ADMIN);
  await showsCards(page, ['Of the default account']);
});

test('a key that may only read is offered nothing that changes the account', async () => {
  const { page, alice, key } = await startWithAlice({ readOnly: true });
  const starred = { entries: [{ url: 'https://example.com/gone', starred: true }] };
  await alice.feeds.importItems({ json: Buffer.from(JSON.stringify(starred)) });
  const changing = page.getByRole('button', { name: /Add|Mark|Save|Import|settings/i });
  await signIn(page, key);
  await button(page, 'alice read only').waitFor();
  await page.getByRole('link', { name: 'Sample feed' }).click();
  await page.getByRole('link', { name: 'Private' }).click();
  await page.locator('.article[aria-busy=false]').waitFor();
  expect(await changing.count()).toBe(0);
  await page.keyboard.press('Escape');
  await button(page, 'Feed health').click();
  await page.getByText('Healthy').waitFor();
  // The account's own link, which holds the imported item, is no feed.
  expect(await page.locator('.feed-row').count()).toBe(1);
  expect(await changing.count()).toBe(0);
});

test('signing out signs out every tab, and nothing stays in the browser', async () => {
  const { page, key } = await startWithAlice();
  const tabs = await readInTwoTabs(page, key);
  await button(page, 'alice').click();
  await button(page, 'Sign out').click();
  await expectSignedOut(tabs);
});

test('so does a refusal of the token, and the page says why', async () => {
  const { server, page, alice, key, apiKey } = await startWithAlice();
  const tabs = await readInTwoTabs(page, key);
  await alice.accounts.revokeApiKey({ apiKeyId: apiKey.id });
  server.clock.advance(5000);
  await expectSignedOut(tabs);
  const notes = await Promise.all(tabs.map((tab) => tab.getByText('has expired or was withdrawn').count()));
  expect(notes).toContain(1);
});

test('the history holds none of the words of someone who has signed out', async () => {
  const { server, page, alice, key } = await startWithAlice();
  await alice.collector.updateChannel({ channel: 'Hidden', query: 'private', allLinks: true });
  await signIn(page, key);
  await navEntry(page, 'Hidden').click();
  await page.getByRole('searchbox').fill('secret');
  await page.getByText('matching “secret”').waitFor();
  await page.reload();
  await page.getByRole('heading', { name: 'Hidden' }).waitFor();
  await page.goto(`${server.url}/#query=secret+words`);
  await page.getByText('matching “secret words”').waitFor();
  await button(page, 'alice').click();
  await button(page, 'Sign out').click();
  await expectSignedOut([page]);
  await signIn(page, ADMIN);
  await showsCards(page, ['Of the default account']);

  const browser = await page.context().newCDPSession(page);
  expect(JSON.stringify(await browser.send('Page.getNavigationHistory'))).not.toMatch(/hidden|secret/i);
  for (let steps = 0; steps < 3; steps++) {
    await page.goBack();
    await showsCards(page, ['Of the default account']);
    expect(await page.locator('body').textContent()).not.toMatch(/hidden|secret/i);
  }
});

test('"Try now" does not call a feed back that it was too soon to check, and keeps why it failed', async () => {
  const env = { FRESHET_ACCOUNT_MIN_POLL_INTERVAL: '5m' };
  const { server, publisher, page, alice, key } = await startWithAlice({ env });
  publisher.serve('/feed', { status: 500 });
  await alice.collector.collectFeeds({});
  await signIn(page, key);
  await navEntry(page, 'Sample feed').click();
  await button(page, 'Try now').click();
  await expect.poll(() => page.locator('.toast').textContent()).not.toBe('');
  expect(await page.locator('.toast').textContent()).toMatch(/^It is too soon to check Sample feed again\./);
  await page.getByText('The site is having trouble (500).').waitFor();

  publisher.serve('/feed', rss([post('Mended')]));
  server.clock.advance(301_000);
  await button(page, 'Try now').click();
  await page.getByText('Sample feed is back.').waitFor();
});

test('a note that a full account is refused comes back in its form, with its labels', async () => {
  const { page, alice, key } = await startWithAlice();
  await alice.accounts.updateAccount({ limits: { maxBytes: 1n } });
  await signIn(page, key);
  await page.getByRole('link', { name: 'Private' }).click();
  await button(page, 'Label or note').click();
  await page.getByLabel('New label').fill('otters');
  const note = page.getByLabel('Note', { exact: true });
  await note.fill('A long thought');
  await button(page, 'Keep').click();
  await page.getByText('That did not work.').waitFor();
  expect(await note.inputValue({ timeout: 5000 })).toBe('A long thought');

  await alice.accounts.updateAccount({ limits: {} });
  await button(page, 'Keep').click();
  await expect
    .poll(async () => (await alice.feeds.fetchFeeds({})).items)
    .toMatchObject([{ note: 'A long thought', labels: ['otters'] }]);
});

test('a feed that is not collected for a full account says so', async () => {
  const { server, page, alice, key } = await startWithAlice({ env: { FRESHET_PRUNE_INTERVAL: '10s' } });
  await alice.accounts.updateAccount({ limits: { maxBytes: 1n } });
  await expect
    .poll(() => {
      server.clock.advance(10_000);
      return alice.collector.collectFeeds({});
    })
    .toMatchObject({ failed: 1 });
  await signIn(page, key);
  await navEntry(page, 'Sample feed').click();
  expect(await page.locator('.feed-health').textContent()).toContain('This account’s storage is full');
});

test('an account that may make few calls a second still gets its feeds and its buttons', async () => {
  const { page, alice, key } = await startWithAlice();
  await alice.accounts.updateAccount({ limits: { callsPerSecond: 1.5 } });
  await signIn(page, key);
  await navEntry(page, 'Sample feed').waitFor({ timeout: 20_000 });
  await button(page, 'Add a feed').waitFor();
});
