import { page, picture, startPublisher } from '@freshet/testkit';
import { expect } from 'vitest';
import {
  deploy,
  eventually,
  pollCounts,
  runSql,
  seeded,
  storedTitles,
  testOnPostgres,
  totalPolls,
} from './deployment.ts';
import { aheadOfRate, publishedTitles, range, startPublishers } from './publishers.ts';

testOnPostgres('three collectors request each of 1,000 feeds once, and share the rate of each host', async () => {
  const rate = 20;
  const deployment = await deploy({ FRESHET_HOST_RATE_COLLECT: String(rate) });
  const collectors = await deployment.startCollectors(3);
  const front = await deployment.startFeeds(collectors[0]);
  const web = await startPublishers(4, 250);
  web.publish();

  const since = Date.now();
  await front.subscribe(web.urls);
  await eventually(() => web.requested().length).toBeGreaterThanOrEqual(1000);
  await eventually(() => storedTitles(front)).toEqual(publishedTitles(web.feeds));

  expect(await pollCounts(collectors)).not.toContain(0);
  await Promise.all(collectors.map((copy) => copy.stop()));
  expect(web.requested()).toEqual(web.urls.toSorted());
  for (const { requests } of web.hosts) expect(aheadOfRate(requests, { since, rate, burst: 5 })).toEqual([]);
});

testOnPostgres('three collectors fetch no page or image twice, and share the background rate', async () => {
  const rate = 25;
  const deployment = await deploy({
    FRESHET_ENRICH: 'on',
    FRESHET_HOST_RATE_BACKGROUND: String(rate),
    FRESHET_OGP_TIMEOUT: '1m',
  });
  const collectors = await deployment.startCollectors(3);
  const front = await deployment.startFeeds(collectors[0]);
  const site = await startPublisher();
  const photo = await picture({ width: 60, height: 40 });
  const images = range(20).map((index) => site.serve(`/files/${index}.jpg`, photo));
  const pages = range(40).map((index) => site.serve(`/files/${index}.html`, page({ image: images[index % 20] })));
  // Each collector is given a feed of the same stories, so that all three want each page at once.
  const web = await startPublishers(1, 3);
  for (const link of pages) web.publish(1, { link });

  const since = Date.now();
  await Promise.all(collectors.map(({ collector }, index) => collector.addFeedLink({ url: web.urls[index] })));
  await eventually(async () => (await front.items()).filter((item) => item.thumbnail).length).toBe(120);

  for (const copy of collectors) expect(await copy.metric('freshet_lane_wait_seconds_count')).toBeGreaterThan(1);
  await Promise.all(collectors.map((copy) => copy.stop()));
  const fetched = site.hits('/files/').map(({ path }) => site.origin + path);
  expect(fetched.sort()).toEqual([...pages, ...images].sort());
  expect(aheadOfRate(site.requests, { since, rate, burst: 8 })).toEqual([]);
});

/** Makes each commit of items dawdle, so that transactions end in another order than they began. */
const SLOW_COMMITS = [
  'create function dawdle() returns trigger language plpgsql as $$ begin perform pg_sleep(random() / 80); return null; end $$',
  'create constraint trigger dawdle after insert on items initially deferred for each row execute function dawdle()',
];

/** Watches until an item titled `lastTitle`, hanging up at seeded points and resuming on the next copy each time. */
async function watchFitfully(copies, watchCursor: string, lastTitle: string) {
  const titles = [];
  let cursor = watchCursor;
  for (const [connection, length] of seeded(5000, 1, 3).entries()) {
    const hangUp = new AbortController();
    let messagesLeft = length;
    const { feeds } = copies[connection % copies.length];
    for await (const message of feeds.watchFeeds({ cursor }, { signal: hangUp.signal })) {
      titles.push(...message.items.map(({ title }) => title));
      cursor = message.cursor;
      if (titles.includes(lastTitle) || (message.items.length > 0 && --messagesLeft === 0)) break;
    }
    hangUp.abort();
    if (titles.includes(lastTitle)) return { titles, resumptions: connection };
  }
}

testOnPostgres('a watcher that is cut off and resumes on another copy receives each item exactly once', async () => {
  const deployment = await deploy({ FRESHET_HOST_RATE_COLLECT: '40' });
  const collectors = await deployment.startCollectors(3);
  const copies = await Promise.all(collectors.slice(0, 2).map(deployment.startFeeds));
  await runSql(deployment.env, ...SLOW_COMMITS);
  const web = await startPublishers(1, 301);
  const [last, ...others] = web.feeds;
  for (const feed of others) for (const _ of range(3)) feed.publish();
  last.publish({ title: 'The end' });

  async function collectAll() {
    await copies[0].subscribe(others.map(({ url }) => url));
    await eventually(() => totalPolls(collectors)).toBe(300);
    await copies[0].collector.addFeedLink({ url: last.url });
  }
  const { watchCursor } = await copies[0].feeds.fetchFeeds({});
  const [{ titles, resumptions }] = await Promise.all([watchFitfully(copies, watchCursor, 'The end'), collectAll()]);

  expect(titles.sort()).toEqual(publishedTitles(web.feeds));
  expect(resumptions).toBeGreaterThan(2);
  expect(await pollCounts(collectors)).not.toContain(0);
});
