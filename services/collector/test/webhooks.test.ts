import { Code } from '@connectrpc/connect';
import { DAY, HOUR, MINUTE, SECOND } from '@freshet/base/clock';
import { clientsOf, page, readMetrics, rss, startFreshet, startPublisher, startReceiver } from '@freshet/testkit';
import { Webhook } from 'standardwebhooks';
import { describe, expect, test } from 'vitest';

/** Freshet, following one feed that has the item "Old". */
async function startScene(env = {}) {
  const [freshet, site, receiver] = await Promise.all([startFreshet(env), startPublisher(), startReceiver()]);
  const entries = [{ title: 'Old' }];
  const link = await freshet.add(site.serve('/feed', rss(entries)));
  const rows = () => freshet.db.execute('select *, xmin::text from webhooks order by id');
  return {
    freshet,
    site,
    receiver,
    link,
    rows,
    async publish(...added) {
      entries.push(...added.map((entry) => (typeof entry === 'string' ? { title: entry } : entry)));
      site.serve('/feed', rss(entries));
      await freshet.collect(link.id);
    },
    async create(request = {}) {
      const { webhook, secret } = await freshet.webhooks.createWebhook({ url: receiver.url, ...request });
      return { webhookId: webhook.id, secret };
    },
    listed: async () => (await freshet.webhooks.listWebhooks({})).webhooks[0],
    /** Until the log has been scanned, and no webhook is being delivered or ready to be. */
    settled: () =>
      expect
        .poll(() =>
          freshet.db.execute(`select from change_log_head join webhook_scan using (position) where not exists (
            select from webhooks
            where lease_token is not null or (not paused and due_at <= '${new Date(freshet.clock.now()).toISOString()}'))`),
        )
        .toHaveLength(1),
  };
}

const never = () => new Promise(() => {});

