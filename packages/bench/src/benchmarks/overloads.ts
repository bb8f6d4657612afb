// Ways in which members, each within their limits, can load a server, and the call that a quiet account makes meanwhile.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '@freshet/base/clock';
import type { Publisher } from '@freshet/testkit/publisher';
import { opml, picture, rss, type SampleEntry } from '@freshet/testkit/samples';
import sharp from 'sharp';
import { generateArchiveTexts } from '../content/archive.ts';
import { articleHtml, headline, VOCABULARY } from '../content/prose.ts';
import { Random, times } from '../content/random.ts';
import type { FloodCall } from '../rig/flood-thread.ts';
import { repeat } from '../rig/timing.ts';
import { fillFreshet } from '../sides/fill.ts';
import type { Client, Freshet } from '../sides/freshet.ts';

export interface Scene extends Freshet {
  /** Each has a loopback address of its own. */
  site(number: number): Promise<Publisher>;
}

export interface Overload {
  flood: FloodCall[];
  /** By default, a page of 20 items. */
  quietCall?(): Promise<unknown>;
}

const FETCH_FEEDS = 'FeedsService/FetchFeeds';
const IMPORT_OPML = 'CollectorService/ImportOpml';
const IMPORT_ITEMS = 'FeedsService/ImportItems';
const SITES = 20;

export const posts = (count: number, paragraphs: number, origin: string): SampleEntry[] =>
  times(count, (number) => {
    const random = new Random(`post ${number}`);
    const content = articleHtml(random, origin, paragraphs);
    return { title: headline(random), link: `${origin}/posts/${number}`, date: Date.now() - number * SECOND, content };
  });

/** Subscribes, and gives the feed's items. */
const follow = async (member: Client, url: string) => member.fetchItems(await member.addArchive(url));

const members = ({ member }: Scene, count: number) => repeat(count, (number) => member(`busy-${number}`));

const importOf = (urls: string[]) => ({ opml: opml(urls).toString('base64') });

/** Each of 500 accounts asks for one page of 200 long items, with text and Markdown. */
async function largePages(scene: Scene, patience = MINUTE): Promise<Overload> {
  const site = await scene.site(0);
  const url = site.serve('/long', rss(posts(200, 25, site.origin)));
  const [first, ...others] = await members(scene, 500);
  if (first) await follow(first, url);
  for (const member of others) await member.call(IMPORT_OPML, importOf([url]));
  const page = { pageSize: 200, includeContent: true, includeText: true, includeMarkdown: true };
  return { flood: others.map((member) => member.request(FETCH_FEEDS, page, patience)) };
}

/** 200 items on 20 sites, each with a page or a picture of its own. They have no text that could stand in for a refused page. */
async function spreadItems(scene: Scene, serve: (site: Publisher, path: string) => SampleEntry) {
  const spread = [];
  for (const [number, member] of (await members(scene, SITES)).entries()) {
    const site = await scene.site(number);
    const entries = times(200 / SITES, (n) => ({ title: `Post ${n}`, ...serve(site, `/${n}`) }));
    const items = await follow(member, site.serve('/feed', rss(entries)));
    spread.push(...items.map((item) => ({ member, item })));
  }
  return spread;
}

async function largeImages(scene: Scene): Promise<Overload> {
  const raw = { width: 3600, height: 2400, channels: 3 } as const;
  const body = await sharp(randomBytes(raw.width * raw.height * raw.channels), { raw })
    .jpeg({ quality: 80 })
    .toBuffer();
  const spread = await spreadItems(scene, (site, path) => ({
    image: site.serve(path, { headers: { 'content-type': 'image/jpeg' }, body }),
  }));
  return { flood: spread.map(({ item }) => ({ url: item.ogImageProxyUrl ?? '', patience: MINUTE })) };
}

async function largeArticles(scene: Scene): Promise<Overload> {
  const body = Buffer.from(`<article>${articleHtml(new Random('large'), 'http://127.0.0.1:1', 3500)}</article>`);
  const spread = await spreadItems(scene, (site, path) => ({
    link: site.serve(path, { headers: { 'content-type': 'text/html' }, body }),
  }));
  return {
    flood: spread.map(({ member, item }) => member.request('FeedsService/FetchArticleContent', { itemId: item.id })),
  };
}

/** An account with 100,000 items and 20 channels that only exclude lists them sixty times at once. */
async function costlyChannels(scene: Scene): Promise<Overload> {
  await fillFreshet(scene, { texts: generateArchiveTexts(), count: 100_000 });
  await scene.database.sql`update subscriptions set archive = true where account_id = 1`;
  const member = await scene.member('default');
  for (const word of VOCABULARY.slice(100, 120)) {
    await member.call('CollectorService/UpdateChannel', { channel: word, query: `-${word}`, allLinks: true });
  }
  return { flood: times(60, () => member.request('CollectorService/ListChannels', {})) };
}

