import { readFile } from 'node:fs/promises';
import { rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import {
  ARCHIVE,
  addFeed,
  button,
  card,
  gate,
  HOUR,
  isClosed,
  navEntry,
  post,
  preview,
  showsCards,
  signIn,
  withBrowser,
} from './browser.ts';

const newPage = withBrowser();
const start = (env = {}) => Promise.all([startFreshet(env), startPublisher(), newPage()]);
const QUESTION = 'What should Freshet keep of your feeds?';
const html = (body) => ({ headers: { 'content-type': 'text/html; charset=utf-8' }, body: `<!doctype html>${body}` });
const file = (name, content) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });

async function confirm(scope, verb) {
  await button(scope, verb).click();
  await button(scope, `${verb} for good`).click({ delay: 600 });
}

test('a newcomer is asked once what to keep, brings stars, saves an address, and takes it all away', async () => {
  const [server, publisher, page] = await start();
  const blog = publisher.serve('/blog', rss([post('Today', 2), post('Last week', 7 * 24)]));
  const star = {
    id: 'star',
    title: 'An old star',
    published: 1e9,
    canonical: [{ href: `${blog}/star` }],
    categories: ['user/-/state/com.google/starred'],
  };
  await page.goto(server.url);
  await button(page, 'Import from OPML').click();
  await page.getByRole('group', { name: QUESTION }).getByLabel('Everything').check();
  await page.locator('[type=file]').setInputFiles(file('other.json', '{}'));
  await page.getByText('That file holds no items').waitFor();
  const feeds = `<opml version="2.0"><body><outline text="Blog" xmlUrl="${blog}"/></body></opml>`;
  await page
    .locator('[type=file]')
    .setInputFiles([file('feeds.opml', feeds), file('starred.json', JSON.stringify({ items: [star] }))]);
  await page.getByText('starred.json: imported 1 item.').waitFor();
  await server.collector.collectFeeds({});
  await page.getByText('1 feed.', { exact: true }).waitFor();
  await page.keyboard.press('Escape');
  await card(page, 'Last week').waitFor();

  await preview(page, publisher.serve('/monthly', rss([post('Last month', 800)])));
  await page.getByRole('region', { name: 'Preview' }).getByText('Last month').waitFor();
  expect(await page.getByText(QUESTION).count()).toBe(0);
  await button(page, 'Back').click();
  const essay = html(
    `<title>On weirs</title><article><h1>On weirs</h1>${'<p>A weir holds the river back, and lets it go again.</p>'.repeat(20)}</article>`,
  );
  await page.getByLabel('Address of a feed or a site').fill(publisher.serve('/essay', essay));
  await button(page, 'Save just this page').click();
  await page.getByRole('dialog').getByText('A weir holds').first().waitFor();
  await page.keyboard.press('Escape');
  await showsCards(page, ['On weirs', 'An old star']);

  const downloads = [];
  page.on('download', (download) => downloads.push(download));
  await button(page, 'Manage feeds').click();
  await button(page, 'Export all').click();
  await expect.poll(() => downloads.length).toBe(2);
  const [subscriptions, items] = await Promise.all(
    downloads.map(async (download) => readFile(await download.path(), 'utf8')),
  );
  expect(subscriptions).toContain(blog);
  expect(
    JSON.parse(items)
      .items.map(({ title }) => title)
      .sort(),
  ).toEqual(['An old star', 'On weirs']);
});

test("an exported account's files are imported by what they hold, past one that cannot be", async () => {
  const [server, publisher, page] = await start();
  const blog = publisher.serve('/blog', rss([post('Last week', 7 * 24)]));
  await page.goto(server.url);
  await button(page, 'Import from OPML').click();
  await page.getByRole('group', { name: QUESTION }).waitFor();
  await page
    .locator('[type=file]')
    .setInputFiles([
      file('all.zip', 'PK\x03\x04'),
      file('defaults.json', '{"defaultOverrides":{"archive":true}}'),
      file('feeds.opml', `<opml><body><outline xmlUrl="${blog}"/></body></opml>`),
      file('entries', JSON.stringify({ entries: [{ url: `${blog}/star`, starred: true }] })),
    ]);
  await page.getByText('entries: imported 1 item.').waitFor();
  expect(await page.getByRole('alert').textContent()).toMatch(/^all\.zip: .*Unpack it/);
  await server.collector.collectFeeds({});
  await page.keyboard.press('Escape');
  await card(page, 'Last week').waitFor();
});