describe('deliveries', () => {
  test('bring what is new, signed, in the stated form', async () => {
    const { freshet, receiver, create, publish, listed, settled } = await startScene();
    const { secret } = await create({ includeContent: true, includeMarkdown: true });
    await publish({ title: 'Crue éclair 🌊', content: '<p><b>High</b> water</p>' });
    await settled();

    const [{ body, headers, data }, ...others] = receiver.deliveries;
    expect(others).toEqual([]);
    expect(headers['content-type']).toBe('application/json');
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({
      type: 'items.changed',
      timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
      data: {
        items: [
          { title: 'Crue éclair 🌊', contentHtml: '<p><b>High</b> water</p>', contentMarkdown: '**High** water' },
        ],
      },
    });
    expect(await listed()).toMatchObject({ url: receiver.url, lastError: '', lastSuccessAt: expect.anything() });

    await publish('Later');
    for await (const { items } of freshet.feeds.watchFeeds({ cursor: data.cursor })) {
      expect(items.map((item) => item.title)).toEqual(['Later']);
      break;
    }
  });

  test('are signed by both secrets for a day after a rotation', async () => {
    const { freshet, receiver, create, publish, settled } = await startScene();
    const { webhookId, secret: old } = await create();
    const { secret } = await freshet.webhooks.updateWebhook({ webhookId, rotateSecret: true });
    await publish('During');
    await settled();
    const [during] = receiver.deliveries;
    for (const it of [old, secret]) new Webhook(it).verify(during.body, during.headers);

    freshet.clock.advance(DAY);
    await publish('After');
    await settled();
    const { id, body, headers } = receiver.deliveries[1];
    const sentAt = new Date(headers['webhook-timestamp'] * SECOND);
    expect(headers['webhook-signature']).toBe(new Webhook(secret).sign(id, sentAt, body));
  });

  test('of a replay stay under the size limit, however much the content grows as JSON', async () => {
    const { receiver, create, publish, settled } = await startScene();
    const content = '<p>Pictures</p>'.concat('<img src="/a">'.repeat(150));
    await publish(
      ...Array.from({ length: 12 }, (_, n) => ({ title: `Item ${n}`, link: `http://127.0.0.1/${n}`, content })),
    );
    await create({ fromStart: true, includeContent: true });
    await settled();
    const sizes = receiver.deliveries.map(({ body }) => Buffer.byteLength(body));
    expect(new Set(receiver.titles()).size).toBe(13);
    expect(sizes.reduce((a, b) => a + b)).toBeGreaterThan(200_000);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(100_000);
  });

  test('are never empty, and a webhook that nothing concerns is not even written', async () => {
    const { freshet, site, receiver, create, publish, rows, settled } = await startScene({
      FRESHET_LOG_LEVEL: 'debug',
    });
    await create({ channel: 'Quiet' });
    await create({ query: 'heron' });
    await settled();
    const [before] = await rows();
    await publish('Egret');
    await settled();
    expect((await rows())[0]).toEqual(before);
    expect(receiver.deliveries).toEqual([]);

    // Everything above is pruned and forgotten meanwhile, and neither has fallen behind.
    const prunings = () => freshet.logs.filter(({ msg }) => msg === 'pruning ended');
    for (const count of [1, 2]) {
      // Each jump gets a pruning of its own.
      await expect.poll(prunings).toHaveLength(count);
      freshet.clock.advance(8 * DAY);
      await expect.poll(() => freshet.items()).toEqual([]);
      await settled();
    }
    await expect.poll(() => freshet.db.execute('select from item_removals')).toHaveLength(0);
    await freshet.add(site.serve('/quiet', rss([{ title: 'A heron' }])), { channels: ['Quiet'] });
    await expect.poll(receiver.titles).toEqual(['A heron', 'A heron']);
  });

  test('tell of a named link that is unsubscribed, and go on with the others', async () => {
    const { freshet, site, receiver, create, publish, link } = await startScene();
    const other = await freshet.add(site.serve('/other', rss([{ title: 'Other' }])));
    await create({ feedLinkIds: [link.id, other.id] });
    await freshet.collector.removeFeedLink({ feedLinkId: other.id });
    await publish('Still here');
    await expect.poll(receiver.titles).toEqual(['Still here']);
    expect(receiver.deliveries.flatMap(({ data }) => data.removedFeedLinkIds)).toEqual([other.id]);
  });

  test('bring an item whose page alone has the word, with full_text', async () => {
    const { freshet, site, receiver, create, publish, link } = await startScene();
    await freshet.collector.updateFeedLink({ feedLinkId: link.id, overrides: { fullText: true } });
    await create({ query: 'kingfisher' });
    const body = `<article><p>${'The river rose through the night, and a kingfisher left its bank. '.repeat(20)}</p></article>`;
    await publish({ title: 'Flood', link: site.serve('/flood', { headers: { 'content-type': 'text/html' }, body }) });
    await expect
      .poll(() => receiver.deliveries.flatMap(({ data }) => [...data.items, ...data.updatedItems]))
      .toMatchObject([{ title: 'Flood' }]);
  });

  test('reach a quick receiver while more than all the slots wait on slow ones', async () => {
    const { freshet, site, receiver, create, publish } = await startScene();
    const slow = await startReceiver();
    const letGo = [];
    slow.answer = () => new Promise((resolve) => letGo.push(resolve));
    for (const account of ['a', 'b', 'c', 'd']) {
      const { collector, webhooks } = clientsOf(freshet.url, undefined, account);
      await collector.addFeedLink({ url: `${site.origin}/feed` });
      await Promise.all(Array.from({ length: 20 }, () => webhooks.createWebhook({ url: slow.url, fromStart: true })));
    }
    await expect.poll(() => slow.deliveries).toHaveLength(80);
    await create();
    await publish('Quick');
    await expect.poll(receiver.titles).toEqual(['Quick']);
    expect(slow.deliveries).toHaveLength(80);
    slow.answer = () => undefined;
    for (const resolve of letGo) resolve();
  });
});

