import { performance } from 'node:perf_hooks';
import { FULL_FEEDS } from '../content/feed.ts';
import { compare, type Results } from '../result.ts';
import bareServerThread from '../rig/bare-server-thread.ts?thread';
import { CLIENTS, requestsPerSecond } from '../rig/load.ts';
import { startPublisher } from '../rig/publisher.ts';
import type { Rig } from '../rig/rig.ts';
import { startThread } from '../rig/thread.ts';
import { alternate, median } from '../rig/timing.ts';
import { startFreshet } from '../sides/freshet.ts';

export async function thumbnail(rig: Rig): Promise<Results> {
  const { feeds } = await startPublisher(rig.scope, 2, FULL_FEEDS);
  const freshet = await startFreshet(rig);
  await freshet.collectNew(feeds);
  const url = (await freshet.fetchItems({ pageSize: 100 })).find((item) => item.ogImageProxyUrl)?.ogImageProxyUrl;
  if (!url) throw new Error('No collected item has a picture.');
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Freshet made no thumbnail: ${await response.text()}`);
  const webp = new Uint8Array(await response.arrayBuffer());
  const { first: bareUrl } = await startThread<string>(rig.scope, bareServerThread, webp);

  const generatorBusy: number[] = [];
  const loadFreshet = () => requestsPerSecond({ url }, rig.sizes.loadSeconds);
  async function loadBare() {
    const before = performance.eventLoopUtilization();
    const rate = await requestsPerSecond({ url: bareUrl }, rig.sizes.loadSeconds);
    generatorBusy.push(performance.eventLoopUtilization(before).utilization);
    return rate;
  }
  // To warm both.
  await alternate(1, loadFreshet, loadBare);
  const [ours, theirs] = await alternate(rig.rounds, loadFreshet, loadBare);

  return {
    thumbnail: {
      ...compare('requests/s', ours, 'bare node:http', theirs),
      target: 0.6,
      work: `One cached thumbnail of ${webp.length} bytes, for ${CLIENTS} clients.`,
      // Near 1, the load generator is what limits the bare server, and the ratio flatters Freshet.
      loadGeneratorBusy: median(generatorBusy),
    },
  };
}
