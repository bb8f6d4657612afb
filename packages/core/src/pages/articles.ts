import { availableParallelism } from 'node:os';
import { HEAVY_WORK } from '@freshet/base/budget';
import { type Clock, formatDuration, HOUR, MINUTE } from '@freshet/base/clock';
import type { Settings } from '@freshet/base/settings';
import { OverLimitError, threadPool } from '@freshet/base/threads';
import { urlKeyOf } from '@freshet/content/keys.ts';
import { accounts, articleCache, articleFetches, type ItemRow } from '@freshet/db';
import {
  CachedFetch,
  DOWNLOADS_PER_HOST,
  type Download,
  FetchError,
  failureIn,
  type Lane,
  type LaneName,
  type Outbound,
} from '@freshet/net';
import { type SQL, sql } from 'drizzle-orm';
import type * as tasks from './extract-thread.ts';
import extractThread from './extract-thread.ts?thread';

type CacheRow = typeof articleCache.$inferSelect;
export type Article = NonNullable<CacheRow['article']>;
export type Articles = ReturnType<typeof createArticles>;

/** A fault that may pass is not remembered at all: someone is waiting, and may try again. */
const REMEMBER_REFUSAL = 10 * MINUTE;
/** A page's tree is many times its bytes. */
const EXTRACTION_WEIGHT = 16;

interface Options {
  lane: Lane;
  /** Called when `get` has found where an article is. */
  onRead?(from: 'database' | 'origin'): void;
}

interface GetOptions {
  /** A query for the ids of the accounts that want the article. */
  forAccounts: SQL;
  /** Fetches the page even though the cache is fresh. */
  force?: boolean;
  /** An article that was fetched before this is stale. */
  notBefore?: number;
  /** For this long after the page was last asked for, that answer stands, even a failure and even with `force`. */
  rest?: number;
  /** Whether the last good article stands in for a page that fails. By default it does, unless `force` is set. */
  orLastGood?: boolean;
  signal?: AbortSignal;
}

const MAX_HEAP_MB = 512;
const POOL = { file: extractThread, maxThreads: Math.min(Math.max(availableParallelism(), 2), 4), heapMb: MAX_HEAP_MB };

// Apart, so that nobody waits behind a backlog of full text.
const onDemand = threadPool<typeof tasks>(POOL);
const background = threadPool<typeof tasks>({ ...POOL, isBackground: true });

/** Extracts a page's article off the main thread. */
async function extractInThread(page: tasks.Page, lane: LaneName, limits: { clock: Clock; timeLimit: number }) {
  const threads = lane === 'on_demand' ? onDemand : background;
  const extracted = await threads.run('extract', page, limits).catch((error: unknown) => {
    if (!(error instanceof OverLimitError || error instanceof RangeError)) throw error;
    const message = `the page is too complex to extract in ${formatDuration(limits.timeLimit)} and ${MAX_HEAP_MB} MB`;
    throw new FetchError('CONTENT_TOO_LARGE', message);
  });
  if ('misfit' in extracted) {
    throw new FetchError(
      'CHARSET',
      `the page ${extracted.misfit}; until its publisher corrects the charset, read it at its own address`,
    );
  }
  const { pageHasText, ...article } = extracted;
  if (pageHasText && !article.contentText) {
    throw new FetchError('WRONG_CONTENT', 'the page has no article text, only such things as navigation and notices');
  }
  return article;
}

/** The address under which a page is fetched and cached. */
function pageUrlOf(address: string): URL {
  const url = new URL(address);
  url.hash = url.username = url.password = '';
  return url;
}

/** An article fetched before this is not the item's: its entry was edited since, or its address was used again. */
export function staleBefore({ fetchedAt, editedAt }: Pick<ItemRow, 'fetchedAt' | 'editedAt'>): number {
  return editedAt?.getTime() ?? +fetchedAt - HOUR;
}

/** The article cache as one lane sees it, and the fetching and extraction that fill it. */
export function createArticles(context: Outbound & { settings: Settings }, { lane, onRead }: Options) {
  const { clock, fetchPage, settings } = context;

  async function download(url: URL, under: Download) {
    const limits = { timeout: settings.articleTimeout, maxSize: settings.articleMaxSize };
    const page = await fetchPage(url, { lane, hasTurn: true, ...limits, ...under });
    await under.makeRoom(page.body.length * EXTRACTION_WEIGHT);
    const source = { bytes: page.body, url: page.url.href, contentType: page.headers['content-type'] };
    const extracted = await extractInThread(source, lane.name, { clock, timeLimit: settings.articleTimeout });
    const sizeBytes = Buffer.byteLength(extracted.contentHtml) + Buffer.byteLength(extracted.contentText);
    return { article: { ...extracted, url: page.url.href }, sizeBytes };
  }

  const cache = new CachedFetch(context, {
    table: articleCache,
    lane,
    ttl: settings.articleTtl,
    rememberFailure: (failure) => (failure.isTransient ? 0 : REMEMBER_REFUSAL),
    maxBytes: settings.articleCacheSize,
    perHost: DOWNLOADS_PER_HOST,
    // Once for the download, and once for the extraction, with a wait for room between.
    timeout: 2 * settings.articleTimeout + HEAVY_WORK.longestWait,
    download,
    noValue: { article: null, sizeBytes: 0 },
  });

  /** Throws a FetchError when the page cannot be had. */
  async function get(address: string, options: GetOptions) {
    const { force = false, notBefore = 0, rest = 0, orLastGood = !force, signal } = options;
    const url = pageUrlOf(address);
    const askedAt = clock.now();
    const last = rest > 0 ? await cache.read(url.href) : undefined;
    const isResting = last !== undefined && +last.checkedAt >= Math.max(askedAt - rest, notBefore);
    const row = isResting ? last : await cache.get(url.href, { notBefore: force ? askedAt : notBefore, signal });
    await context.db.execute(sql`
      insert into ${articleFetches} (key, account_id, url_key)
      select key, id, ${urlKeyOf(address)} from ${articleCache}, ${accounts}
      where key = ${row.key} and id in (${options.forAccounts}) for key share on conflict do nothing`);
    onRead?.(+row.checkedAt < askedAt ? 'database' : 'origin');
    if (row.article && (!row.failure || orLastGood)) return row.article;
    throw failureIn(row) ?? new Error('a cached page has neither an article nor a failure');
  }

  return { get };
}
