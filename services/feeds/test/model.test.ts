import { clientsOf, scaled, startFreshet, startPublisher } from '@freshet/testkit';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { ACTIONS, CHANNELS, isPruningDone, publish } from './model/actions.ts';
import { StreamMirror, WebhookMirror } from './model/mirror.ts';
import { Model } from './model/model.ts';

const STEPS = scaled(120);
/** A seed is slow on the embedded database, so a server takes most of them. */
const USUAL_SEEDS = process.env.FRESHET_TEST_DATABASE_URL ? [2, 3] : [1];
const SEEDS = process.env.FRESHET_TEST_SEEDS?.split(',').map(Number) ?? USUAL_SEEDS;
const SELECTIONS = [{}, { query: 'heron' }, ...CHANNELS.map((channel) => ({ channel }))];
const LIKELY = ['publish', 'publish', 'subscribe', 'subscribe', 'setState', 'setState', 'setState'];

const describe = (items) =>
  [...items].map(({ title, read, saved }) => `${title}${read ? ' read' : ''}${saved ? ' saved' : ''}`).sort();

const expectedOf = (account, items) =>
  describe([...items].map((item) => ({ ...item, read: account.read.has(item), saved: account.saved.has(item) })));

async function listAll(account, request) {
  const items = [];
  let pageToken = '';
  do {
    const page = await account.feeds.fetchFeeds({ ...request, maxAge: {}, pageSize: 15, pageToken });
    items.push(...page.items);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return items;
}

async function checkAccount(model, account, story) {
  await Promise.all(account.mirrors.map((mirror) => mirror.connect()));
  const unreadOf = (selection) => model.select(account, selection).filter((item) => !account.read.has(item));
  for (const selection of SELECTIONS) {
    const expected = expectedOf(account, model.select(account, selection));
    expect(describe(await listAll(account, selection)), story).toEqual(expected);
    for (const mirror of account.mirrors.filter((it) => it.selection === selection)) {
      const message = `the ${mirror.constructor.name} of ${JSON.stringify(selection)}, ${story}`;
      async function held() {
        // Each time, since a webhook may yet pause for having fallen behind, or time out because the clock jumped.
        await mirror.connect();
        return mirror.failure ?? describe(mirror.items.values());
      }
      await expect.poll(held, { message }).toEqual(expected);
    }
  }
  expect(describe(await listAll(account, { read: false })), story).toEqual(expectedOf(account, unreadOf({})));
  expect(describe(await listAll(account, { saved: true })), story).toEqual(expectedOf(account, account.saved));

  const { feedLinks } = await account.collector.listFeedLinks({});
  expect(
    feedLinks.map((link) => [link.id, link.unreadCount]),
    story,
  ).toEqual(
    [...account.subscriptions.keys()].map((feed) => [
      feed.id,
      unreadOf({}).filter((item) => item.feed === feed).length,
    ]),
  );
  const { channels } = await account.collector.listChannels({});
  expect(
    channels.map((it) => [it.name, it.itemCount, it.unreadCount]),
    story,
  ).toEqual(
    CHANNELS.filter((channel) => model.hasChannel(account, channel)).map((channel) => [
      channel,
      model.select(account, { channel }).length,
      unreadOf({ channel }).length,
    ]),
  );
}

test.for(SEEDS)(
  'lists, counts and mirrors follow a model through random calls of three accounts, seed %i',
  { timeout: 240_000 },
  async (seed) => {
    const limits = { FRESHET_RETENTION: '1h', FRESHET_ITEM_CUTOFF: '1h', FRESHET_DISPLAY_MAX_AGE: 'off' };
    const freshet = await startFreshet({ ...limits, FRESHET_LOG_LEVEL: 'debug' });
    await expect.poll(() => freshet.logs.some(isPruningDone)).toBe(true);
    const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: STEPS * 30 });
    const pick = (choices) => choices[numbers.pop() % choices.length];
    const model = new Model(3, 3);
    const world = { freshet, site: await startPublisher(), model, pick, listAll, nextNumber: 0 };
    for (const feed of model.feeds) await publish(world, feed, []);
    for (const [n, account] of model.accounts.entries()) {
      Object.assign(account, clientsOf(freshet.url, undefined, `account ${n}`));
      const streams = SELECTIONS.map((selection) => new StreamMirror(account.feeds, selection));
      const webhooks = SELECTIONS.map((selection) => new WebhookMirror(account.webhooks, selection));
      await Promise.all(webhooks.map((mirror) => mirror.start()));
      account.mirrors = [...streams, ...webhooks];
      onTestFinished(() => {
        for (const mirror of streams) mirror.disconnect();
      });
    }
    const mirrors = model.accounts.flatMap((account) => account.mirrors);

    const done = [];
    for (let step = 1; step <= STEPS; step++) {
      const [name, account] = [pick([...Object.keys(ACTIONS), ...LIKELY]), pick(model.accounts)];
      done.push(`${name} by ${model.accounts.indexOf(account)}`);
      await ACTIONS[name](world, account);
      await pick(mirrors)[pick(['connect', 'disconnect'])]();
      if (step % 12 > 0) continue;
      for (const [n, checked] of model.accounts.entries()) {
        await checkAccount(model, checked, `account ${n} at step ${step}, after ${done.slice(-12).join(', ')}`);
      }
    }
  },
);
