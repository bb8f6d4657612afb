import { once } from 'node:events';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { DAY, SECOND } from '@freshet/base/clock';
import { sumOf } from '@freshet/base/collections';
import { compare, type Result } from '../result.ts';
import { entriesIn, startPublisher } from '../rig/publisher.ts';
import type { Rig } from '../rig/rig.ts';
import { alternate, type CpuMeter, mediansOf, repeat, valuesOf, withCpuMs } from '../rig/timing.ts';
import { GUARDED, startFreshet } from '../sides/freshet.ts';
import { startMinifluxBeside } from '../sides/miniflux.ts';

const ENTRIES = 50;
const IDS_PER_PAGE = 1000;
const ITEMS_PER_CALL = 150;
/** Syncs with nothing new are short, so each sample is of several. */
const IDLE_SYNCS = 10;
const STATE = 'user/-/state/com.google/';

const DECOMPRESS: Record<string, (body: Buffer) => Buffer> = { gzip: gunzipSync, br: brotliDecompressSync };

type Pairs = [string, string][];

/** Signs in, and gives a function that syncs as NetNewsWire does. That gives the seconds spent waiting for the server. */
async function connectApp({ url, name, password }: { url: string; name: string; password: string }) {
  const headers: Record<string, string> = { 'content-type': 'application/x-www-form-urlencoded' };
  let waited = 0;
  async function send(method: string, path: string, pairs: Pairs): Promise<string> {
    const form = String(new URLSearchParams(pairs));
    const start = performance.now();
    const sent = request(url + path + (method === 'GET' ? `?${form}` : ''), { method, headers });
    const [response] = await once(sent.end(method === 'GET' ? undefined : form), 'response');
    const body = await buffer(response);
    waited += (performance.now() - start) / SECOND;
    const text = String(DECOMPRESS[response.headers['content-encoding']]?.(body) ?? body);
    if (response.statusCode !== 200) throw new Error(`${url}${path} answered ${response.statusCode}: ${text}`);
    return text;
  }
  const login = await send('POST', '/accounts/ClientLogin', Object.entries({ Email: name, Passwd: password }));
  const token = /^Auth=(.*)$/m.exec(login)?.[1] ?? '';
  headers.authorization = `GoogleLogin auth=${token}`;
  const call = async (path: string, pairs: Pairs = [], method = 'GET') =>
    JSON.parse(await send(method, `/reader/api/0/${path}`, [['output', 'json'], ...pairs]));

  async function listIds(filter: Record<string, string>): Promise<string[]> {
    const { itemRefs, continuation } = await call(
      'stream/items/ids',
      Object.entries({ n: `${IDS_PER_PAGE}`, ...filter }),
    );
    const ids = (itemRefs ?? []).map((ref: { id: string }) => ref.id);
    return continuation ? [...ids, ...(await listIds({ ...filter, c: continuation }))] : ids;
  }

  return async function sync({ isFirst, count, encoding }: { isFirst: boolean; count: number; encoding: string }) {
    headers['accept-encoding'] = encoding;
    waited = 0;
    await call('tag/list');
    await call('subscription/list');
    const ot = String(Math.ceil((Date.now() - (isFirst ? 90 * DAY : 0)) / SECOND));
    const arrived = await listIds({ s: `${STATE}reading-list`, ot });
    const unread = await listIds({ s: `${STATE}reading-list`, xt: `${STATE}read` });
    await listIds({ s: `${STATE}starred` });
    let received = 0;
    while (arrived.length > 0) {
      const ids: Pairs = arrived.splice(0, ITEMS_PER_CALL).map((id) => ['i', id]);
      const { items } = await call('stream/items/contents', [['T', token], ...ids], 'POST');
      received += items.filter((item: { summary: { content: string } }) => item.summary.content).length;
    }
    if (unread.length !== count || received !== (isFirst ? count : 0))
      throw new Error(`${url} listed ${unread.length} and sent ${received} of ${count} items.`);
    return waited;
  };
}

export async function appSync(rig: Rig): Promise<Result> {
  const { rounds, sizes } = rig;
  const { feeds } = await startPublisher(rig.scope, sizes.syncedFeeds, [ENTRIES, ENTRIES]);
  const count = entriesIn(feeds);
  const freshet = await startFreshet(rig, GUARDED);
  await freshet.collectNew(feeds);
  await freshet.database.settle();
  const ours = {
    sync: await connectApp({ url: freshet.feedsUrl, name: 'default', password: await freshet.createKey() }),
    server: freshet.programs.feeds as CpuMeter,
  };
  const miniflux = await startMinifluxBeside(rig, freshet, feeds);
  const theirs = miniflux && { sync: await connectApp(await miniflux.allowApps()), server: miniflux };

  async function race(isFirst: boolean, encoding: string) {
    const syncs = isFirst ? 1 : IDLE_SYNCS;
    const turnOf = (side: typeof ours) => async () => {
      const syncAll = () => repeat(syncs, () => side.sync({ isFirst, count, encoding }));
      const { result: seconds, totalMs } = await withCpuMs(side.server, freshet.database, syncAll);
      return { rate: syncs / sumOf(seconds, Number), cpuMs: totalMs / syncs };
    };
    const [ofOurs, ofTheirs] = await alternate(rounds, turnOf(ours), theirs && turnOf(theirs));
    return {
      ...compare('syncs/s', valuesOf(ofOurs, 'rate'), 'Miniflux', valuesOf(ofTheirs, 'rate')),
      cpuMs: { freshet: mediansOf(ofOurs).cpuMs, peer: theirs && mediansOf(ofTheirs).cpuMs },
    };
  }
  // Node compiles its hot code over the first sync.
  for (const side of [ours, theirs]) await side?.sync({ isFirst: true, count, encoding: 'gzip' });
  const first = await race(true, 'gzip');
  const nothingNew = await race(false, 'gzip');
  const both = async (encoding: string) => ({
    first: await race(true, encoding),
    nothingNew: await race(false, encoding),
  });
  return {
    ratio: first.ratio && nothingNew.ratio && Math.min(first.ratio, nothingNew.ratio),
    target: 2,
    work: `NetNewsWire's sync of ${count} unread items in ${feeds.length} feeds by the Google Reader API, with gzip: ids by ${IDS_PER_PAGE} and contents by ${ITEMS_PER_CALL}, one call at a time. The app's own time is left out. The ratio is the lesser of the two.`,
    first,
    nothingNew,
    withBrotli: await both('gzip, deflate, br'),
    uncompressed: await both('identity'),
  };
}