test('a feed in the wrong encoding is previewed in another, when it is added and afterwards', async () => {
  const [server, publisher, page] = await start();
  const item = `<item><guid>1</guid><title>\xcf\xf0\xe8\xe2\xe5\xf2</title><pubDate>${new Date().toUTCString()}</pubDate></item>`;
  const labelled = (charset) => ({
    headers: { 'content-type': `application/rss+xml; charset=${charset}` },
    body: Buffer.from(`<rss version="2.0"><channel><title>Mir</title>${item}</channel></rss>`, 'latin1'),
  });
  async function chooseCyrillic() {
    await page.getByText('Is its text garbled?').click();
    await page.getByLabel('Encoding').selectOption('windows-1251');
    await page.getByRole('region', { name: 'Preview' }).getByText('Привет').waitFor();
  }
  await page.goto(server.url);
  await addFeed(page, publisher.serve('/first', labelled('windows-1252')));
  await showsCards(page, ['Ïðèâåò']);
  expect((await server.accounts.getCaller({})).defaultOverrides.archive).toBe(false);
  await button(page, 'Feed settings').click();
  await chooseCyrillic();
  await button(page.getByRole('dialog'), 'Save').click();
  await showsCards(page, ['Привет']);

  await preview(page, publisher.serve('/second', labelled('windows-1252')));
  await chooseCyrillic();
  await button(page, 'Subscribe').click();
  await isClosed(page);
  await showsCards(page, ['Привет']);
});

test('a locked feed that its label does not fit is previewed with its password, typed or stored', async () => {
  const [server, publisher, page] = await start();
  const item = '<item><title>\xcf\xf0\xe8\xe2\xe5\xf2</title></item>';
  const body = Buffer.from(`<rss version="2.0"><channel><title>Mir</title>${item}</channel></rss>`, 'latin1');
  let password = 'first';
  const url = publisher.serve('/locked', (request, response) =>
    request.headers.authorization === `Basic ${btoa(`ann:${password}`)}`
      ? response.writeHead(200, { 'content-type': 'application/rss+xml; charset=utf-8' }).end(body)
      : response.writeHead(401).end(),
  );
  async function typePassword() {
    await page.getByLabel('User name').fill('ann');
    await page.getByLabel('Password').fill(password);
  }
  async function choose(encoding, title) {
    await page.getByLabel('Encoding').selectOption(encoding);
    await page.getByRole('region', { name: 'Preview' }).getByText(title).waitFor();
  }
  await page.goto(server.url);
  await preview(page, url);
  await typePassword();
  await button(page, 'Preview').click();
  await choose('windows-1251', 'Привет');
  await button(page, 'Preview').click();
  await button(page, 'Subscribe').click();
  await showsCards(page, ['Привет']);

  await button(page, 'Feed settings').click();
  await choose('windows-1252', 'Ïðèâåò');
  password = 'second';
  await server.collector.collectFeeds({});
  await page.reload();
  await typePassword();
  await choose('koi8-r', 'оПХБЕР');
  await page.getByLabel('Encoding').selectOption('windows-1251');
  await button(page.getByRole('dialog'), 'Save').click();
  await isClosed(page);
  expect((await server.collector.collectFeeds({})).results).toMatchObject([{ error: '' }]);
});

