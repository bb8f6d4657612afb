import { Code, ConnectError } from '@connectrpc/connect';
import { loadImageSigner } from '@freshet/core/images';
import { readMetrics, rss, startFreshet, startPublisher } from '@freshet/testkit';

export const TOKENS = { FRESHET_ADMIN_TOKEN: 'admin-token-for-tests', FRESHET_READ_TOKEN: 'read-token-for-tests' };

export const titles = (items) => items.map((item) => item.title);

export const range = (length: number) => Array.from({ length }, (_, i) => i);

/** How a call failed, as `NotFound: the sentence`. */
export const failureOf = (call: Promise<unknown>) =>
  call.then(
    () => 'no failure',
    (error) => `${Code[ConnectError.from(error).code]}: ${ConnectError.from(error).rawMessage}`,
  );

/** Freshet and a publisher. */
export async function startScene(env = {}) {
  const freshet = await startFreshet(env);
  const site = await startPublisher();
  let feedCount = 0;

  /** Subscribes to a new feed of the publisher's. An entry may be just a title. */
  async function subscribe(entries, request = {}) {
    const path = `/feeds/${++feedCount}`;
    const serve = (listed) =>
      site.serve(path, rss(listed.map((entry) => (entry.length ? { title: entry, guid: entry } : entry))));
    const link = await freshet.add(serve(entries), request);
    return {
      ...link,
      path,
      itemId: (title: string) => link.items.find((item) => item.title === title).id,
      /** Replaces the feed's entries, and collects it. */
      publish(listed) {
        serve(listed);
        return freshet.collect(link.id);
      },
    };
  }

  return { freshet, site, subscribe };
}

/** A route that answers only once `release` has been called. */
export function held({ headers, body }) {
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const route = (_request, response) => void released.then(() => response.writeHead(200, headers).end(body));
  return { route, release };
}

/** A sample of the service's metrics, such as `name{label="value"}`. */
export const metric = async ({ url }, sample: string) => (await readMetrics(url)).sum(sample);

/** A scene in which any of the publisher's routes can be asked for through the image proxy. */
export async function startImageScene(env = {}) {
  const scene = await startScene(env);
  const signer = await loadImageSigner(scene.freshet, [], () => scene.freshet.url);
  return { ...scene, signer, proxied: (path: string, route) => signer.proxyUrl(scene.site.serve(path, route)) };
}
