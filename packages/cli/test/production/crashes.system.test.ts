import { Code } from '@connectrpc/connect';
import { SECOND } from '@freshet/base/clock';
import { embeddedDatabase, startFreshet } from '@freshet/testkit';
import { expect, onTestFinished, test } from 'vitest';
import {
  deploy,
  eventually,
  expireLeases,
  seeded,
  startCopy,
  storedTitles,
  TIMEOUT,
  testOnPostgres,
  totalPolls,
} from './deployment.ts';
import { createGate, publishedTitles, startPublishers } from './publishers.ts';

/** Only rounds that are asked for, and no time-out on the feeds that a test holds back. */
const ON_REQUEST = { FRESHET_POLL_INTERVAL: 'off', FRESHET_FEED_TIMEOUT: '10m' };

/**
 * Publishes more, asks the first collector for a round, and resolves once `count` polls are saved. A tenth of the
 * feeds answer only after the returned function is called, so the round cannot have ended.
 */
async function reachMidRound(web, collectors, count: number) {
  const polls = () => totalPolls(collectors);
  const gate = createGate();
  for (const feed of web.feeds.filter((_, index) => index % 10 === 9)) feed.instead = gate.wrap(feed.answer);
  web.publish(2);
  const target = (await polls()) + count;
  // The call fails with the crash. The round must go on without it.
  collectors[0].collector.collectFeeds({}).catch(() => {});
  await expect.poll(polls, { interval: 5, timeout: TIMEOUT / 3 }).toBeGreaterThanOrEqual(target);
  return gate.open;
}

/** With no further call, every link is polled without a fault, and the items are exactly those published. */
async function expectRoundToEnd(web, { collector }, reader) {
  async function outcome() {
    const { feedLinks } = await collector.listFeedLinks({ pageSize: 200 });
    const errors = feedLinks.flatMap(({ availability }) => availability.lastError || []);
    return { errors, titles: await storedTitles(reader) };
  }
  await eventually(outcome).toEqual({ errors: [], titles: publishedTitles(web.feeds) });
}

testOnPostgres('killing collectors mid-round, again and again, loses and doubles no item', async () => {
  const deployment = await deploy(ON_REQUEST);
  let collectors = await deployment.startCollectors(2);
  const front = await deployment.startFeeds(collectors[0]);
  const web = await startPublishers(3, 60);
  await front.subscribe(web.urls);

  for (const count of seeded(3, 1, 100)) {
    const [victim, survivor] = collectors;
    const answerTheRest = await reachMidRound(web, collectors, count);
    await victim.stop('SIGKILL');
    answerTheRest();
    collectors = [survivor, await deployment.startCollector()];
    await expireLeases(deployment.env);
    await expectRoundToEnd(web, collectors[0], front);
  }
});

testOnPostgres('a database that crashes mid-round gives unavailable, then every item, with no restart', async () => {
  const deployment = await deploy(ON_REQUEST);
  const collectors = await deployment.startCollectors(2);
  const front = await deployment.startFeeds(collectors[0]);
  const web = await startPublishers(3, 60);
  await front.subscribe(web.urls);

  for (const mode of ['immediate', 'fast']) {
    const answerTheRest = await reachMidRound(web, collectors, 20);
    await deployment.postgres.stop(mode);
    answerTheRest();
    await expect(front.feeds.fetchFeeds({})).rejects.toMatchObject({ code: Code.Unavailable });
    await expect(front.collector.listFeedLinks({})).rejects.toMatchObject({ code: Code.Unavailable });
    for (const copy of [front, ...collectors]) {
      expect([await copy.statusOf('/healthz'), await copy.statusOf('/readyz')]).toEqual([200, 503]);
    }

    await deployment.postgres.start();
    for (const copy of [front, ...collectors]) await eventually(() => copy.statusOf('/readyz')).toBe(200);
    await expireLeases(deployment.env);
    await expectRoundToEnd(web, collectors[0], front);
  }
});

test('killing Freshet mid-round on the embedded database loses and doubles no item', { timeout: TIMEOUT }, async () => {
  const database = await embeddedDatabase();
  onTestFinished(database.remove);
  const env = { ...database.env, ...ON_REQUEST };
  let copy = await startCopy(env);
  const web = await startPublishers(2, 75);
  await copy.subscribe(web.urls);

  for (const count of seeded(2, 1, 75)) {
    const answerTheRest = await reachMidRound(web, [copy], count);
    await copy.stop('SIGKILL');
    answerTheRest();
    await expireLeases(env);
    copy = await startCopy(env);
    await expectRoundToEnd(web, copy, copy);
  }
});

testOnPostgres("a killed collector's links are left alone until its leases end, 30 seconds at most", async () => {
  const deployment = await deploy({ FRESHET_FEED_TIMEOUT: '10m' });
  const victim = await deployment.startCollector();
  const heir = await startFreshet({ ...deployment.env, FRESHET_POLL_INTERVAL: 'off' });
  const web = await startPublishers(1, 2);
  const [leased, free] = web.feeds;
  const gate = createGate();
  leased.instead = gate.wrap(leased.answer);
  web.publish();
  await victim.subscribe([leased.url]);
  await eventually(() => gate.held).toBe(1);
  await victim.stop('SIGKILL');
  gate.open();

  // Asked for together, both links would be taken in one claim if the lease did not stand.
  await heir.add(free.url);
  heir.collector.collectFeeds({}).catch(() => {});
  await eventually(web.requested).toEqual([leased.url, free.url, free.url]);
  expect(await storedTitles(heir)).toEqual(publishedTitles([free]));

  heir.clock.advance(30 * SECOND);
  await expect.poll(() => storedTitles(heir), { timeout: 15 * SECOND }).toEqual(publishedTitles(web.feeds));
});
