import { rss, type SampleEntry, startFreshet, startPublisher, TestClock } from '@freshet/testkit';
import { onTestFinished } from 'vitest';
import { createFreshet } from '../src/index.ts';
import { unreliableNetwork } from './network.ts';

/** A server with one feed, and a client that has a clock and a network of its own. */
export async function startWithFeed(entries: SampleEntry[] = [], env = {}) {
  const [server, publisher] = await Promise.all([startFreshet(env), startPublisher()]);
  const listed = entries.map((entry) => ({ guid: entry.title, ...entry }));
  const { id } = await server.add(publisher.serve('/feed', rss(listed)));
  const clock = new TestClock();
  const network = unreliableNetwork();
  return {
    server,
    publisher,
    id,
    clock,
    network,
    client: createFreshet({ baseUrl: server.url, clock, fetch: network.fetch }),
    /** Adds an entry to the feed, or changes the one with its guid, and has the server collect it. */
    async publish(entry: SampleEntry) {
      const complete = { guid: entry.title, ...entry };
      const index = listed.findIndex(({ guid }) => guid === complete.guid);
      listed[index < 0 ? listed.length : index] = complete;
      publisher.serve('/feed', rss(listed));
      await server.collect(id);
    },
  };
}

export const titles = (items) => items.map((item) => item.title);

/** Subscribes to a store, and sees it as React would: only when told to look. */
export function listenTo(store) {
  const view = { store, snapshot: store.getSnapshot(), titles: () => titles(view.snapshot.items) };
  const unsubscribe = store.subscribe(() => {
    view.snapshot = store.getSnapshot();
  });
  onTestFinished(unsubscribe);
  return Object.assign(view, { unsubscribe });
}