/** One account imports 50 feeds of 4 MB, while another polls a feed that takes 2 s to answer. */
async function hugeFeeds(scene: Scene): Promise<Overload> {
  const [site, slowSite] = [await scene.site(0), await scene.site(1)];
  const [busy, quiet] = [await scene.member('busy'), await scene.member('quiet')];
  const huge = rss(posts(50, 130, site.origin));
  const urls = times(50, (number) => site.serve(`/${number}`, huge));
  await busy.call(IMPORT_OPML, importOf(urls));
  let count = 0;
  async function addSlowFeed() {
    const { headers, body } = rss(posts(20, 5, slowSite.origin));
    const answer = slowSite.serve(
      `/${count++}`,
      (_, response) => void sleep(2 * SECOND).then(() => response.writeHead(200, headers).end(body)),
    );
    await follow(quiet, answer);
  }
  return { flood: [busy.request('CollectorService/CollectFeeds', {})], quietCall: addSlowFeed };
}

/** One account asks for 200 pictures that never come, while another asks for ones that do. */
async function hangingPictures(scene: Scene): Promise<Overload> {
  const [busy, quiet] = [await scene.member('busy'), await scene.member('quiet')];
  const [quietSite, photo] = [await scene.site(SITES), await picture()];
  const sites = await Promise.all(times(SITES, scene.site));
  const hanging = sites.flatMap((site) => times(200 / SITES, (n) => site.serve(`/${n}`, () => {})));
  const sound = times(200, (n) => quietSite.serve(`/${n}`, photo));
  const thumbnailsOf = async (member: Client, path: string, images: string[]) => {
    const url = quietSite.serve(path, rss(images.map((image) => ({ title: image, image }))));
    return (await follow(member, url)).map((item) => item.ogImageProxyUrl ?? '');
  };
  const unseen = await thumbnailsOf(quiet, '/sound', sound);
  async function getThumbnail() {
    const response = await fetch(unseen.pop() ?? '');
    await response.arrayBuffer();
    if (!response.ok) throw new Error(`A thumbnail was answered ${response.status}.`);
  }
  const flood = (await thumbnailsOf(busy, '/hanging', hanging)).map((url) => ({ url, patience: 5 * SECOND }));
  return { flood, quietCall: getThumbnail };
}

/** While `flood` goes on, another account imports a list of 1 MB. */
async function besideImport(scene: Scene, flood: FloodCall[]): Promise<Overload> {
  const [quiet, site] = [await scene.member('quiet'), await scene.site(0)];
  const list = Buffer.concat([opml([`${site.origin}/feed`]), Buffer.from(`<!--${' '.repeat(2 ** 20)}-->`)]);
  return { flood, quietCall: () => quiet.call(IMPORT_OPML, { opml: list.toString('base64') }) };
}

async function stalledImports(scene: Scene): Promise<Overload> {
  const large = { opml: Buffer.alloc(2 ** 20).toString('base64') };
  const flood = (await members(scene, 8)).map((member) => ({
    ...member.request(IMPORT_OPML, large, 5 * SECOND),
    stalls: true,
  }));
  return besideImport(scene, flood);
}

async function endlessLists(scene: Scene): Promise<Overload> {
  const endless = {
    opml: Buffer.from(`<opml><body>${'<outline xmlUrl="a"/>'.repeat(490_000)}</body></opml>`).toString('base64'),
  };
  return { flood: (await members(scene, 4)).map((member) => member.request(IMPORT_OPML, endless)) };
}

/** A FreshRSS export of starred articles of about 5 KB, or of entries that are only read. */
function exportOf(count: number, isStarred: boolean) {
  const articles = posts(100, 8, 'http://127.0.0.1:1');
  const items = times(count, (number) => {
    const { title, content } = articles[number % articles.length] ?? {};
    const state = `user/-/state/com.google/${isStarred ? 'starred' : 'read'}`;
    const found = { guid: `urn:post:${number}`, canonical: [{ href: `http://127.0.0.1:1/posts/${number}` }] };
    return { ...found, title, categories: [state], ...(isStarred && { content: { content } }) };
  });
  return { json: Buffer.from(JSON.stringify({ items })).toString('base64') };
}

/** Four members import the same file at once. Those for whom there is no room are told to try again. */
async function importsOf(scene: Scene, file: object): Promise<Overload> {
  const text = JSON.stringify(file);
  // Shared, so that the flood's thread is not sent a copy for each.
  const body = new Uint8Array(new SharedArrayBuffer(text.length));
  Buffer.from(body.buffer).write(text, 'latin1');
  const busy = await members(scene, 4);
  return { flood: busy.map((member) => ({ ...member.request(IMPORT_ITEMS, {}, 15 * MINUTE), body })) };
}

/** Four members each ask for a full file of their saved items fifteen times at once. */
async function largeExports(scene: Scene): Promise<Overload> {
  const busy = await members(scene, 4);
  for (const member of busy) await member.call(IMPORT_ITEMS, exportOf(2000, true));
  return { flood: busy.flatMap((member) => times(15, () => member.request('FeedsService/ExportItems', {}))) };
}

export const OVERLOADS: Record<string, (scene: Scene) => Promise<Overload>> = {
  largePages,
  abandonedPages: (scene) => largePages(scene, SECOND),
  largeImages,
  largeArticles,
  costlyChannels,
  hugeFeeds,
  hangingPictures,
  stalledImports,
  endlessLists,
  starredImports: (scene) => importsOf(scene, exportOf(50_000, true)),
  readImports: (scene) => importsOf(scene, exportOf(500_000, false)),
  largeExports,
};
