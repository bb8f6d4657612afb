// What accounts should see, told as plainly as possible. A title is a few words, and a query is a word or its absence.

const matches = (query, { title }) =>
  !query || title.split(' ').includes(query.replace('-', '')) !== query.startsWith('-');

class Account {
  /** By feed: its filter, channels and archive switch. */
  subscriptions = new Map();
  /** By channel: its query and whether it draws on all links. */
  rules = new Map();
  read = new Set();
  saved = new Set();
}

class Feed {
  /** The entries that the publisher lists now. */
  listed = [];
  /** By guid. An item that is `removed` stays only for those who saved it. */
  stored = new Map();
  /** Guids that must not come back. */
  gone = new Set();
}

export class Model {
  accounts;
  feeds;

  constructor(accountCount, feedCount) {
    this.accounts = Array.from({ length: accountCount }, () => new Account());
    this.feeds = Array.from({ length: feedCount }, () => new Feed());
  }

  followersOf(feed) {
    return this.accounts.filter((account) => account.subscriptions.has(feed));
  }

  poll(feed) {
    for (const { guid, title } of feed.listed.filter((entry) => !feed.gone.has(entry.guid))) {
      const item = feed.stored.get(guid) ?? { guid, feed, removed: false };
      feed.stored.set(guid, Object.assign(item, { title }));
    }
  }

  remove(item) {
    item.removed = true;
    if (this.#isSaved(item)) return;
    item.feed.stored.delete(item.guid);
    item.feed.gone.add(item.guid);
  }

  unsubscribe(account, feed) {
    account.subscriptions.delete(feed);
    for (const item of account.read) if (item.feed === feed && !account.saved.has(item)) account.read.delete(item);
    this.#release(feed);
  }

  /** Everything that is stored has passed the retention. */
  prune() {
    for (const feed of this.feeds) {
      this.#release(feed);
      if (this.followersOf(feed).some((account) => account.subscriptions.get(feed).archive)) continue;
      for (const item of feed.stored.values()) this.remove(item);
    }
  }

  /** The items that FetchFeeds gives at any age. */
  select(account, { channel = '', query = '' }) {
    const rule = account.rules.get(channel) ?? {};
    return [...account.subscriptions]
      .filter(([, { channels }]) => !channel || rule.allLinks || channels.has(channel))
      .flatMap(([feed, { filter }]) => [...feed.stored.values()].filter((item) => matches(filter, item)))
      .filter(
        (item) => (!item.removed || account.saved.has(item)) && matches(rule.query, item) && matches(query, item),
      );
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

  #isSaved(item) {
    return this.accounts.some((account) => account.saved.has(item));
  }

  #release(feed) {
    if (this.followersOf(feed).length > 0) return;
    for (const item of feed.stored.values()) if (!this.#isSaved(item)) feed.stored.delete(item.guid);
    feed.gone.clear();
  }
}
