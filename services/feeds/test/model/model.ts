// What accounts should see, told as plainly as possible. A title is a few words, and a query is a word or its absence.

const matches = (query, { title }) =>
  !query || title.split(' ').includes(query.replace('-', '')) !== query.startsWith('-');

/** Entries have no date, so those that a subscription found listed are as old as it is, whoever saw them first. */
const eraOf = (item, { foundListed, era }) => (foundListed.has(item.guid) ? era : item.era);

const isRetainedBy = (subscription, item) => eraOf(item, subscription) >= subscription.firstEra;

class Account {
  /** By feed: its filter, channels and archive switch, and the first era whose items it has. */
  subscriptions = new Map();
  /** By channel: its query and whether it draws on all links. */
  rules = new Map();
  read = new Set();
  saved = new Set();
  /** By item: the era in which it stopped being saved. */
  unsaved = new Map();

  keeps(item) {
    return this.saved.has(item) || this.unsaved.has(item);
  }
}

class Feed {
  /** The entries that the publisher lists now. */
  listed = [];
  /** By guid. An item that is `removed` stays only for those who saved it. */
  stored = new Map();
  /** By guid: the era of each item that was deleted. */
  gone = new Map();
}

export class Model {
  accounts;
  feeds;
  /** How often the retention, of an hour, has passed. Each era lasts two. */
  era = 0;

  constructor(accountCount, feedCount) {
    this.accounts = Array.from({ length: accountCount }, () => new Account());
    this.feeds = Array.from({ length: feedCount }, () => new Feed());
  }

  followersOf(feed) {
    return this.accounts.filter((account) => account.subscriptions.has(feed));
  }

  subscribe(account, feed) {
    const { era } = this;
    const foundListed = new Set(feed.listed.map(({ guid }) => guid));
    account.subscriptions.set(feed, {
      channels: new Set(),
      filter: '',
      archive: false,
      firstEra: era,
      era,
      foundListed,
    });
  }

  /** What an archive admits comes back unread. */
  setArchive(account, feed, archive) {
    const subscription = Object.assign(account.subscriptions.get(feed), { archive });
    for (const item of archive ? feed.stored.values() : []) {
      if (!isRetainedBy(subscription, item) && !account.saved.has(item)) account.read.delete(item);
    }
    subscription.firstEra = archive ? 0 : this.era;
  }

  poll(feed) {
    for (const { guid, title } of feed.listed) {
      const item = feed.stored.get(guid) ?? { guid, feed, removed: false, era: feed.gone.get(guid) ?? this.era };
      item.title = title;
      if (!this.#isWanted(item)) continue;
      if (item.removed) for (const account of this.accounts) if (!account.keeps(item)) account.read.delete(item);
      feed.stored.set(guid, Object.assign(item, { removed: false }));
    }
  }

  remove(item) {
    item.removed = true;
    if (this.accounts.some((account) => account.keeps(item))) return;
    item.feed.stored.delete(item.guid);
    item.feed.gone.set(item.guid, item.era);
  }

  unsubscribe(account, feed) {
    account.subscriptions.delete(feed);
    for (const item of account.read) if (item.feed === feed && !account.keeps(item)) account.read.delete(item);
    this.#release(feed);
  }

  /** Everything that is stored has passed the retention. */
  prune() {
    this.era++;
    for (const account of this.accounts) {
      for (const it of account.subscriptions.values()) if (!it.archive) it.firstEra = this.era;
      for (const [item, era] of account.unsaved) {
        if (this.era - era < 12) continue;
        account.unsaved.delete(item);
        if (!account.subscriptions.has(item.feed)) account.read.delete(item);
      }
    }
    for (const feed of this.feeds) {
      for (const item of feed.stored.values()) if (item.removed || !this.#isWanted(item)) this.remove(item);
      this.#release(feed);
    }
  }

  /** The items that FetchFeeds gives at any age. */
  select(account, { channel = '', query = '' }) {
    const rule = account.rules.get(channel) ?? {};
    return [...account.subscriptions]
      .filter(([, { channels }]) => !channel || rule.allLinks || channels.has(channel))
      .flatMap(([feed, { filter }]) => [...feed.stored.values()].filter((item) => matches(filter, item)))
      .filter((item) => this.#has(account, item) && matches(rule.query, item) && matches(query, item));
  }

  /** Without a query, MarkRead marks whole links, and so also what their filters hide. */
  markedBy(account, { channel, query }) {
    const rule = account.rules.get(channel) ?? {};
    if (query || rule.query) return this.select(account, { channel, query });
    return [...account.subscriptions]
      .filter(([, { channels }]) => !channel || rule.allLinks || channels.has(channel))
      .flatMap(([feed]) => [...feed.stored.values()]);
  }

  hasChannel(account, channel) {
    const { query, allLinks } = account.rules.get(channel) ?? {};
    return Boolean(query || allLinks) || [...account.subscriptions.values()].some((it) => it.channels.has(channel));
  }

  #has(account, item) {
    return account.saved.has(item) || (!item.removed && isRetainedBy(account.subscriptions.get(item.feed), item));
  }

  #isWanted(item) {
    return this.followersOf(item.feed).some((account) => isRetainedBy(account.subscriptions.get(item.feed), item));
  }

  #release(feed) {
    if (this.followersOf(feed).length > 0) return;
    for (const item of feed.stored.values()) this.remove(item);
    feed.gone.clear();
  }
}
