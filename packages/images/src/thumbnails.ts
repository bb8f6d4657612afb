import { hash } from 'node:crypto';
import { HOUR, MINUTE } from '@freshet/clock';
import { cacheCap, imageProxyCache } from '@freshet/db';
import {
  cacheKey,
  downloadSlots,
  FetchError,
  fetchOnce,
  type Outbound,
  type Route,
  shareInFlight,
} from '@freshet/fetch';
import { eq } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { makeThumbnail, type Thumbnail } from './resize.ts';

export interface CachedThumbnail extends Thumbnail {
  etag: string;
  expiresAt: number;
}

type CacheRow = typeof imageProxyCache.$inferSelect;

interface Options extends Route {
  settings: Record<'imageTtl' | 'imageTimeout' | 'imageMaxSize' | 'imageMaxPixels' | 'imageCacheSize', number>;
  /** Called when a download has been cached. */
  onMade?(source: string, thumbnail: Thumbnail): Promise<void>;
  /** Called when `serve` has found where a thumbnail is. */
  onRead?(from: 'memory' | 'database' | 'origin'): void;
}

const ACCEPT = 'image/webp, image/jpeg, image/png, image/gif, image/avif;q=0.8, */*;q=0.1';
const MEMORY_BYTES = 32 * 2 ** 20;

/** A first failure is remembered briefly, and each further one four times as long. */
const failureMemory = (failure: FetchError, count: number) =>
  Math.min((failure.isRefusal ? 5 * MINUTE : MINUTE) * 4 ** (count - 1), 6 * HOUR);

function thumbnailIn(row: CacheRow | undefined): CachedThumbnail | undefined {
  if (!row?.webp || !row.width || !row.height || !row.thumbhash) return undefined;
  const { webp, width, height, thumbhash } = row;
  return { webp, width, height, thumbhash, etag: `"${hash('md5', webp, 'base64url')}"`, expiresAt: +row.expiresAt };
}

/** The thumbnail cache as one lane sees it: memory, then the database, then the publisher. */
export class Thumbnails {
  readonly #memory = new LRUCache<string, CachedThumbnail>({
    maxSize: MEMORY_BYTES,
    sizeCalculation: ({ webp }, source) => webp.length + source.length + 500,
  });
  readonly #shareRead = shareInFlight<CacheRow | undefined>();
  readonly #shareFetch = shareInFlight<CacheRow>();
  readonly #inSlot = downloadSlots();
  readonly #keepCap;

  constructor(
    private readonly outbound: Outbound,
    private readonly options: Options,
  ) {
    this.#keepCap = cacheCap(outbound.db, imageProxyCache, options.settings.imageCacheSize);
  }

  /** For a viewer: an expired thumbnail is given at once, and refreshed for the next one. */
  async serve(source: string): Promise<CachedThumbnail> {
    const isFresh = ({ expiresAt }: CachedThumbnail) => expiresAt > this.outbound.clock.now();
    const remembered = this.#memory.get(source);
    if (remembered && isFresh(remembered)) {
      this.options.onRead?.('memory');
      return remembered;
    }
    const stored = thumbnailIn(await this.#shareRead(source, () => this.#read(source)));
    this.options.onRead?.(stored ? 'database' : 'origin');
    const thumbnail = stored ?? (await this.ensure(source));
    this.#memory.set(source, thumbnail);
    // A failed refresh is recorded in the cache, and this viewer has an answer either way.
    if (stored && !isFresh(stored)) this.ensure(source).catch(() => {});
    return thumbnail;
  }

  /** Downloads the image unless the cache is fresh. While the publisher fails, the last good thumbnail stands. */
  async ensure(source: string): Promise<CachedThumbnail> {
    const row = await this.#shareFetch(source, () => this.#fill(source));
    const thumbnail = thumbnailIn(row);
    if (thumbnail) return thumbnail;
    throw row.failure
      ? FetchError.fromStored(row.failure)
      : new Error('a cached image has neither bytes nor a failure');
  }

  async #read(source: string): Promise<CacheRow | undefined> {
    const key = cacheKey(source);
    const [row] = await this.outbound.db.select().from(imageProxyCache).where(eq(imageProxyCache.key, key));
    return row;
  }

  #fill(source: string): Promise<CacheRow> {
    const { lane, urgent, settings } = this.options;
    const url = new URL(source);
    let last: CacheRow | undefined;
    return fetchOnce(this.outbound, {
      url,
      purpose: 'image',
      lane,
      urgent,
      timeout: settings.imageTimeout,
      gate: (download) => this.#inSlot(url.hostname, download),
      cached: async () => {
        last = await this.#read(source);
        return last && +last.expiresAt > this.outbound.clock.now() ? last : undefined;
      },
      fetchAndCache: () => this.#refresh(source, last),
    });
  }

  async #refresh(source: string, last: CacheRow | undefined): Promise<CacheRow> {
    const { db, clock } = this.outbound;
    const { settings, onMade } = this.options;
    const result = await this.#download(new URL(source))
      .then((bytes) => makeThumbnail(bytes, settings.imageMaxPixels))
      .catch(FetchError.ofPublisher);

    const now = clock.now();
    const failureCount = result instanceof FetchError ? (last?.failureCount ?? 0) + 1 : 0;
    const set =
      result instanceof FetchError
        ? { failure: result.toStored(), expiresAt: new Date(now + failureMemory(result, failureCount)) }
        : { ...result, failure: null, expiresAt: new Date(now + settings.imageTtl), sizeBytes: result.webp.length };
    const empty = { sizeBytes: 0, width: null, height: null, thumbhash: null, webp: null };
    const row = { ...(last ?? empty), ...set, key: cacheKey(source), checkedAt: new Date(now), failureCount };
    await db.insert(imageProxyCache).values(row).onConflictDoUpdate({ target: imageProxyCache.key, set: row });
    await this.#keepCap(row.sizeBytes);
    if (!(result instanceof FetchError)) await onMade?.(source, result);
    return row;
  }

  /** A host that refuses hot-linking gets one retry, with its own origin as the Referer. */
  async #download(url: URL): Promise<Buffer> {
    const { fetcher } = this.outbound;
    const { lane, urgent, settings } = this.options;
    const options = { lane, urgent, timeout: settings.imageTimeout, maxSize: settings.imageMaxSize };
    try {
      return (await fetcher.get(url, { ...options, hasTurn: true, headers: { accept: ACCEPT } })).body;
    } catch (error) {
      if (!(error instanceof FetchError) || (error.status !== 401 && error.status !== 403)) throw error;
      return (await fetcher.get(url, { ...options, headers: { accept: ACCEPT, referer: `${url.origin}/` } })).body;
    }
  }
}
