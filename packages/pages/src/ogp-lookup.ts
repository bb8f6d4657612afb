import { DAY, HOUR } from '@freshet/clock';
import { type ItemRow, items, ogpCache } from '@freshet/db';
import { cacheKey, decodeText, FetchError, fetchOnce, type Outbound, type Route, shareInFlight } from '@freshet/fetch';
import { firstImage, hasImageInHead, readOgp } from '@freshet/html';
import { fillItems } from '@freshet/items';
import type { Settings } from '@freshet/settings';
import { eq } from 'drizzle-orm';
import pLimit from 'p-limit';

type Item = Pick<ItemRow, 'id' | 'feedLinkId' | 'url' | 'fetchedAt' | 'ogImageUrl' | 'description'>;
type Page = typeof ogpCache.$inferSelect;

/** Fills the item from its page, and gives its image, or why the page could not be had. Throws when too busy to ask. */
export type OgpLookup = (item: Item) => Promise<{ imageUrl: string; failure?: FetchError }>;

const AT_A_TIME = 8;
const REMEMBER = 7 * DAY;
/** After a fault that may pass, a caller who asks for the image can cause another try this much later. */
const REMEMBER_FAULT = HOUR;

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
  const { db, clock, fetchPage, settings } = context;
  const gate = pLimit(AT_A_TIME);
  const share = shareInFlight<Page>();

  async function cached(key: string, item: Item): Promise<Page | undefined> {
    const [page] = await db.select().from(ogpCache).where(eq(ogpCache.key, key));
    // A status page reuses its URL, so what was read long before this item appeared is not about it.
    return page && +page.expiresAt > clock.now() && +page.checkedAt > +item.fetchedAt - HOUR ? page : undefined;
  }

  async function fetchAndCache(key: string, url: URL): Promise<Page> {
    const reading = { timeout: settings.ogpTimeout, maxSize: settings.ogpMaxSize, truncate: true };
    const result = await fetchPage(url, { ...route, ...reading, hasTurn: true, hasEnough: untilImageInHead() })
      .then((page) => readOgp(decodeText(page.body, page.headers['content-type']), page.url.href))
      .catch(FetchError.ofPublisher);
    const failure = result instanceof FetchError ? result : undefined;
    const page = {
      key,
      checkedAt: new Date(clock.now()),
      expiresAt: new Date(clock.now() + (failure && !failure.isRefusal ? REMEMBER_FAULT : REMEMBER)),
      failure: failure?.toStored() ?? null,
      sizeBytes: 0,
      ...(result instanceof FetchError ? { imageUrl: '', description: '' } : result),
    };
    await db.insert(ogpCache).values(page).onConflictDoUpdate({ target: ogpCache.key, set: page });
    return page;
  }

  function pageOf(item: Item): Promise<Page> {
    const url = new URL(item.url);
    url.hash = '';
    const key = cacheKey(url.href);
    return share(key, () =>
      fetchOnce(context, {
        ...route,
        url,
        purpose: 'ogp',
        timeout: settings.ogpTimeout,
        gate,
        cached: () => cached(key, item),
        fetchAndCache: () => fetchAndCache(key, url),
      }),
    );
  }

  async function imageInContent(item: Item): Promise<string> {
    const [row] = await db.select({ html: items.contentHtml }).from(items).where(eq(items.id, item.id));
    return firstImage(row?.html ?? '');
  }

  return async (item) => {
    const page = item.url ? await pageOf(item) : undefined;
    const imageUrl = item.ogImageUrl || page?.imageUrl || (await imageInContent(item));
    await fillItems(context, [item], {
      imageUrl: item.ogImageUrl ? '' : imageUrl,
      description: item.description ? '' : page?.description,
    });
    return { imageUrl, failure: page?.failure ? FetchError.fromStored(page.failure) : undefined };
  };
}