test('a member labels and notes an item, shares the label, and connects an app, and no word reaches the address', async () => {
  const token = 'an-admin-token-of-some-length';
  const [server, publisher, page] = await start({ FRESHET_ADMIN_TOKEN: token });
  await server.collector.addFeedLink({ url: publisher.serve('/news', rss([post('One', 1), post('Two', 2)])) });
  await server.collector.collectFeeds({});
  await page.goto(server.url);
  await signIn(page, (await server.accounts.createApiKey({ label: 'Laptop' })).key);
  await card(page, 'One').getByRole('link').click();
  await button(page, 'Label or note').click();
  await page.getByLabel('New label').fill('otters');
  // Its letters are also shortcuts.
  await page.getByLabel('Note', { exact: true }).pressSequentially('ask jim');
  const marks = gate();
  await page.route('**/UpdateItems', (route) => marks.opened.then(() => route.continue()));
  await button(page, 'Keep').click();
  await page.locator('p.note', { hasText: 'ask jim' }).waitFor();
  marks.open();
  await page.getByRole('dialog').getByRole('link', { name: 'otters' }).click();
  await showsCards(page, ['One']);
  const { items } = await server.feeds.fetchFeeds({});
  await server.feeds.updateItems({ itemIds: [items[1].id], addLabels: ['otters'] });
  await showsCards(page, ['One', 'Two']);
  await server.feeds.updateItems({ itemIds: [items[1].id], removeLabels: ['otters'] });
  await page.reload();
  await navEntry(page, 'Notes').click();
  await showsCards(page, ['One']);
  await card(page, 'One').getByText('ask jim').waitFor();
  await page.getByRole('searchbox').fill('one');
  await page.getByText('matching “one”').waitFor();
  expect(await button(page, 'Share').count()).toBe(0);
  await page.getByRole('searchbox').press('Escape');
  await navEntry(page, 'otters').click();
  await showsCards(page, ['One']);
  expect(page.url() + (await page.title())).not.toContain('otters');

  await button(page, 'Share').click();
  await button(page, 'Make an address').click();
  const shared = await page.getByLabel('Address of the feed').inputValue();
  const feed = await (await fetch(shared.replace(/atom$/, 'json'))).json();
  expect([feed.title, ...feed.items.map(({ title }) => title)]).toEqual(['otters', 'One']);
  await confirm(page, 'Stop sharing');
  await expect.poll(async () => (await fetch(shared)).status).toBe(404);
  await page.keyboard.press('Escape');
  await isClosed(page);

  await page.goto(`${server.url}/#panel=share`);
  await expect.poll(() => page.getByLabel('Title').inputValue()).toBe('All items');
  await page.keyboard.press('Escape');
  await isClosed(page);

  await button(page, 'Connect an app').click();
  await page.getByText('the one that you signed in with').waitFor();
  await page.keyboard.press('Escape');
  await isClosed(page);
  await button(page, 'default').click();
  await button(page, 'Sign out').click();
  await signIn(page, token);
  await button(page, 'Connect an app').click();
  await page.getByLabel('Name of the app').fill('Phone');
  await button(page, 'Make a key').click();
  const [base, Email, Passwd] = await Promise.all(
    ['Server', 'User name', 'Password'].map((label) => page.getByLabel(label, { exact: true }).inputValue()),
  );
  const logIn = async () =>
    (await fetch(`${base}accounts/ClientLogin`, { method: 'POST', body: new URLSearchParams({ Email, Passwd }) }))
      .status;
  expect(await logIn()).toBe(200);
  await confirm(page.locator('.feed-row', { hasText: 'Phone' }), 'Revoke');
  await expect.poll(logIn).toBe(401);
});

test('a search shows its matches as text, best first or between two days, and marks only those', async () => {
  const [server, publisher, page] = await start();
  const filler = 'The water was calm all day. '.repeat(30);
  const entries = [
    { ...post('Notes', 1), description: `${filler} We saw a heron, and 1 &lt; 2.` },
    { ...post('Heron upon heron', 100), description: 'A heron.' },
    { ...post('Walk', 200), description: `One heron. ${filler}` },
  ];
  await server.collector.addFeedLink({ url: publisher.serve('/birds', rss(entries)), ...ARCHIVE });
  await server.collector.collectFeeds({});
  await page.goto(server.url);
  await page.getByRole('searchbox').fill('heron');
  await card(page, 'Notes').locator('mark').waitFor();
  expect(await card(page, 'Notes').locator('.snippet').textContent()).toContain('a heron, and 1 < 2');
  await button(page, 'Best first').click();
  await expect.poll(() => page.locator('.card h2').first().textContent()).toBe('Heron upon heron');

  const day = new Date(Date.now() - 200 * HOUR).toLocaleDateString('sv');
  await button(page, 'Dates').click();
  await page.getByLabel('First day').fill(day);
  await page.getByLabel('Last day').fill(day);
  await button(page, 'Show').click();
  await showsCards(page, ['Walk']);
  await button(page, 'Mark all as read').click();
  await page.getByText('Marked all as read.').waitFor();
  expect((await server.feeds.fetchFeeds({ read: true })).items.map(({ title }) => title)).toEqual(['Walk']);
  expect(await card(page, 'Walk').locator('mark').textContent()).toBe('heron');
});

test('a page with no feed is previewed and followed, unless it lists no posts', async () => {
  const [server, publisher, page] = await start();
  const titles = [
    'The lock reopens in spring',
    'Dredging starts at the weir',
    'A new path along the bank',
    'Otters are back at the mill',
  ];
  const posts = titles.map((title, n) => {
    const time = new Date(Date.now() - (n + 1) * HOUR).toISOString();
    return `<article><h2><a href="/news/post-${n}">${title}</a></h2><time datetime="${time}">Today</time><p>What the trust has to say of it.</p></article>`;
  });
  await page.goto(server.url);
  await preview(page, publisher.serve('/about', html('<title>About</title><p>We look after the river.</p>')));
  await page.getByText('No feed was found').waitFor();
  await page
    .getByLabel('Address of a feed or a site')
    .fill(publisher.serve('/news', html(`<title>River Trust</title><main>${posts.join('')}</main>`)));
  await button(page, 'Preview').click();
  await page.getByText('This page has no feed').waitFor();
  await page.getByRole('region', { name: 'Preview' }).getByText(titles[0]).waitFor();
  await button(page, 'Subscribe').click();
  await showsCards(page, titles);
});