describe('a failure', () => {
  test.for([500, 404, 302])(
    'such as %i is retried within 10 s with the same id and body, and order is kept',
    async (status) => {
      const { freshet, site, receiver, create, publish, listed, settled } = await startScene();
      receiver.answer = () => ({ status, headers: { location: `${site.origin}/elsewhere` } });
      await create({ fromStart: true });
      await settled();
      expect((await listed()).lastError).toContain(`answered HTTP ${status}`);

      receiver.answer = () => undefined;
      await publish('New');
      freshet.clock.advance(10 * SECOND);
      await expect.poll(receiver.titles).toEqual(['Old', 'Old', 'New']);
      const [first, retry, next] = receiver.deliveries;
      expect([retry.id, retry.body]).toEqual([first.id, first.body]);
      expect(next.id).not.toBe(first.id);
      expect(site.hits('/elsewhere')).toEqual([]);
      expect((await listed()).lastError).toBe('');
    },
  );

  test('is not retried before Retry-After', async () => {
    const { freshet, receiver, create, settled } = await startScene();
    receiver.answer = () => ({ status: 429, headers: { 'retry-after': '600' } });
    await create({ fromStart: true });
    await settled();
    freshet.clock.advance(9 * MINUTE);
    await settled();
    expect(receiver.deliveries).toHaveLength(1);
    freshet.clock.advance(MINUTE);
    await expect.poll(() => receiver.deliveries).toHaveLength(2);
  });

  test('is what a receiver that never answers comes to', async () => {
    const { freshet, receiver, create, listed } = await startScene();
    receiver.answer = never;
    await create({ fromStart: true });
    await expect.poll(() => receiver.deliveries).toHaveLength(1);
    freshet.clock.advance(20 * SECOND);
    await expect.poll(async () => (await listed()).lastError).toContain('timed out after 20s');
  });

  test('still shows in the gauge while the database does not answer', async () => {
    const { freshet, receiver, create, listed } = await startScene();
    receiver.answer = () => ({ status: 410 });
    await create({ fromStart: true });
    await expect.poll(listed).toMatchObject({ paused: true });
    const paused = async () => (await readMetrics(freshet.collectorUrl)).sum('freshet_webhooks{state="paused"}');
    await expect.poll(paused).toBe(1);
    await freshet.db.transaction(async (tx) => {
      await tx.execute('lock table webhooks');
      expect(await paused()).toBe(1);
    });
  });

  test('for three days pauses the webhook, which keeps its place and logs no address', async () => {
    const { freshet, receiver, create, publish, listed, settled } = await startScene({ FRESHET_LOG_LEVEL: 'debug' });
    receiver.answer = () => ({ status: 503 });
    const { webhookId, secret } = await create({ fromStart: true });
    for (const wait of [71 * HOUR, HOUR]) {
      await settled();
      expect((await listed()).paused).toBe(false);
      freshet.clock.advance(wait);
    }
    await expect.poll(listed).toMatchObject({ paused: true, lastError: expect.stringContaining('three days') });
    const metrics = async () => (await readMetrics(freshet.collectorUrl)).text;
    expect(await metrics()).toContain('freshet_webhook_attempts_total{outcome="failed"} 3');
    // A scrape gives the gauge's last value when counting takes over a second.
    await expect.poll(metrics).toContain('freshet_webhooks{state="paused"} 1');

    await publish('New');
    receiver.answer = () => undefined;
    await freshet.webhooks.updateWebhook({ webhookId, paused: false });
    await expect.poll(receiver.titles).toEqual(['Old', 'Old', 'Old', 'Old', 'New']);
    for (const hidden of ['secret-path', secret]) expect(JSON.stringify(freshet.logs)).not.toContain(hidden);
  });

  test('of 413 has the body sent in parts, and an item that fits in none is shortened and named', async () => {
    const { receiver, create, publish, listed, settled } = await startScene();
    const accepted = [];
    receiver.answer = (delivery) => (delivery.body.length > 8000 ? { status: 413 } : void accepted.push(delivery));
    const post = (title, words) => ({ title, description: title, content: `<p>${'word '.repeat(words)}</p>` });
    await create({ includeContent: true });
    await publish(post('A', 1000), post('B', 1000), post('Huge', 3000), post('C', 1000), post('D', 1000));
    await settled();

    const [refused] = receiver.deliveries;
    const huge = refused.data.items.find((item) => item.title === 'Huge');
    expect(accepted.flatMap(({ data }) => data.items)).toEqual(
      refused.data.items.map((item) => (item === huge ? { ...item, contentHtml: '' } : item)),
    );
    expect(accepted.flatMap(({ body }) => JSON.parse(body).shortenedItemId ?? [])).toEqual([huge.id]);
    expect(accepted.map(({ data }) => data.cursor)).toEqual(['', '', '', '', refused.data.cursor]);
    expect(new Set(receiver.deliveries.map(({ id }) => id)).size).toBe(receiver.deliveries.length);

    await publish(post('Last', 3000));
    await settled();
    expect((await listed()).lastError).toContain('too large for the receiver');
    expect(accepted.map(({ body }) => JSON.parse(body).previousId)).toEqual(
      accepted.map((_, n) => accepted[n - 1]?.id),
    );
  });

  test('of 413 keeps, in each part, which of its removals are expiries', async () => {
    const { freshet, receiver, create, publish } = await startScene({
      FRESHET_RETENTION: '1h',
      FRESHET_ITEM_CUTOFF: '1h',
    });
    await publish('Also old');
    const ids = (await freshet.items()).map((item) => item.id).sort();
    const accepted = [];
    receiver.answer = ({ data }) => (data.removedItemIds.length > 1 ? { status: 413 } : void accepted.push(data));
    await create();
    freshet.clock.advance(2 * HOUR);
    await expect.poll(() => accepted).toHaveLength(2);
    expect(accepted.map((data) => [data.removedItemIds, data.expiredItemIds]).sort()).toEqual(
      ids.map((id) => [[id], [id]]),
    );
  });

  test('of 413 to the smallest body is retried like any other', async () => {
    const { freshet, receiver, create, listed, settled } = await startScene();
    receiver.answer = () => ({ status: 413 });
    await create({ fromStart: true });
    await settled();
    expect((await listed()).lastError).toContain('answered HTTP 413');

    receiver.answer = () => undefined;
    freshet.clock.advance(10 * SECOND);
    await expect.poll(async () => (await listed()).lastError).toContain('shortened');
  });

  test('of 413 shows while its Retry-After lasts', async () => {
    const { receiver, create, listed, settled } = await startScene();
    receiver.answer = () => ({ status: 413, headers: { 'retry-after': '600' } });
    await create({ fromStart: true });
    await settled();
    expect((await listed()).lastError).toContain('answered HTTP 413');
  });

  test('of 410 pauses it at once', async () => {
    const { receiver, create, listed } = await startScene();
    receiver.answer = () => ({ status: 410 });
    await create({ fromStart: true });
    await expect.poll(listed).toMatchObject({ paused: true, lastError: expect.stringContaining('410') });
  });

  test('is what an address outside the policy comes to', async () => {
    const { create, listed } = await startScene({ FRESHET_ALLOW_NETWORKS: '127.0.0.1/32' });
    const outside = await startReceiver('127.0.0.2');
    await create({ url: outside.url, fromStart: true });
    await expect.poll(async () => (await listed()).lastError).toContain('is not public');
    expect(outside.deliveries).toEqual([]);
  });
});

