import { MINUTE } from '@freshet/clock';
import { articleCache, cacheCap } from '@freshet/db';
import type { Lane, Outbound } from '@freshet/fetch';
import { cacheKey, downloadSlots, FetchError, fetchOnce, shareInFlight } from '@freshet/fetch';
import type { Settings } from '@freshet/settings';
import { eq } from 'drizzle-orm';
import { startExtractor } from './extractor.ts';

type CacheRow = typeof articleCache.$inferSelect;
export type Article = NonNullable<CacheRow['article']>;
export type Articles = ReturnType<typeof startArticles>;

/** A fault that may pass is not remembered at all: someone is waiting, and may try again. */
const REMEMBER_REFUSAL = 10 * MINUTE;

/** The article cache, and the fetching and extraction that fill it. */
export function startArticles(
  context: Outbound & { settings: Settings; onDemandLane: Lane },
  onRead: (from: 'database' | 'origin') => void,
) {
  const { db, clock, fetchPage, settings, onDemandLane: lane } = context;
  const extractor = startExtractor(clock, settings.articleTimeout);
  const keepCap = cacheCap(db, articleCache, settings.articleCacheSize);
  const share = shareInFlight<CacheRow>();
  const inSlot = downloadSlots();

  async function download(url: URL): Promise<Article> {
    const page = await fetchPage(url, {
      lane,
      hasTurn: true,
      timeout: settings.articleTimeout,
      maxSize: settings.articleMaxSize,
    });
    const extracted = await extractor.extract({
      bytes: page.body,
      url: page.url.href,
      contentType: page.headers['content-type'],
    });
    return { ...extracted, url: page.url.href };
  }

  async function refresh(url: URL, last: CacheRow | undefined): Promise<CacheRow> {
    const result = await download(url).catch(FetchError.ofPublisher);
    const now = clock.now();
    const outcome =
      result instanceof FetchError
        ? {
            article: last?.article ?? null,
            sizeBytes: last?.sizeBytes ?? 0,
            failure: result.toStored(),
            expiresAt: new Date(Math.max(now + (result.isRefusal ? REMEMBER_REFUSAL : 0), +(last?.expiresAt ?? 0))),
          }
        : {
            article: result,
            sizeBytes: Buffer.byteLength(result.contentHtml) + Buffer.byteLength(result.contentText),
            failure: null,
            expiresAt: new Date(now + settings.articleTtl),
          };
    const row = { ...outcome, key: cacheKey(url.href), checkedAt: new Date(now) };
    await db.insert(articleCache).values(row).onConflictDoUpdate({ target: articleCache.key, set: row });
    await keepCap(row.sizeBytes);
    return row;
  }

  function load(url: URL, force: boolean): Promise<CacheRow> {
    const askedAt = clock.now();
    let last: CacheRow | undefined;
    return fetchOnce(context, {
      url,
      purpose: 'article',
      lane,
      gate: (work) => inSlot(url.hostname, work),
      // Once for the download, and once for the extraction.
      timeout: 2 * settings.articleTimeout,
      async cached() {
        [last] = await db
          .select()
          .from(articleCache)
          .where(eq(articleCache.key, cacheKey(url.href)));
        // What another copy fetched while we waited is as good as our own fetch.
        if (!last || (+last.checkedAt <= askedAt && (force || +last.expiresAt <= clock.now()))) return undefined;
        onRead('database');
        return last;
      },
      fetchAndCache() {
        onRead('origin');
        return refresh(url, last);
      },
    });
  }

  /** Throws a FetchError when the page cannot be had. Unless `force` is set, the last good article stands in for it. */
  async function get(url: URL, force: boolean): Promise<Article> {
    const { article, failure } = await share(`${force} ${url.href}`, () => load(url, force));
    if (article && !(force && failure)) return article;
    throw failure ? FetchError.fromStored(failure) : new Error('a cached page has neither an article nor a failure');
  }

  return { get, textOf: extractor.textOf, close: extractor.close };
}
