import { MINUTE } from '@freshet/base/clock';
import { clientsOf, rss } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { held, startScene, TOKENS, titles } from './scenes.ts';

test('refresh collects the selected links that were not checked in the last five minutes', async () => {
  const { freshet, site, subscribe } = await startScene();
  const a = await subscribe(['a1'], { channels: ['news'] });
  const b = await subscribe(['b1']);
  site.serve(a.path, rss([{ title: 'a2', guid: 'a2' }]));
  const refresh = (request) => freshet.feeds.fetchFeeds({ ...request, refresh: true });
  const polls = () => [a, b].map(({ path }) => site.hits(path).length);

  freshet.clock.advance(4 * MINUTE);
  expect(await refresh({})).toMatchObject({ refreshError: '' });
  expect(polls()).toEqual([1, 1]);

  freshet.clock.advance(MINUTE);
  expect(titles((await refresh({ channel: 'news' })).items)).toEqual(['a2', 'a1']);
  expect(polls()).toEqual([2, 1]);

  freshet.clock.advance(5 * MINUTE);
  await refresh({ itemIds: [b.itemId('b1')] });
  expect(polls()).toEqual([2, 2]);
  expect(await refresh({ channel: 'nobody' })).toMatchObject({ items: [], refreshError: '' });
});

test('a failed refresh still returns the stored items, and only an admin is told why', async () => {
  const { freshet, site, subscribe } = await startScene(TOKENS);
  const { path } = await subscribe(['stored']);
  site.serve(path, { status: 500 });
  const refresh = ({ feeds }) => {
    freshet.clock.advance(6 * MINUTE);
    return feeds.fetchFeeds({ refresh: true });
  };

  expect(await refresh(freshet)).toMatchObject({
    items: [{ title: 'stored' }],
    refreshError: expect.stringMatching(/^1 of 1 feed links failed: .*500/),
  });
  expect(await refresh(clientsOf(freshet.url, TOKENS.FRESHET_READ_TOKEN))).toMatchObject({
    items: [{ title: 'stored' }],
    refreshError: '1 of 1 feed links failed',
  });
  expect(site.hits(path)).toHaveLength(3);
});

test("a slow refresh gives up in time for the caller's deadline", async () => {
  const { freshet, site, subscribe } = await startScene();
  const { path } = await subscribe(['stored']);
  const slow = held(rss([]));
  site.serve(path, slow.route);
  freshet.clock.advance(6 * MINUTE);

  const response = await freshet.feeds.fetchFeeds({ refresh: true }, { timeoutMs: 4000 });
  slow.release();
  expect(titles(response.items)).toEqual(['stored']);
  expect(response.refreshError).toMatch(/queued|did not refresh/);
});

test('refresh passes over the link of a saved item that is no longer followed', async () => {
  const { freshet, site, subscribe } = await startScene();
  const [left, kept] = [await subscribe(['saved']), await subscribe(['other'])];
  await freshet.feeds.updateItems({ itemIds: [left.itemId('saved')], saved: true });
  await freshet.collector.removeFeedLink({ feedLinkId: left.id });
  freshet.clock.advance(6 * MINUTE);
  const refresh = async (...itemIds) => (await freshet.feeds.fetchFeeds({ itemIds, refresh: true })).refreshError;

  expect([await refresh(left.itemId('saved')), site.hits(kept.path).length]).toEqual(['', 1]);
  expect([await refresh(left.itemId('saved'), kept.itemId('other')), site.hits(kept.path).length]).toEqual(['', 2]);
});
