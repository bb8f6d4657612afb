import { batcher } from '@freshet/base/batcher';
import { DAY, HOUR } from '@freshet/base/clock';
import type { Settings } from '@freshet/base/settings';
import { decodeText, fitsItsLabel } from '@freshet/content/charset.ts';
import { firstImage, hasImageInHead, readOgp } from '@freshet/content/html';
import { type ItemRow, isDatabaseUnavailable, ogpCache } from '@freshet/db';
import {
  CachedFetch,
  type Download,
  type FetchError,
  failureIn,
  type Outbound,
  REMEMBER_TRANSIENT,
  type Route,
  rememberFor,
} from '@freshet/net';
import { type Finding, loadFeedContent, saveFindings } from '../items/index.ts';

export type ItemToLookUp = Pick<
  ItemRow,
  'id' | 'url' | 'fetchedAt' | 'title' | 'wordCount' | 'ogImageUrl' | 'description'
>;

/** Fills the item from its page, and gives its image, or why the page could not be had. Throws when too busy to ask. */
type OgpLookup = (item: ItemToLookUp) => Promise<{ imageUrl: string; failure?: FetchError }>;

const REMEMBER = 7 * DAY;
const ON_DEMAND_PER_HOST = 8;

/** Ends the download after a head that has an image. Some pages put the tag in the body, so others are read on. */
function untilImageInHead(): (chunk: Buffer) => boolean {
  let start = '';
  let isPastHead = false;
  return (chunk) => {
    if (isPastHead) return false;
    const text = chunk.toString('latin1');
    isPastHead = /<\/head\s*>/i.test(start.slice(-16) + text);
    start += text;
    return isPastHead && hasImageInHead(start);
  };
}

export function createOgpLookup(context: Outbound & { settings: Settings }, route: Route): OgpLookup {
  const { db, fetchPage, settings } = context;
  const save = batcher({
    run: (findings: Finding[]) => saveFindings(context, findings),
    isOutage: isDatabaseUnavailable,
    maxWeight: 200,
  });

  async function download(url: URL, under: Download) {
    const limits = { timeout: settings.ogpTimeout, maxSize: settings.ogpMaxSize, truncate: true };
    const page = await fetchPage(url, { ...route, ...limits, ...under, hasTurn: true, hasEnough: untilImageInHead() });
    const contentType = page.headers['content-type'];
    const tags = readOgp(decodeText(page.body, contentType), page.url.href);
    const isLegible = fitsItsLabel(page.body, contentType);
    return { ...tags, ...(!isLegible && { title: '', description: '' }), sizeBytes: 0 };
  }

  const cache = new CachedFetch(context, {
    ...route,
    table: ogpCache,
    ttl: REMEMBER,
    rememberFailure: (failure, count) => (failure.isTransient ? rememberFor(REMEMBER_TRANSIENT, count) : REMEMBER),
    // In the background, the task queue sets the bounds.
    perHost: route.lane.name === 'on_demand' ? ON_DEMAND_PER_HOST : undefined,
    timeout: settings.ogpTimeout,
    download,
    noValue: { imageUrl: '', title: '', description: '', sizeBytes: 0 },
  });

  function pageOf(item: ItemToLookUp) {
    const url = new URL(item.url);
    url.hash = '';
    // A status page reuses its URL, so what was read long before this item appeared is not about it.
    return cache.get(url.href, { notBefore: +item.fetchedAt - HOUR });
  }

  return async (item) => {
    const page = item.url ? await pageOf(item) : undefined;
    const failure = page && failureIn(page);
    const tags = failure ? undefined : page;
    const imageUrl = item.ogImageUrl || tags?.imageUrl || firstImage(await loadFeedContent(db, item.id));
    const found = {
      imageUrl: item.ogImageUrl ? '' : imageUrl,
      description: (!item.description && tags?.description) || '',
      // A note needs no title. An entry with no text at all does.
      title: (!item.title && item.wordCount === 0 && tags?.title) || '',
    };
    if (found.imageUrl || found.description || found.title) await save({ id: item.id, ...found });
    return { imageUrl, failure };
  };
}
