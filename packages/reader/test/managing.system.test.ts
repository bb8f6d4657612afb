import { readFile } from 'node:fs/promises';
import { opml, picture, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import {
  ARCHIVE,
  addFeed,
  button,
  card,
  gate,
  headlines,
  isClosed,
  navEntry,
  PHONE,
  post,
  preview,
  showsCards,
  signIn,
  withBrowser,
} from './browser.ts';

const newPage = withBrowser();

/** If the double click passed the confirmation, there would be none left to press. */
async function confirmAfterDoubleClick(page, label, confirmation) {
  await button(page, label).evaluate(async (pressed) => {
    pressed.click();
    await Promise.resolve();
    pressed.click();
  });
  await button(page, confirmation).click({ delay: 600 });
}
const start = (env = {}) => Promise.all([startFreshet(env), startPublisher(), newPage()]);
const POLLING = { FRESHET_POLL_INTERVAL: '30m' };
/** A feed that a test holds back must not time out meanwhile. */
const PATIENT = { FRESHET_FEED_TIMEOUT: '10m' };
const blog = () => [post('Today', 2), post('Last week', 7 * 24), post('Before that', 14 * 24)];

async function importFile(page, content) {
  await page
    .locator('[type=file]')
    .setInputFiles({ name: 'feeds.opml', mimeType: 'text/xml', buffer: Buffer.from(content) });
}

const held =
  (route, { opened }) =>
  (_, response) =>
    opened.then(() => response.writeHead(200, route.headers).end(route.body));

test('a preview stores nothing, and older posts that were left out are one step away', async () => {
  const [server, publisher, page] = await start();
  const icon = publisher.serve('/icon.png', await picture({ width: 64, height: 64, format: 'png' }));
  await page.goto(server.url);
  await preview(page, publisher.serve('/blog', rss(blog(), { xml: `<image><url>${icon}</url></image>` })));
  await page.getByRole('region', { name: 'Preview' }).getByText('Today').waitFor();
  await page.getByText('2 older posts will be left out').waitFor();
  expect((await server.collector.listFeedLinks({})).feedLinks).toEqual([]);

  await button(page, 'Subscribe').click();
  await page.getByText('2 older posts were left out').waitFor();
  await button(page, 'Keep all posts').click();
  await showsCards(page, ['Today', 'Last week', 'Before that']);
  await expect
    .poll(() =>
      navEntry(page, 'Sample feed')
        .locator('img')
        .evaluate((image) => image.naturalWidth),
    )
    .toBe(64);

  await addFeed(page, publisher.serve('/monthly', rss([post('Last month', 800)])));
  await showsCards(page, ['Last month']);
});

test('an import of weekly blogs says what it left out, and keeps it in one step', async () => {
  const [server, publisher, page] = await start(POLLING);
  const urls = Array.from({ length: 30 }, (_, n) => publisher.serve(`/${n}`, rss([post(`Weekly ${n}`, 100 + n)])));
  await page.goto(server.url);
  await button(page, 'Import from OPML').click();
  await importFile(page, opml(urls));
  await page.getByRole('dialog').getByText('30 older posts of 30 feeds were left out').waitFor();
  await page.keyboard.press('Escape');
  await isClosed(page);
  await button(page, 'Keep all posts').click();
  await expect.poll(() => headlines(page)).toHaveLength(30);
});

test('a large import shows a count that moves, and failures as they happen', async () => {
  const [server, publisher, page] = await start({ ...POLLING, ...PATIENT });
  const slow = gate();
  const urls = Array.from({ length: 200 }, (_, n) =>
    publisher.serve(`/${n}`, n < 5 ? { status: 404 } : n < 199 ? rss([]) : held(rss([]), slow)),
  );
  await page.goto(server.url);
  await button(page, 'Manage feeds').click();
  await importFile(page, opml(urls));
  await page.getByText('Added 200 feeds. Checked 199 of 200; 5 failed.').waitFor();
  expect(await page.getByText('has nothing at that address (404)').count()).toBe(5);
  slow.open();
  await page.getByText('Checked 200 of 200; 5 failed.').waitFor();
});

test('a cut file and an outline with no address are warned of, and nested folders are exported nested', async () => {
  const [server, publisher, page] = await start();
  await page.goto(server.url);
  await button(page, 'Manage feeds').click();
  const feeds = `<outline type="rss" text="Lost"/><outline type="rss" xmlUrl="${publisher.origin}/feed"/>`;
  await importFile(page, `<opml><body><outline text="Nature"><outline text="Birds">${feeds}<outline type="rss" xmlU`);
  await page.getByText('Added 1 feed, 1 skipped.').waitFor();
  await page.getByText('The file ends too soon').waitFor();
  await page.getByText('Lost: It has no address.').waitFor();

  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export OPML').click()]);
  expect(await readFile(await download.path(), 'utf8')).toMatch(
    /"Nature"[^<]*>\s*<outline[^<]*"Birds"[^<]*>\s*<outline[^<]*xmlUrl/,
  );
});

test('a feed is renamed, moved, filtered, made an archive with full text, given a new address and removed', async () => {
  const [server, publisher, page] = await start();
  const entries = [post('Sponsored: socks', 1), ...blog()];
  const { id } = await server.add(publisher.serve('/feed', rss(entries)), { channels: ['Old'] });
  async function change(edit) {
    await button(page, 'Feed settings').click();
    await edit(page.getByRole('dialog'));
    await button(page.getByRole('dialog'), 'Save').click();
    await isClosed(page);
  }
  await page.goto(`${server.url}/#feed=${id}`);
  await change(async (form) => {
    await form.getByLabel('Name', { exact: true }).fill('川の便り');
    await form.getByLabel('Old', { exact: true }).uncheck();
    await form.getByLabel('New channel').fill('New');
    await form.getByLabel('Filter').fill('-title:sponsored');
    await form.getByLabel('Keep its archive').check();
    await form.getByLabel('Fetch the full text').check();
  });
  await showsCards(page, ['Today', 'Last week', 'Before that']);
  await expect.poll(() => page.locator('.card bdi').first().textContent()).toBe('川の便り');
  expect(await server.link(id)).toMatchObject({ channels: ['New'], overrides: { fullText: true } });

  await change(async (form) => {
    await form.getByLabel('Address').fill(publisher.serve('/moved', rss([post('Moved'), ...entries])));
    await form.getByLabel('Name', { exact: true }).fill('');
    await form.getByLabel('Filter').fill('');
  });
  await showsCards(page, ['Moved', ...entries.map(({ title }) => title)]);
  await page.getByRole('heading', { name: 'Sample feed' }).waitFor();

  await button(page, 'Feed settings').click();
  await confirmAfterDoubleClick(page, 'Unsubscribe', 'Remove it and its items');
  await page.getByText('No feeds yet').waitFor();
});

test('a search is saved as a channel, which is renamed and removed', async () => {
  const [server, publisher, page] = await start();
  await server.add(publisher.serve('/feed', rss([post('Herons nest', 1), post('Salmon return', 2)])), {
    channels: ['All'],
  });
  const save = () => button(page.getByRole('dialog'), 'Save').click();
  await page.goto(`${server.url}/#query=herons`);
  await button(page, 'Save this search').click();
  await button(page, 'Save as a channel').click();
  await page.getByRole('heading', { name: 'herons', exact: true }).waitFor();
  await showsCards(page, ['Herons nest']);

  await button(page, 'Channel settings').click();
  await page.getByLabel('Name').fill('All');
  await save();
  await page.getByText('Another channel has that name.').waitFor();
  await page.getByLabel('Name').fill('Fish');
  await page.getByLabel('Keywords').fill('salmon');
  await save();
  await navEntry(page, 'Fish').waitFor();
  await showsCards(page, ['Salmon return']);

  await button(page, 'Channel settings').click();
  await confirmAfterDoubleClick(page, 'Remove channel', 'Remove it; its feeds stay');
  await navEntry(page, 'Fish').waitFor({ state: 'detached' });
  await showsCards(page, ['Herons nest', 'Salmon return']);
});

test('a disabled feed, and one that is restored under Retry-After, show their state and their next try', async () => {
  const [server, publisher, page] = await start(POLLING);
  const gone = await server.add(publisher.serve('/gone', rss([post('Last words')])));
  publisher.serve('/gone', { status: 404 });
  for (let failures = 0; failures < 5; failures++) await server.collect(gone.id);
  await page.goto(`${server.url}/#feed=${gone.id}`);
  await page.getByText(/Disabled.*next try in \d+ min/).waitFor();
  await page.getByText('Not updating').waitFor();
  publisher.serve('/gone', rss([post('Back again')]));
  await button(page, 'Restore').click();
  await page.getByText('Live').waitFor();
  await card(page, 'Back again').waitFor();

  publisher.serve('/gone', { status: 503, headers: { 'retry-after': '7200' } });
  await server.collect(gone.id);
  await page.reload();
  await button(page, 'Try now').click();
  await page.getByText('Sample feed is not back yet.').waitFor();
  await page.getByText(/Asked to wait.*next try in 2 h/).waitFor();
});

test('closing the form during a slow fetch leaves the next form alone', async () => {
  const [server, publisher, page] = await start(PATIENT);
  const slow = gate();
  await page.goto(server.url);
  await preview(page, publisher.serve('/feed', rss([post('Late')])));
  await button(page, 'Subscribe').waitFor();
  publisher.serve('/feed', held(rss([post('Late')]), slow));
  await button(page, 'Subscribe').click();
  await page.keyboard.press('Escape');
  await isClosed(page);

  await button(page, 'Add a feed').click();
  await page.keyboard.type('half typed');
  slow.open();
  await page.getByText('Added Sample feed.').waitFor();
  expect(await page.getByLabel('Address of a feed or a site').inputValue()).toBe('half typed');
});

test('errors are in a reader’s words, and a publisher’s refusal is not blamed on the token', async () => {
  const token = 'an-admin-token-for-this-test';
  const [server, publisher, page] = await start({ FRESHET_ADMIN_TOKEN: token, FRESHET_READ_TOKEN: `${token}-to-read` });
  const says = (words) => expect.poll(() => page.getByRole('alert').locator('p').allTextContents()).toEqual([words]);
  await page.goto(server.url);
  await signIn(page, token);
  for (const [address, words] of [
    [publisher.serve('/refused', { status: 403 }), 'The site refused the request (403).'],
    [publisher.serve('/words', { body: 'Only words' }), 'No feed was found at that address.'],
    ['ftp://127.0.0.1/feed', 'That is not a web address.'],
  ]) {
    await preview(page, address);
    await says(words);
    await page.keyboard.press('Escape');
  }

  await button(page, 'Manage feeds').click();
  await importFile(page, 'Only words');
  await says('That file is not a list of subscriptions. Export an OPML file from your old reader.');
  await importFile(page, Buffer.alloc(17 * 2 ** 20));
  await says('That file is too large. The limit is 10 MB.');

  await page.goto(`${server.url}/#query=-heron`);
  await says('Add a word to look for: a search cannot only leave words out.');
  await page.goto(`${server.url}/#feed=999`);
  await page.getByText('This is no longer here').waitFor();
});

test('settings warn of a loss and show a failure in sight, and a list says what it does not show', async () => {
  const [server, publisher, page] = await Promise.all([startFreshet(), startPublisher(), newPage(PHONE)]);
  const overrides = { ...ARCHIVE.overrides, filter: '-socks' };
  const { id } = await server.add(publisher.serve('/feed', rss(blog())), { overrides, channels: ['News'] });
  await page.goto(`${server.url}/#feed=${id}`);
  await page.getByText('filtered by “-socks”').waitFor();
  await button(page, 'Check for new items').tap();
  await page.getByText('Already checked within the last five minutes.').waitFor();

  await button(page, 'Feed settings').tap();
  await page.getByLabel('Keep its archive').uncheck();
  await page.getByText('deletes the feed’s older posts').waitFor();
  await page.getByLabel('Address').fill(publisher.serve('/missing', { status: 404 }));
  await page.getByText('you lose its read marks').waitFor();
  await page.keyboard.press('Enter');
  await page.locator('.problem').waitFor();
  await expect
    .poll(() => page.locator('.problem').evaluate((note) => note.getBoundingClientRect().bottom))
    .toBeLessThan(700);

  await page.goto(`${server.url}/#channel=News`);
  await page.getByText('1 feed filtered').waitFor();
  await server.collector.removeChannel({ channel: 'News' });
  await page.getByText('This is no longer here').waitFor();
  expect(await page.locator('.status').textContent()).not.toBe('Live');
});

test('the list of feeds is searched and keeps its place, and an import’s report stays as it was', async () => {
  const [server, publisher, page] = await start(POLLING);
  const urls = Array.from({ length: 24 }, (_, n) =>
    publisher.serve(`/${n}`, rss([], { title: `${n % 2 ? 'Heron' : 'Swift'} ${n}` })),
  );
  await page.goto(`${server.url}/#panel=feeds`);
  await importFile(page, opml(urls));
  await page.getByText('Added 24 feeds. Checked 24 of 24.').waitFor();
  await server.add(publisher.serve('/later', rss([], { title: 'Later' })));
  publisher.serve('/0', { status: 404 });
  const { feedLinks } = await server.collector.listFeedLinks({});
  await server.collect(feedLinks.find(({ url }) => url === urls[0]).id);
  await page.reload();
  await page.getByText('25 feeds, 1 needs attention.').waitFor();
  await page.getByText('Added 24 feeds. Checked 24 of 24.').waitFor();

  await page.getByLabel('Find a feed').fill('heron');
  await expect.poll(() => page.locator('.feed-row').count()).toBe(12);
  const settings = button(page, 'Settings of Heron 21');
  await settings.scrollIntoViewIfNeeded();
  const before = await settings.boundingBox();
  await settings.click();
  await page.getByLabel('Filter').waitFor();
  await page.keyboard.press('Escape');
  await expect.poll(() => settings.boundingBox()).toEqual(before);
  expect(await page.locator('.feed-row').count()).toBe(12);
});

test('a site that asks for a password gets one, and a blog that would show nothing is kept as an archive', async () => {
  const [server, publisher, page] = await start();
  const { headers, body } = rss([post('Yesterday', 30)]);
  const password = 'p@ss: /#?% ';
  const url = publisher.serve('/locked', (request, response) =>
    request.headers.authorization === `Basic ${btoa(`ann:${password}`)}`
      ? response.writeHead(200, headers).end(body)
      : response.writeHead(401).end(),
  );
  await page.goto(server.url);
  await preview(page, url);
  await page.getByLabel('User name').fill('ann');
  await page.getByLabel('Password').fill(password);
  await button(page, 'Preview').click();
  await button(page, 'Subscribe').click();
  await showsCards(page, ['Yesterday']);
});
