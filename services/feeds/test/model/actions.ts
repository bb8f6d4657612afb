import { Code } from '@connectrpc/connect';
import { HOUR } from '@freshet/base/clock';
import { opml } from '@freshet/testkit';
import { expect } from 'vitest';

// Each action is done to Freshet and to the model. `pick` chooses among whatever makes sense at the time.

const WORDS = ['heron', 'otter', 'weir'];
const QUERIES = ['', 'heron', 'otter', '-weir'];
export const CHANNELS = ['birds', 'water'];

const titleOf = ({ pick }, guid) => `${guid} ${pick(WORDS)} ${pick(WORDS)}`;

const linked = (link) => (link ? `<link href="${link}"/>` : '');
const published = (date) => (date ? `<published>${new Date(date).toISOString()}</published>` : '');

export function atom(entries, deletedGuid = '') {
  const tombstone = deletedGuid ? `<at:deleted-entry ref="${deletedGuid}" when="${new Date().toISOString()}"/>` : '';
  const body = entries
    .map(
      ({ guid, title, date, link }) =>
        `<entry><id>${guid}</id><title>${title}</title>${published(date)}${linked(link)}</entry>`,
    )
    .join('');
  const namespaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0"';
  return { body: `<feed ${namespaces}><title>Feed</title>${tombstone}${body}</feed>` };
}

/** Lists these entries in a feed, and has one of its followers collect it. */
export async function publish({ model, site }, feed, entries, deletedGuid = '') {
  feed.listed = entries;
  feed.url = site.serve(`/${model.feeds.indexOf(feed)}`, atom(entries, deletedGuid));
  const [follower] = model.followersOf(feed);
  if (!follower) return;
  await follower.collector.collectFeeds({ feedLinkIds: [feed.id] });
  model.poll(feed);
}

const followed = ({ pick }, account) => pick([...account.subscriptions.keys()]);

async function change(world, account, describe) {
  const feed = followed(world, account);
  if (feed)
    await account.collector.updateFeedLink({ feedLinkId: feed.id, ...describe(account.subscriptions.get(feed)) });
}

export const ACTIONS = {
  async publish(world) {
    const guids = Array.from({ length: world.pick([1, 2, 5]) }, () => `n${world.nextNumber++}`);
    const entries = guids.map((guid) => ({ guid, title: titleOf(world, guid) }));
    await publish(world, world.pick(world.model.feeds), entries);
  },
  async edit(world) {
    const feed = world.pick(world.model.feeds);
    const entries = feed.listed.map(({ guid }) => ({ guid, title: titleOf(world, guid) }));
    await publish(world, feed, entries);
  },
  async deleteEntry(world, account) {
    const item = world.pick(world.model.select(account, {}));
    if (!item) return;
    await publish(world, item.feed, [], item.guid);
    world.model.remove(item);
    await publish(world, item.feed, []);
  },
  async subscribe({ model, pick }, account) {
    const feed = pick(model.feeds);
    const channels = pick([[], ...CHANNELS.map((name) => [name])]);
    const { feedLink, created } = await account.collector.addFeedLink({ url: feed.url, channels });
    expect(created).toBe(!account.subscriptions.has(feed));
    if (created) model.subscribe(account, feed);
    for (const name of channels) account.subscriptions.get(feed).channels.add(name);
    feed.id = feedLink.id;
    model.poll(feed);
  },
  async importList({ model, pick }, account) {
    const feed = pick(model.feeds);
    const { addedCount } = await account.collector.importOpml({ opml: opml([feed.url]) });
    expect(addedCount).toBe(account.subscriptions.has(feed) ? 0 : 1);
    if (addedCount) model.subscribe(account, feed);
    feed.id = (await account.collector.listFeedLinks({})).feedLinks.find((link) => link.url === feed.url).id;
    await account.collector.collectFeeds({ feedLinkIds: [feed.id] });
    model.poll(feed);
  },
  async unsubscribe(world, account) {
    const feed = followed(world, account);
    if (!feed) return;
    await account.collector.removeFeedLink({ feedLinkId: feed.id });
    world.model.unsubscribe(account, feed);
  },
  toggleChannel: (world, account) =>
    change(world, account, ({ channels }) => {
      const name = world.pick(CHANNELS);
      if (channels.delete(name)) return { removeChannels: [name] };
      channels.add(name);
      return { addChannels: [name] };
    }),
  setFilter: (world, account) =>
    change(world, account, (subscription) => {
      subscription.filter = world.pick(QUERIES);
      return { overrides: { filter: subscription.filter } };
    }),
  async toggleArchive(world, account) {
    const feed = followed(world, account);
    if (!feed) return;
    const archive = !account.subscriptions.get(feed).archive;
    await account.collector.updateFeedLink({ feedLinkId: feed.id, overrides: { archive } });
    world.model.setArchive(account, feed, archive);
    await publish(world, feed, feed.listed);
  },
  async setRule({ pick }, account) {
    const rule = { channel: pick(CHANNELS), query: pick(QUERIES), allLinks: pick([true, false]) };
    await account.collector.updateChannel(rule);
    account.rules.set(rule.channel, rule);
  },
  async removeChannel({ model, pick }, account) {
    const channel = pick(CHANNELS);
    const removal = account.collector.removeChannel({ channel });
    await (model.hasChannel(account, channel)
      ? removal
      : expect(removal).rejects.toMatchObject({ code: Code.NotFound }));
    account.rules.delete(channel);
    for (const { channels } of account.subscriptions.values()) channels.delete(channel);
  },
  async setState({ model, pick, listAll }, account) {
    const item = pick([...model.select(account, {}), ...account.saved]);
    if (!item) return;
    const [field, value] = [pick(['read', 'saved']), pick([true, true, false])];
    const listed = await listAll(account, account.saved.has(item) ? { saved: true } : {});
    const { id } = listed.find(({ title }) => title === item.title);
    await account.feeds.updateItems({ itemIds: [id], [field]: value });
    if (field === 'saved' && value) account.unsaved.delete(item);
    else if (field === 'saved' && account.saved.has(item)) account.unsaved.set(item, model.era);
    account[field][value ? 'add' : 'delete'](item);
  },
  async markRead({ model, pick }, account) {
    const selection = { channel: pick(['', ...CHANNELS]), query: pick(['', '', 'otter']) };
    await account.feeds.markRead(selection);
    for (const item of model.markedBy(account, selection)) account.read.add(item);
  },
  async prune({ model, freshet }) {
    const passesBefore = freshet.logs.filter(isPruningDone).length;
    freshet.clock.advance(2 * HOUR);
    await expect.poll(() => freshet.logs.filter(isPruningDone).length).toBeGreaterThan(passesBefore);
    model.prune();
  },
};

export const isPruningDone = (line) => line.msg === 'pruning ended';