describe('a webhook that has fallen behind the log', () => {
  const ENV = { FRESHET_RETENTION: '1h', FRESHET_ITEM_CUTOFF: '1h' };

  /** An item comes and is pruned, and another comes. */
  async function missAnItem({ freshet, publish }) {
    await publish('Missed');
    freshet.clock.advance(2 * HOUR);
    await expect.poll(() => freshet.items()).toEqual([]);
    await publish('Kept');
  }

  test('pauses, and when resumed clears the receiver and replays', async () => {
    const scene = await startScene(ENV);
    const { freshet, receiver, create, listed, settled, link } = scene;
    receiver.answer = () => ({ status: 503, headers: { 'retry-after': '10000' } });
    const { webhookId } = await create({ fromStart: true });
    await settled();
    await missAnItem(scene);
    receiver.answer = () => undefined;
    freshet.clock.advance(50 * MINUTE);
    await expect.poll(listed).toMatchObject({ paused: true, lastError: expect.stringContaining('fell behind') });

    await freshet.webhooks.updateWebhook({ webhookId, paused: false });
    await expect.poll(receiver.titles).toEqual(['Old', 'Old', 'Kept']);
    expect(receiver.deliveries[2].data.removedFeedLinkIds).toEqual([link.id]);
  });

  test('while it was paused needs resuming only once', async () => {
    const scene = await startScene(ENV);
    const { freshet, receiver, create, publish, settled } = scene;
    const { webhookId } = await create();
    await freshet.webhooks.updateWebhook({ webhookId, paused: true });
    await publish('Held');
    await settled();
    await missAnItem(scene);
    expect(receiver.deliveries).toEqual([]);
    await freshet.webhooks.updateWebhook({ webhookId, paused: false });
    await expect.poll(receiver.titles).toEqual(['Kept']);
  });

  test('says once that it replays, even if the links that the receiver holds are forgotten', async () => {
    const { freshet, site, receiver, create, settled, link } = await startScene();
    const replays = () => receiver.deliveries.map(({ body }) => JSON.parse(body).replay);
    const { webhookId } = await create({ fromStart: true });
    await settled();
    await freshet.webhooks.updateWebhook({ webhookId, paused: true });
    await freshet.collector.removeFeedLink({ feedLinkId: link.id });
    await settled();
    freshet.clock.advance(8 * DAY);
    await expect.poll(() => freshet.db.execute('select from account_changes')).toHaveLength(0);
    await freshet.webhooks.updateWebhook({ webhookId, paused: false });
    await settled();
    expect(replays()).toEqual([undefined, true]);

    await freshet.webhooks.updateWebhook({ webhookId, paused: true });
    await freshet.add(site.serve('/other', rss([{ title: 'Other' }])));
    await settled();
    await freshet.db.execute('update webhooks set cursor = null');
    receiver.answer = ({ data }) => (data.items.length * data.removedFeedLinkIds.length ? { status: 413 } : undefined);
    await freshet.webhooks.updateWebhook({ webhookId, paused: false });
    await settled();
    // The refused body, and its two parts.
    expect(replays().slice(2)).toEqual([true, true, undefined]);
  });
});

