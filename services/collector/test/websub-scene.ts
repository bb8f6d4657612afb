import { SECOND } from '@freshet/base/clock';
import { hubPushes } from '@freshet/db';
import { freePort, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, vi } from 'vitest';
import { startHub } from './hub.ts';

export const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 20 });

export const entry = (name, title = name, xml = '') => ({ title, guid: name, link: `https://site.test/${name}`, xml });

export const hubLinks = (hubUrl, topic) =>
  `<link xmlns="http://www.w3.org/2005/Atom" rel="hub" href="${hubUrl}"/>` +
  `<link xmlns="http://www.w3.org/2005/Atom" rel="self" href="${topic}"/>`;

/** Freshet with WebSub on, a hub, and a feed that names it and is yet to be added. */
export async function startScene(env = {}, hubOptions = {}) {
  const settings = { FRESHET_WEBSUB: 'on', FRESHET_PORT: String(await freePort()), ...env };
  const [freshet, site, hub] = await Promise.all([startFreshet(settings), startPublisher(), startHub(hubOptions)]);
  const topic = `${site.origin}/topic`;
  const publish = (entries, headers = {}) =>
    site.serve('/feed', rss(entries, { xml: hubLinks(hub.url, topic), headers }));
  return { freshet, site, hub, topic, publish, feedUrl: publish([entry('first')], { etag: '"1"' }) };
}

/** The same, once the hub has verified the feed's subscription. */
export async function startSubscribed(env = {}, hubOptions = {}) {
  const scene = await startScene(env, hubOptions);
  const { freshet, hub } = scene;
  const { id } = await freshet.add(scene.feedUrl);
  // Brings on the collector's next turn at its leases.
  freshet.clock.advance(SECOND);
  const subscription = await until(() => [...hub.subscriptions.values()][0]);
  const settle = () => until(async () => (await freshet.db.$count(hubPushes)) === 0);
  return {
    ...scene,
    id,
    subscription,
    settle,
    titles: async () => (await freshet.items()).map((item) => item.title).sort(),
    availability: async () => (await freshet.link(id)).availability,
    /** Pushes these entries, and waits until the push has been dealt with. */
    async push(entries) {
      expect(await hub.push(subscription, rss(entries).body)).toBe(202);
      await settle();
    },
  };
}
