import { DAY, HOUR } from '@freshet/base/clock';
import { clientsOf, page, startFreshet, startPublisher, startReceiver } from '@freshet/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { atom, isPruningDone } from './model/actions.ts';
import { Mirror } from './model/mirror.ts';
import { failureOf, range, titles } from './scenes.ts';

// A shared link looks as it would if the account were alone.

const duration = (ms) => ({ seconds: BigInt(ms / 1000) });

async function startScene(env = {}) {
  const freshet = await startFreshet({ FRESHET_LOG_LEVEL: 'debug', ...env });
  const site = await startPublisher();
  const prunings = () => freshet.logs.filter(isPruningDone).length;
  await expect.poll(prunings).toBe(1);

  function as(name) {
    const { feeds, collector, webhooks } = clientsOf(freshet.url, undefined, name);
    const list = async (request = {}) => (await feeds.fetchFeeds({ maxAge: {}, pageSize: 200, ...request })).items;
    const cursor = async () => (await feeds.fetchFeeds({})).watchCursor;
    return {
      feeds,
      collector,
      webhooks,
      list,
      cursor,
      titles: async (request) => titles(await list(request)).sort(),
      add: (url, overrides = {}) => collector.addFeedLink({ url, overrides }),
      leave: (feedLinkId) => collector.removeFeedLink({ feedLinkId }),
      async override(feedLinkId, overrides) {
        await collector.updateFeedLink({ feedLinkId, overrides });
        await collector.collectFeeds({ feedLinkIds: [feedLinkId] });
      },
      /** The messages from a cursor to the log's head. */
      async messagesSince(start) {
        const [end, messages] = [await cursor(), []];
        const positionOf = (token) => Number(Buffer.from(token, 'base64url').toString().split(',')[1]);
        const hangUp = new AbortController();
        for await (const message of feeds.watchFeeds({ cursor: start }, { signal: hangUp.signal })) {
          messages.push(message);
          if (positionOf(message.cursor) >= positionOf(end)) break;
        }
        hangUp.abort();
        return messages;
      },
    };
  }

  return {
    freshet,
    site,
    as,
    ann: as('ann'),
    bob: as('bob'),
    post: (guid, age) => ({ guid, title: guid, date: age === undefined ? undefined : freshet.clock.now() - age }),
    async pass(ms) {
      const before = prunings();
      freshet.clock.advance(ms);
      await expect.poll(prunings).toBeGreaterThan(before);
    },
  };
}

const gather = (messages, field) => messages.flatMap((message) => message[field]);

test('what one retention has pruned comes back for a newcomer whose limits admit it, and for nobody else', async () => {
  const { site, ann, bob, post, pass } = await startScene();
  const url = site.serve('/feed', atom([post('dated', 0), post('undated')]));
  await ann.add(url, { retention: duration(HOUR), itemCutoff: duration(HOUR) });
  await pass(2 * HOUR);
  const cursor = await ann.cursor();

  expect(titles((await bob.add(url)).items).sort()).toEqual(['dated', 'undated']);
  expect([await ann.titles(), gather(await ann.messagesSince(cursor), 'items')]).toEqual([[], []]);
});

test.for([
  ['hidden', 2 * DAY, {}],
  ['pruned', 8 * DAY, {}],
  ['in an archive', 8 * DAY, { archive: true }],
])("a newcomer has undated entries for its full time, though a neighbour's are %s", async ([, age, overrides]) => {
  const { freshet, site, as, ann, bob, post, pass } = await startScene();
  const early = [post('undated'), { ...post('postdated'), date: freshet.clock.now() + 100 * DAY }, post('dated', 0)];
  const url = site.serve('/feed', atom([...early, post('dropped')]));
  await ann.add(url, overrides);
  await pass(age + HOUR);
  site.serve('/feed', atom(early));
  await ann.collector.collectFeeds({});
  const [hers, cursor] = [await ann.titles(), await ann.cursor()];

  async function displayOf({ feeds, collector }) {
    const { items, total } = await feeds.fetchFeeds({ includeTotal: true });
    const [{ unreadCount }] = (await collector.listFeedLinks({})).feedLinks;
    const matches = titles((await feeds.fetchFeeds({ query: 'undated' })).items);
    return [titles(items).sort(), total, unreadCount, matches];
  }
  const cyd = as('cyd');
  await cyd.collector.importOpml({ opml: Buffer.from(`<opml><body><outline xmlUrl="${url}"/></body></opml>`) });
  const { result } = await bob.add(url);
  expect(result.notice).not.toContain('Found');
  await pass(22 * HOUR);
  for (const newcomer of [bob, cyd])
    expect(await displayOf(newcomer)).toEqual([['postdated', 'undated'], 2, 2, ['undated']]);
  await pass(3 * HOUR);
  expect(await displayOf(bob)).toEqual([[], 0, 0, []]);
  expect(gather(await ann.messagesSince(cursor), 'items')).toEqual([]);
  expect(await ann.titles()).toEqual(hers);

  await pass(5 * DAY);
  expect(await bob.titles()).toEqual(['postdated', 'undated']);
  await pass(DAY);
  expect(await bob.titles()).toEqual([]);
  expect(await freshet.db.execute('select from items')).toHaveLength(overrides.archive ? 4 : 0);
});