describe('an alert', () => {
  /** Each delivery's titles, and whatever else it held. */
  const sentTo = (receiver) =>
    receiver.deliveries.map(({ body }) => {
      const { items = [], cursor: _cursor, ...others } = JSON.parse(body).data;
      return [...items.map((item) => item.title), ...Object.keys(others)].join();
    });

  test('sends an item once, when it first matches, and nothing else', async () => {
    const { freshet, site, receiver, create, link, listed, settled } = await startScene();
    const { collector, feeds } = freshet;
    const titles = { a: 'Heron before', b: 'Egret before' };
    async function edit(changes) {
      const entries = Object.entries(Object.assign(titles, changes)).map(([guid, title]) => ({ guid, title }));
      site.serve('/feed', rss(entries));
      await freshet.collect(link.id);
      if (await listed()) await settled();
    }
    await edit({});
    await collector.updateChannel({ channel: 'Birds', query: 'heron', allLinks: true });
    await create({ channel: 'Birds', newItemsOnly: true });
    expect(await listed()).toMatchObject({ newItemsOnly: true });

    await edit({ c: 'Heron new', d: 'Stork new' });
    await edit({ a: 'Heron before, edited', c: 'Heron new, edited' });
    await edit({ b: 'Egret before, and a heron' });
    await edit({ c: 'No such bird' });
    await edit({ c: 'Heron again' });
    const itemIds = (await freshet.items()).map((item) => item.id);
    await feeds.updateItems({ itemIds, saved: true, addLabels: ['Seen'] });
    await feeds.markRead({});
    await collector.updateChannel({ channel: 'Birds', query: 'heron OR stork' });
    await collector.updateFeedLink({ feedLinkId: link.id, overrides: { filter: '-again' } });
    await settled();
    await feeds.updateItems({ itemIds: itemIds.slice(0, 1), read: false });
    const other = await freshet.add(site.serve('/other', rss([{ title: 'Stork elsewhere' }, { title: 'Swan' }])));
    await settled();
    await collector.removeFeedLink({ feedLinkId: other.id });
    await settled();
    expect(sentTo(receiver)).toEqual(['Heron new', 'Egret before, and a heron', 'Stork elsewhere']);
    // The two that it sent of this link, and the one that matched before it.
    expect(await freshet.db.execute('select from alerted_items')).toHaveLength(3);
  });

  test('does not send an item again that was pruned and comes back', async () => {
    const { freshet, receiver, create, publish, link, settled } = await startScene();
    await create({ query: 'heron', newItemsOnly: true });
    await publish({ title: 'Heron', date: freshet.clock.now() - HOUR });
    await settled();
    freshet.clock.advance(8 * DAY);
    await expect.poll(() => freshet.db.execute('select from items')).toHaveLength(0);

    await freshet.collector.updateFeedLink({ feedLinkId: link.id, overrides: { archive: true } });
    await publish('Another heron');
    await settled();
    expect(await freshet.items({ query: 'heron' })).toHaveLength(2);
    expect(sentTo(receiver)).toEqual(['Heron', 'Another heron']);
  });

  test('does not send the items again when its subscription moves off a shared link', async () => {
    const { freshet, site, receiver, create, publish, link, settled } = await startScene();
    await clientsOf(freshet.url, undefined, 'bob').collector.addFeedLink({ url: `${site.origin}/feed` });
    await create({ newItemsOnly: true });
    const heron = { title: 'Heron', guid: 'heron', date: freshet.clock.now() - HOUR };
    await publish(heron);
    await settled();

    const moved = await freshet.collector.updateFeedLink({ feedLinkId: link.id, overrides: { charset: 'utf-8' } });
    expect(moved.feedLink.id).not.toBe(link.id);
    for (const entries of [
      [{ title: 'Old' }, heron],
      [{ ...heron, title: 'Heron, edited' }, { title: 'Stork' }],
    ]) {
      site.serve('/feed', rss(entries));
      await freshet.collect(moved.feedLink.id);
      await settled();
    }
    expect(sentTo(receiver)).toEqual(['Heron', 'Stork']);

    await freshet.add(site.serve('/other', rss([{ title: 'Old', description: 'Only the title is the same.' }])));
    await settled();
    expect(sentTo(receiver)).toEqual(['Heron', 'Stork', 'Old']);
  });

  test('does not send the items again when their link is added again within a week', async () => {
    const { freshet, site, receiver, create, publish, link, settled } = await startScene();
    await create({ query: 'heron', newItemsOnly: true });
    await publish('Heron');
    await settled();
    await freshet.collector.removeFeedLink({ feedLinkId: link.id });
    const again = await freshet.add(site.serve('/feed', rss([{ title: 'Heron' }, { title: 'Another heron' }])));
    await settled();
    expect(sentTo(receiver)).toEqual(['Heron', 'Another heron']);

    await freshet.collector.removeFeedLink({ feedLinkId: again.id });
    const remembered = () => freshet.db.execute('select from alerted_entries');
    expect(await remembered()).toHaveLength(2);
    freshet.clock.advance(8 * DAY);
    await expect.poll(remembered).toHaveLength(0);
  });

  test('goes by the articles that a neighbour had stored, once full text is turned on', async () => {
    const { freshet, site, receiver, create, publish, link, settled } = await startScene();
    const bob = clientsOf(freshet.url, undefined, 'bob');
    await bob.collector.addFeedLink({ url: `${site.origin}/feed`, overrides: { fullText: true } });
    await create({ query: 'kingfisher', newItemsOnly: true });
    await publish({
      title: 'Flood',
      link: site.serve('/flood', page({ title: 'Flood', body: '<p>A kingfisher.</p>' })),
    });
    await expect.poll(async () => (await bob.feeds.fetchFeeds({ query: 'kingfisher' })).items).toHaveLength(1);
    await settled();
    await freshet.collector.updateFeedLink({ feedLinkId: link.id, overrides: { fullText: true } });
    await settled();
    expect(sentTo(receiver)).toEqual(['Flood']);
  });

  test("sends nothing of a neighbour's backfill when full text is turned on", async () => {
    const { freshet, site, receiver, create, link, settled } = await startScene();
    await create({ query: 'kingfisher', newItemsOnly: true });
    const address = site.serve('/flood', page({ title: 'Flood', body: '<p>A kingfisher.</p>' }));
    const next = site.serve('/older', rss([{ title: 'Flood', link: address, date: freshet.clock.now() - 3 * DAY }]));
    site.serve(
      '/feed',
      rss([{ title: 'Old' }], { xml: `<link xmlns="http://www.w3.org/2005/Atom" rel="next" href="${next}"/>` }),
    );
    const bob = clientsOf(freshet.url, undefined, 'bob');
    await bob.collector.addFeedLink({ url: `${site.origin}/feed`, overrides: { archive: true, fullText: true } });
    await bob.collector.collectFeeds({});
    await expect.poll(async () => (await bob.feeds.fetchFeeds({ query: 'kingfisher' })).items).toHaveLength(1);
    await freshet.collector.updateFeedLink({ feedLinkId: link.id, overrides: { fullText: true } });
    await settled();
    expect(await freshet.items({ query: 'kingfisher' })).toHaveLength(1);
    expect(sentTo(receiver)).toEqual([]);
  });

  test('goes by the full text too', async () => {
    const { freshet, site, receiver, create, publish, link, settled } = await startScene();
    await freshet.collector.updateFeedLink({ feedLinkId: link.id, overrides: { fullText: true } });
    await create({ query: 'kingfisher', newItemsOnly: true });
    const post = (title) => ({
      title,
      link: site.serve(`/${title}`, page({ title, body: `<p>A kingfisher saw the ${title}.</p>` })),
    });
    await publish(post('Kingfisher'), post('Flood'));
    await expect.poll(async () => (await freshet.items()).filter((item) => item.revision > 1)).toHaveLength(2);
    await settled();
    expect(sentTo(receiver).join().split(',').sort()).toEqual(['Flood', 'Kingfisher']);
  });

  test('is retried as it was by another copy, and replays only what it missed', async () => {
    const { freshet, receiver, create, publish, settled } = await startScene();
    receiver.answer = () => ({ status: 503 });
    const { webhookId } = await create({ fromStart: true, newItemsOnly: true });
    await settled();
    await freshet.stop();
    receiver.answer = () => undefined;
    freshet.clock.advance(MINUTE);
    const copy = await startFreshet(freshet.env, { clock: freshet.clock });
    await expect.poll(() => receiver.deliveries).toHaveLength(2);
    expect(new Set(receiver.deliveries.map(({ id, body }) => id + body)).size).toBe(1);
    Object.assign(freshet, copy);

    await settled();
    await copy.webhooks.updateWebhook({ webhookId, paused: true });
    await publish('Missed');
    await settled();
    await copy.db.execute('update webhooks set cursor = null');
    await copy.webhooks.updateWebhook({ webhookId, paused: false });
    await settled();
    expect(sentTo(receiver)).toEqual(['Old', 'Old', 'Missed']);
  });

  test('that is made over very many matches lists only the newest, and still sends none of them', async () => {
    const { freshet, site, receiver, create, link, settled } = await startScene();
    const publish = async (...titles) => {
      site.serve('/feed', rss(titles.map((title, n) => ({ guid: `${n}`, title }))));
      await freshet.collect(link.id);
    };
    await publish('First');
    await freshet.db.execute(`
      insert into items (feed_link_id, url_key, guid_key, title_key, text_key, fingerprint, fetched_at, time, url, title,
        description, categories, enclosures, og_image_url, content_html, search, word_count)
      select ${link.id}, 0, n, 0, 0, n, now(), now(), '', '', '', '{}', '[]', '', '', '', 0 from generate_series(1, 10001) n`);
    await create({ newItemsOnly: true });
    await publish('First, edited', 'Second');
    await settled();
    expect(sentTo(receiver)).toEqual(['Second']);
    expect(await freshet.db.execute('select count(*)::int from alerted_items')).toEqual([{ count: 10_002 }]);
  });
});

