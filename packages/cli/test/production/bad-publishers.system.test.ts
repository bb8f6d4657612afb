import { setTimeout } from 'node:timers/promises';
import { rss } from '@freshet/testkit';
import { expect } from 'vitest';
import { deploy, eventually, runSql, storedTitles, testOnPostgres } from './deployment.ts';
import { createGate, publishedTitles, startPublishers } from './publishers.ts';

const answerWith =
  (status: number, headers = {}, body = '') =>
  (_, response) =>
    response.writeHead(status, headers).end(body);

const TRANSIENT_FAULTS = [
  answerWith(401),
  answerWith(403),
  answerWith(429, { 'retry-after': '2' }),
  answerWith(500),
  answerWith(503, { 'retry-after': '2' }),
  (request) => request.socket.resetAndDestroy(),
];
const PERSISTENT_FAULTS = [answerWith(404), answerWith(200, { 'content-type': 'text/html' }, '<h1>Back soon</h1>')];

/** Half an hour, scaled down. */
const INTERVAL = 250;
const DAY = 48 * INTERVAL;

testOnPostgres('after every publisher has failed for a day, every link collects again unaided', async () => {
  const deployment = await deploy({
    FRESHET_POLL_INTERVAL: `${INTERVAL}ms`,
    FRESHET_DISPLAY_MAX_AGE: `${DAY}ms`,
    FRESHET_ITEM_CUTOFF: `${DAY / 2}ms`,
  });
  const collectors = await deployment.startCollectors(2);
  const front = await deployment.startFeeds(collectors[0]);
  const health = async () => (await front.collector.listFeedLinks({})).feedLinks.map((link) => link.availability);
  const faults = [...TRANSIENT_FAULTS, ...PERSISTENT_FAULTS];
  const web = await startPublishers(faults.length, 2);
  web.publish();
  await front.subscribe(web.urls);
  await eventually(() => storedTitles(front)).toEqual(publishedTitles(web.feeds));

  for (const feed of web.feeds) feed.instead = faults[web.hosts.indexOf(feed.host)];
  await eventually(async () => (await health()).every(({ lastError }) => lastError)).toBe(true);
  // Past the cutoff by the time that the publishers return. A feed's dates are whole seconds.
  web.publish(1, { date: Date.now() + 1000 });
  await setTimeout(DAY);
  await eventually(async () => (await health()).filter(({ isActive }) => !isActive).length).toBe(4);
  // A scrape gives the last figures when new ones take over a second.
  await eventually(() => collectors[1].metric('freshet_feed_links_failing')).toBe(web.feeds.length);

  for (const feed of web.feeds) feed.instead = undefined;
  // No setting scales the daily try of a disabled link, so that day passes here.
  await runSql(
    deployment.env,
    `update feed_link_availability set next_check_at = next_check_at - interval '1.1 days' where not is_active`,
  );
  await eventually(() => storedTitles(front)).toEqual(publishedTitles(web.feeds));
  expect(await health()).toMatchObject(web.feeds.map(() => ({ isActive: true, lastError: '' })));
});

/** Sends a byte now and then, and the rest when the gate opens. */
const trickle = (feed, gate) => (request, response) => {
  const { headers, body } = rss(feed.entries);
  response.writeHead(200, headers).write(body.replace('</rss>', ''));
  const drip = setInterval(() => response.write(' '), 100);
  response.on('close', () => clearInterval(drip));
  gate.wrap(() => {
    clearInterval(drip);
    response.end('</rss>');
  })(request, response);
};

testOnPostgres('while a tenth of the publishers hang or trickle, all the rest are collected', async () => {
  // No time-out comes to the rescue: if the others had to wait for a slow one, they would never finish.
  const deployment = await deploy({ FRESHET_FEED_TIMEOUT: '10m', FRESHET_HOST_RATE_COLLECT: '' });
  const copy = await deployment.startBoth();
  const web = await startPublishers(100, 5);
  const gate = createGate();
  const [slow, sound] = [web.feeds.slice(0, 50), web.feeds.slice(50)];
  for (const [index, feed] of slow.entries()) feed.instead = index < 25 ? gate.wrap(feed.answer) : trickle(feed, gate);
  web.publish();

  await copy.subscribe(web.urls);
  await eventually(() => storedTitles(copy)).toEqual(publishedTitles(sound));
  await eventually(() => gate.held).toBe(slow.length);

  gate.open();
  await eventually(() => storedTitles(copy)).toEqual(publishedTitles(web.feeds));
  expect(web.requested()).toEqual(web.urls.toSorted());
});

for (const [kind, rate, hangs] of [
  ['is held to its rate', '', false],
  ['hangs, with no rate set', 'off', true],
]) {
  testOnPostgres(`a host with 5,000 feeds that ${kind} does not starve the others`, async () => {
    const deployment = await deploy({ FRESHET_FEED_TIMEOUT: '10m', FRESHET_HOST_RATE_COLLECT: rate });
    const copy = await deployment.startBoth();
    const giant = await startPublishers(1, 5000);
    if (hangs) for (const feed of giant.feeds) feed.instead = () => {};
    const others = await startPublishers(10, 3, 3);
    others.publish();

    await copy.subscribe(giant.urls);
    await eventually(giant.requested).not.toEqual([]);
    await copy.subscribe(others.urls);
    await eventually(() => storedTitles(copy)).toEqual(publishedTitles(others.feeds));
    expect(giant.requested().length).toBeLessThan(200);
  });
}