test('an archive that is turned off and on gets back what the feed lists, but not what was withdrawn', async () => {
  const { site, ann, post, pass } = await startScene();
  const [kept, withdrawn, withdrawnLater] = [post('kept', 20 * DAY), post('w1', 20 * DAY), post('w2', 20 * DAY)];
  const url = site.serve('/feed', atom([kept, withdrawn, withdrawnLater]));
  const { id } = (await ann.add(url, { archive: true })).feedLink;
  site.serve('/feed', atom([kept, withdrawnLater], 'w1'));
  await ann.override(id, { archive: false });
  await pass(2 * HOUR);
  expect(await ann.titles()).toEqual([]);
  site.serve('/feed', atom([kept], 'w2'));
  await ann.collector.collectFeeds({});

  site.serve('/feed', atom([kept, withdrawn, withdrawnLater]));
  await ann.override(id, { archive: true });
  expect(await ann.titles()).toEqual(['kept']);

  // With no poll between, the document looks as if it had been read with these limits.
  await ann.collector.updateFeedLink({ feedLinkId: id, overrides: { archive: false, paused: true } });
  await pass(2 * HOUR);
  await ann.override(id, { archive: true, paused: false });
  expect(await ann.titles()).toEqual(['kept']);
});

test("counts and notices go by the account's own limits beside a neighbour's archive", async () => {
  const { site, as, ann, post } = await startScene();
  const posts = [post('new', HOUR), post('old', 20 * DAY)];
  await ann.add(site.serve('/shared', atom(posts)), { archive: true });

  async function toldOf(name) {
    const { add, collector } = as(name);
    const added = await add(site.serve(`/${name}`, atom(posts)));
    site.serve(`/${name}`, atom([post('hidden', 30 * HOUR), post('older', 30 * DAY), ...posts]));
    const [{ feedLinkId: _id, ...result }] = (await collector.collectFeeds({})).results;
    const [{ availability }] = (await collector.listFeedLinks({})).feedLinks;
    return [added.result.notice, result, availability.notice, availability.itemsOutsideWindow];
  }
  const alone = await toldOf('alone');
  expect(alone[1]).toMatchObject({ itemsNew: 1, itemsOutsideWindow: 2, notice: expect.stringContaining('Found 1') });
  expect(await toldOf('shared')).toEqual(alone);
});

test('items that are kept for their saver do not exist for the next subscriber', async () => {
  const { site, ann, bob, post } = await startScene();
  const listed = [post('listed', HOUR), post('not saved', HOUR)];
  const url = site.serve('/feed', atom([...listed, post('withdrawn', HOUR), post('dropped', HOUR)]));
  const { feedLink, items } = await ann.add(url);
  const itemIds = items.filter((item) => item.title !== 'not saved').map((item) => item.id);
  await ann.feeds.updateItems({ itemIds, saved: true });
  site.serve('/feed', atom(listed, 'withdrawn'));
  await ann.collector.collectFeeds({});
  await ann.leave(feedLink.id);

  for (const { items } of [await bob.collector.previewFeed({ url }), await bob.add(url)]) {
    expect(titles(items).sort()).toEqual(['listed', 'not saved']);
  }
  expect(await bob.titles({ itemIds })).toEqual(['listed']);
  expect(await ann.titles({ saved: true })).toEqual(['dropped', 'listed', 'withdrawn']);
});

