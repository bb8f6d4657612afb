import { LONG_TEXTS } from '../content/archive.ts';
import { compare, type Result } from '../result.ts';
import { CLIENTS, requestsPerSecond } from '../rig/load.ts';
import { type Rig, withRig } from '../rig/rig.ts';
import { median, repeat, secondsOf } from '../rig/timing.ts';
import { type Archive, fillMiniflux } from '../sides/fill.ts';
import type { Freshet } from '../sides/freshet.ts';
import { type Miniflux, startMiniflux } from '../sides/miniflux.ts';

/** Every entry is unread, and naming the status lets Miniflux use another index, so it gets the faster request. */
export async function fastestRequest(miniflux: Miniflux, expectedUrls: string[]) {
  const [plain, unread] = [miniflux.pageRequest(), miniflux.pageRequest('&status=unread')];
  for (const request of [plain, unread]) {
    const urls = await miniflux.fetchEntries(request);
    if (urls.length !== 20 || urls.join() !== expectedUrls.join())
      throw new Error('The two sides list different items.');
  }
  const plainSeconds = await secondsOf(() => miniflux.fetchEntries(plain));
  return plainSeconds <= (await secondsOf(() => miniflux.fetchEntries(unread))) ? plain : unread;
}

export async function list(outer: Rig, freshet: Freshet, archive: Archive): Promise<Result> {
  const { rounds, sizes, minifluxBin } = outer;
  const work = `The newest 20 of ${archive.count} items, with content, as JSON, for ${CLIENTS} clients. Items older than the newest ${LONG_TEXTS} are short.`;
  const loadFreshet = () => requestsPerSecond(freshet.newestPage, sizes.loadSeconds);

  if (!minifluxBin) {
    await loadFreshet();
    const rates = await repeat(rounds, loadFreshet);
    return {
      ratio: null,
      work,
      unit: 'requests/s',
      freshet: median(rates),
      note: 'No comparison: MINIFLUX_BIN is not set, and this has no other baseline.',
    };
  }

  return withRig(outer, async (rig) => {
    const miniflux = await startMiniflux(rig, minifluxBin);
    await fillMiniflux(miniflux, archive);
    const request = await fastestRequest(
      miniflux,
      (await freshet.fetchItems({})).map((item) => item.url),
    );
    await loadFreshet();
    // Once, since each request takes it seconds.
    const theirs = [await requestsPerSecond(request, sizes.loadSeconds)];
    const ours = await repeat(rounds, loadFreshet);
    return {
      ...compare('requests/s', ours, miniflux.name, theirs),
      target: 10,
      work,
      minifluxQuery: new URL(request.url).search,
      note: 'Miniflux also counts all matching items for every request, which Freshet does not.',
    };
  });
}
