import { MINUTE } from '@freshet/clock';
import { articleCache } from '@freshet/db';
import { CachedFetch, downloadSlots, failureIn, type Lane, type Outbound } from '@freshet/fetch';
import type { Settings } from '@freshet/settings';
import { startExtractor } from './extractor.ts';

type CacheRow = typeof articleCache.$inferSelect;
export type Article = NonNullable<CacheRow['article']>;
export type Articles = ReturnType<typeof startArticles>;

/** A fault that may pass is not remembered at all: someone is waiting, and may try again. */
const REMEMBER_REFUSAL = 10 * MINUTE;

interface Options {
  lane: Lane;
  /** Called when `get` has found where an article is. */
  onRead?(from: 'database' | 'origin'): void;
}

/** The article cache as one lane sees it, and the fetching and extraction that fill it. */
export function startArticles(context: Outbound & { settings: Settings }, { lane, onRead }: Options) {
  const { clock, fetchPage, settings } = context;
  const extractor = startExtractor(clock, settings.articleTimeout);

  async function download(url: URL) {
    const limits = { timeout: settings.articleTimeout, maxSize: settings.articleMaxSize };
    const page = await fetchPage(url, { lane, hasTurn: true, ...limits });
    const extracted = await extractor.extract({
      bytes: page.body,
      url: page.url.href,
      contentType: page.headers['content-type'],
    });
    const sizeBytes = Buffer.byteLength(extracted.contentHtml) + Buffer.byteLength(extracted.contentText);
    return { article: { ...extracted, url: page.url.href }, sizeBytes };
  }

  const cache = new CachedFetch(context, {
    table: articleCache,
    lane,
    ttl: settings.articleTtl,
    rememberFailure: (failure) => (failure.isTransient ? 0 : REMEMBER_REFUSAL),
    maxBytes: settings.articleCacheSize,
    slots: downloadSlots(),
    // Once for the download, and once for the extraction.
    timeout: 2 * settings.articleTimeout,
    download,
    noValue: { article: null, sizeBytes: 0 },
  });

  /**
   * Throws a FetchError when the page cannot be had. Unless `force` is set, the last good article stands in for it.
   * An article that was fetched before `notBefore` is fetched again.
   */
  async function get(url: URL, { force = false, notBefore = 0 } = {}): Promise<Article> {
    const askedAt = clock.now();
    const row = await cache.get(url.href, { notBefore: force ? askedAt : notBefore });
    onRead?.(+row.checkedAt < askedAt ? 'database' : 'origin');
    if (row.article && !(force && row.failure)) return row.article;
    throw failureIn(row) ?? new Error('a cached page has neither an article nor a failure');
  }

  return { get, textOf: extractor.textOf, close: extractor.close };
}