test("a neighbour's archive sends nothing to a stream or webhook, as it comes or as it goes", async () => {
  const { freshet, site, ann, bob, post, pass } = await startScene();
  const posts = [post('new', HOUR), ...range(600).map((n) => post(`old ${n}`, 8 * DAY + n * HOUR))];
  const url = site.serve('/feed', atom(posts));
  const { id } = (await bob.add(url)).feedLink;
  const [receiver, bodies] = [await startReceiver(), []];
  receiver.answer = ({ data }) => void bodies.push(data);
  await bob.webhooks.createWebhook({ url: receiver.url });
  const cursor = await bob.cursor();

  const { items } = await ann.add(url, { archive: true });
  expect(await failureOf(bob.feeds.updateItems({ itemIds: [items[1].id], saved: true }))).toMatch(/^NotFound/);
  expect(await bob.titles()).toEqual(['new']);
  await ann.override(id, { archive: false });
  await pass(2 * HOUR);
  expect(await freshet.db.execute('select from items')).toHaveLength(1);
  site.serve('/feed', atom([post('later', 0), ...posts]));
  await bob.collector.collectFeeds({});

  await expect.poll(() => titles(gather(bodies, 'items'))).toEqual(['later']);
  const messages = await bob.messagesSince(cursor);
  expect(titles(gather(messages, 'items'))).toEqual(['later']);
  expect(gather([...messages, ...bodies], 'removedItemIds')).toEqual([]);
});

test("an archive that begins between two prunings brings nothing from just past a neighbour's retention", async () => {
  const { freshet, site, ann, bob, post } = await startScene();
  const url = site.serve('/feed', atom([post('new', HOUR), post('nearly a week old', 7 * DAY - HOUR / 4)]));
  await bob.add(url);
  freshet.clock.advance(HOUR / 2);
  await ann.add(url, { archive: true });
  expect([await ann.titles(), await bob.titles()]).toEqual([['nearly a week old', 'new'], ['new']]);
});

test("a stream hears of its own retention beside a neighbour's archive, and tells it from a retraction", async () => {
  const { site, ann, bob, post, pass } = await startScene();
  const aging = post('aging', DAY);
  const url = site.serve('/feed', atom([aging, post('withdrawn', 2 * DAY - HOUR)]));
  await ann.add(url, { archive: true });
  const ids = (await bob.add(url)).items.map((item) => item.id);
  const [hers, his] = [await ann.cursor(), await bob.cursor()];
  site.serve('/feed', atom([aging], 'withdrawn'));
  await bob.collector.collectFeeds({});
  await pass(6 * DAY + HOUR);

  const messages = await bob.messagesSince(his);
  expect([gather(messages, 'removedItemIds').sort(), gather(messages, 'expiredItemIds')]).toEqual([
    ids.toSorted(),
    [ids[0]],
  ]);
  expect(gather(await ann.messagesSince(hers), 'removedItemIds')).toEqual([ids[1]]);
  expect([await ann.titles(), await bob.titles()]).toEqual([['aging'], []]);
});

test.for([true, false])(
  'a retraction reaches those for whom the item has expired; a neighbour keeps it: %s',
  async (isKept) => {
    const { site, ann, bob, post, pass } = await startScene();
    const url = site.serve('/feed', atom([post('withdrawn', DAY)]));
    if (isKept) await ann.add(url, { archive: true });
    const ids = (await bob.add(url)).items.map((item) => item.id);
    await pass(6 * DAY + HOUR);
    const cursor = await bob.cursor();
    site.serve('/feed', atom([post('new', HOUR)], 'withdrawn'));
    await bob.collector.collectFeeds({});

    const messages = await bob.messagesSince(cursor);
    expect([gather(messages, 'removedItemIds'), gather(messages, 'expiredItemIds')]).toEqual([ids, []]);
  },
);

test.for([true, false])(
  'a retracted item is not said to expire on being unsaved; its link is left: %s',
  async (isLeft) => {
    const { site, bob, post, pass } = await startScene();
    const { items } = await bob.add(site.serve('/feed', atom([post('withdrawn', HOUR)])));
    const itemIds = [items[0].id];
    await bob.feeds.updateItems({ itemIds, saved: true });
    const cursor = await bob.cursor();
    site.serve('/feed', atom([post('new', HOUR)], 'withdrawn'));
    await bob.collector.collectFeeds({});
    if (isLeft) await bob.collector.removeFeedLink({ feedLinkId: items[0].feedLinkId });
    await bob.feeds.updateItems({ itemIds, saved: false });
    // By now the item has been deleted, and only the log knows why.
    if (!isLeft) await pass(2 * DAY);

    const messages = await bob.messagesSince(cursor);
    expect([gather(messages, 'removedItemIds'), gather(messages, 'expiredItemIds')]).toEqual([itemIds, []]);
  },
);

