import { clientsOf, rss, startPublisher, startReceiver } from '@freshet/testkit';
import { expect } from 'vitest';
import { deploy, eventually, runSql, startCopy, testOnPostgres } from './deployment.ts';
import { range } from './publishers.ts';

const FEEDS = 20;
const ITEMS_PER_FEED = 500;
/** The receiver never answers these deliveries, so that their sender is killed in the middle of one. */
const HELD = [20, 60];

testOnPostgres('a receiver gets 10,000 items in order while two collectors are killed in turn', async () => {
  const deployment = await deploy({ FRESHET_POLL_INTERVAL: 'off', FRESHET_ITEM_MAX_COUNT: String(ITEMS_PER_FEED) });
  // Each copy has a User-Agent of its own, which tells the receiver who is sending.
  const copies = new Map();
  async function startCopyNamed(name: string) {
    copies.set(name, await startCopy({ ...deployment.env, FRESHET_USER_AGENT: name }, 'collector'));
  }
  const [site, receiver] = await Promise.all([startPublisher(), startReceiver(), ...['a', 'b'].map(startCopyNamed)]);
  const { deliveries } = receiver;
  receiver.answer = () => (HELD.includes(deliveries.length) ? new Promise(() => {}) : undefined);
  await clientsOf(copies.get('a').url).webhooks.createWebhook({ url: receiver.url });

  const published = [];
  for (const [round, heldAt] of HELD.entries()) {
    const [{ collector }] = copies.values();
    for (const feed of range(FEEDS / HELD.length)) {
      const entries = range(ITEMS_PER_FEED).map((n) => ({ title: `${round} ${feed} ${n}` }));
      const url = site.serve(`/${round}/${feed}`, rss([]));
      const { feedLink } = await collector.addFeedLink({ url });
      site.serve(`/${round}/${feed}`, rss(entries));
      await collector.collectFeeds({ feedLinkIds: [feedLink.id] });
      published.push(...entries.map(({ title }) => title));
    }
    await eventually(() => deliveries.length).toBeGreaterThanOrEqual(heldAt);
    const sender = deliveries[heldAt - 1].headers['user-agent'];
    await copies.get(sender).stop('SIGKILL');
    copies.delete(sender);
    // This saves waiting out the dead copy's lease, which must end within a minute.
    await runSql(
      deployment.env,
      `update webhooks set due_at = now() where pending_id = '${deliveries[heldAt - 1].id}' and due_at < now() + '1 minute'`,
    );
    if (round === 0) await startCopyNamed('c');
  }

  await eventually(() => new Set(receiver.titles()).size).toBe(FEEDS * ITEMS_PER_FEED);
  const firsts = deliveries.filter(({ id }, n) => id !== deliveries[n - 1]?.id);
  const items = firsts.flatMap(({ data }) => data.items);
  expect(items.map(({ title }) => title).sort()).toEqual(published.sort());
  const ids = items.map(({ id }) => Number(id));
  expect(ids).toEqual(ids.toSorted((a, b) => a - b));
  expect(deliveries).toHaveLength(firsts.length + HELD.length);
  for (const heldAt of HELD) {
    const [cutOff, retry] = deliveries.slice(heldAt - 1);
    expect([retry.id, retry.body]).toEqual([cutOff.id, cutOff.body]);
  }
});