describe('managing', () => {
  test.for([
    [{ url: '' }, Code.InvalidArgument, 'url must be an absolute http or https URL'],
    [{ url: 'ftp://127.0.0.1/' }, Code.InvalidArgument, 'url must be an absolute http or https URL'],
    [{ url: `http://127.0.0.1/${'a'.repeat(2000)}` }, Code.InvalidArgument, 'the limit is 2000'],
    [{ query: '-only' }, Code.InvalidArgument, 'only excludes'],
    [{ query: 'a\0b' }, Code.InvalidArgument, 'control characters'],
    [{ feedLinkIds: ['99'] }, Code.NotFound, 'no feed link'],
  ])('refuses a bad request, case %#', async ([request, code, message]) => {
    const { create } = await startScene();
    await expect(create(request)).rejects.toMatchObject({ code, rawMessage: expect.stringContaining(message) });
  });

  test('allows an account 20, lists them by pages, and frees a place on deleting', async () => {
    const { freshet, create } = await startScene();
    const results = await Promise.allSettled(Array.from({ length: 22 }, () => create()));
    expect(results.flatMap((result) => result.reason?.code ?? [])).toEqual([
      Code.ResourceExhausted,
      Code.ResourceExhausted,
    ]);
    const first = await freshet.webhooks.listWebhooks({ pageSize: 15 });
    const second = await freshet.webhooks.listWebhooks({ pageToken: first.nextPageToken });
    expect([first.webhooks.length, second.webhooks.length, second.nextPageToken]).toEqual([15, 5, '']);

    const webhookId = first.webhooks[0].id;
    await freshet.webhooks.deleteWebhook({ webhookId });
    await expect(freshet.webhooks.deleteWebhook({ webhookId })).rejects.toMatchObject({ code: Code.NotFound });
    await create();
  });

  test("sends a URL's credentials and never shows them, and stores no secret in the clear", async () => {
    const { receiver, create, listed, rows } = await startScene({ FRESHET_SECRET_KEYS: 'ab'.repeat(32) });
    const { secret } = await create({ url: receiver.url.replace('//', '//ann:p%40ss-100%@'), fromStart: true });
    await expect.poll(() => receiver.deliveries).toHaveLength(1);
    const [{ body, headers }] = receiver.deliveries;
    new Webhook(secret).verify(body, headers);
    expect(headers.authorization).toBe(`Basic ${btoa('ann:p@ss-100%')}`);
    expect((await listed()).url).toBe(receiver.url);
    expect(JSON.stringify(await rows())).not.toMatch(/whsec_|secret-path/);
  });
});