test('MarkRead spares what reached the account after its cursor, although a neighbour had stored it', async () => {
  const { site, ann, bob, post } = await startScene();
  const url = site.serve('/feed', atom([post('new', HOUR), post('old', 20 * DAY)]));
  await ann.add(url, { archive: true });
  const beforeAdding = await bob.cursor();
  const { id } = (await bob.add(url)).feedLink;
  for (const query of ['', 'new']) await bob.feeds.markRead({ watchCursor: beforeAdding, query });
  expect(await bob.titles({ read: false })).toEqual(['new']);

  const beforeWidening = await bob.cursor();
  await bob.override(id, { archive: true });
  expect(titles(gather(await bob.messagesSince(beforeWidening), 'items'))).toEqual(['old']);
  await bob.feeds.markRead({ watchCursor: beforeWidening });
  expect(await bob.titles({ read: false })).toEqual(['old']);
});

test('an item that is unsaved after its feed has gone can be saved again for a day', async () => {
  const { freshet, site, ann, post, pass } = await startScene();
  const { feedLink, items } = await ann.add(site.serve('/feed', atom([post('post', 0)])));
  const save = (saved) => ann.feeds.updateItems({ itemIds: [items[0].id], saved });
  await save(true);
  await ann.leave(feedLink.id);
  await save(false);
  await pass(23 * HOUR);
  expect(await ann.titles({ saved: true })).toEqual([]);
  await save(true);
  await pass(2 * DAY);
  expect(await ann.titles({ saved: true })).toEqual(['post']);

  await save(false);
  await pass(25 * HOUR);
  expect(await failureOf(save(true))).toMatch(/^NotFound/);
  expect(await freshet.db.execute('select from feed_links')).toHaveLength(0);
});

test("a longer retention of the server's brings back what its feeds still list", async () => {
  const { freshet, site, ann, post, pass } = await startScene({ FRESHET_RETENTION: '1h', FRESHET_ITEM_CUTOFF: '1h' });
  await ann.add(site.serve('/feed', atom([post('undated')])));
  await pass(2 * HOUR);
  expect(await ann.titles()).toEqual([]);
  freshet.settings.retention = DAY;
  await pass(2 * HOUR);
  await ann.collector.collectFeeds({});
  expect(await ann.titles()).toEqual(['undated']);
});

test('marking waits for no lock on a link', async (context) => {
  context.skip(!process.env.FRESHET_TEST_DATABASE_URL, 'needs a PostgreSQL server: set FRESHET_TEST_DATABASE_URL');
  const { freshet, site, ann, post } = await startScene();
  const { items } = await ann.add(site.serve('/feed', atom([post('a', 0), post('b', 0)])));
  await freshet.db.transaction(async (tx) => {
    await tx.execute('select from feed_links for no key update');
    await ann.feeds.updateItems({ itemIds: [items[0].id], saved: true });
    await ann.feeds.markRead({});
  });
  expect([await ann.titles({ read: true }), await ann.titles({ saved: true })]).toEqual([['a', 'b'], [items[0].title]]);
});

const SEEDS = process.env.FRESHET_TEST_SEEDS?.split(',').map(Number) ?? [1];
const STEPS = process.env.FRESHET_TEST_FULL ? 40 : 12;

// Neighbours may add items that are within the account's retention. So that nothing at all may differ, its window
// is as long as its retention, and the feed goes on listing every entry that it has not withdrawn.
const LIMITS = [10 * HOUR, 30 * HOUR, 0].map((age) => ({
  retention: duration(age),
  itemCutoff: duration(age),
  displayMaxAge: duration(age / 2),
}));

test.for(SEEDS)('the same calls give the same, alone and beside busy neighbours, seed %i', async (seed) => {
  const { freshet, site, as, post, pass } = await startScene({
    FRESHET_STORIES: 'off',
    FRESHET_ITEM_MAX_COUNT: 'off',
  });
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: STEPS * 40 });
  const pick = (choices) => choices[numbers.pop() % choices.length];
  const personAt = (name, path) => ({
    ...as(name),
    url: site.origin + path,
    linkId: '',
    mirror: new Mirror(),
    resume: '',
  });
  const twins = [personAt('alone', '/alone'), personAt('beside', '/shared')];
  const neighbours = ['one', 'two'].map((name) => personAt(name, '/shared'));
  for (const twin of twins) twin.resume = await twin.cursor();

  const postWithPage = (guid, age) => ({
    ...post(guid, age),
    link: site.serve(`/${guid}`, page({ body: `<p>In week ${guid} a heron was seen among the reeds.</p>` })),
  });
  let listed = [postWithPage('undated')];
  const withdrawn = [];
  async function publish() {
    for (const path of ['/alone', '/shared']) site.serve(path, atom(listed, withdrawn.at(-1)));
    for (const { collector, linkId } of [...twins, ...neighbours]) if (linkId) await collector.collectFeeds({});
  }
  await publish();

  const mark = (change) => async (person, choice) => {
    const items = (await person.list(change.saved === false ? { saved: true } : {})).sort((a, b) =>
      a.title.localeCompare(b.title),
    );
    if (items.length > 0) await person.feeds.updateItems({ itemIds: [items[choice % items.length].id], ...change });
  };
  async function follow(person, choice) {
    const limits = LIMITS[choice % LIMITS.length];
    const overrides = { ...limits, fullText: neighbours.includes(person) };
    if (person.linkId) await person.override(person.linkId, overrides);
    else person.linkId = (await person.add(person.url, overrides)).feedLink.id;
  }
  async function leave(person) {
    if (person.linkId) await person.leave(person.linkId);
    person.linkId = '';
  }
  const markAll = (person) => person.feeds.markRead({});
  const calls = [
    follow,
    follow,
    follow,
    leave,
    markAll,
    mark({ read: true }),
    mark({ saved: true }),
    mark({ saved: false }),
  ];

  const describe = (items) => [...items].map(({ title, read, saved }) => `${title} ${read} ${saved}`).sort();
  async function observe(twin) {
    const messages = await twin.messagesSince(twin.resume);
    for (const message of messages) twin.mirror.apply(message);
    twin.resume = messages.at(-1).cursor;
    const items = await twin.list();
    const { feedLinks } = await twin.collector.listFeedLinks({});
    expect(describe(twin.mirror.items.values())).toEqual(describe(items));
    return {
      items: describe(items),
      onDisplay: await twin.titles({ maxAge: undefined }),
      saved: describe(await twin.list({ saved: true })),
      matches: await twin.titles({ query: 'heron' }),
      words: items.map((item) => item.wordCount).sort(),
      unread: feedLinks.map((link) => link.unreadCount),
      arrived: titles(gather(messages, 'items').filter((item) => !item.saved)).sort(),
    };
  }

  // A neighbour has seen an undated entry long before the twins come.
  await follow(neighbours[0], 1);
  await pass(16 * HOUR);

  let [mostItems, mostArticles] = [0, 0];
  for (const step of range(STEPS)) {
    for (const _ of range(2)) await pick(calls)(pick(neighbours), numbers.pop());
    const event = pick(['call', 'call', 'call', 'call', 'publish', 'publish', 'withdraw', 'pass']);
    if (event === 'call') {
      const [call, choice] = [pick(calls), numbers.pop()];
      for (const twin of twins) await call(twin, choice);
    } else if (event === 'pass') await pass(8 * HOUR);
    else {
      if (event === 'publish')
        listed.push(...[1, 17, 41, undefined].map((hours) => postWithPage(`${step}.${hours}`, hours && hours * HOUR)));
      // A saver hears of a retraction only while someone polls the link, so that is when they happen.
      else if (listed.length > 0 && twins[0].linkId) withdrawn.push(pick(listed).guid);
      listed = listed.filter(({ guid }) => !withdrawn.includes(guid));
      await publish();
    }
    const [alone, beside] = await Promise.all(twins.map(observe));
    expect(beside, `at step ${step}: ${event}`).toEqual(alone);
    mostItems = Math.max(mostItems, alone.items.length);
    mostArticles = Math.max(mostArticles, (await freshet.db.execute('select from item_articles')).length);
  }
  expect(mostItems).toBeGreaterThan(3);
  expect(mostArticles).toBeGreaterThan(0);
});
