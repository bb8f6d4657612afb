import { hash } from 'node:crypto';
import { MINUTE } from '@freshet/clock';
import { imageProxyCache } from '@freshet/db';
import {
  backOff,
  CachedFetch,
  downloadSlots,
  FetchError,
  failureIn,
  type Outbound,
  REMEMBER_TRANSIENT,
  type Route,
} from '@freshet/fetch';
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
const REMEMBER_REFUSAL = 5 * MINUTE;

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
  readonly #stored: CachedFetch<typeof imageProxyCache>;

  constructor(
    private readonly outbound: Outbound,
    private readonly options: Options,
  ) {
    const { lane, urgent, settings, onMade } = options;
    this.#stored = new CachedFetch(outbound, {
      table: imageProxyCache,
      lane,
      urgent,
      ttl: settings.imageTtl,
      rememberFailure: (failure, count) => backOff(failure.isTransient ? REMEMBER_TRANSIENT : REMEMBER_REFUSAL, count),
      maxBytes: settings.imageCacheSize,
      slots: downloadSlots(),
      timeout: settings.imageTimeout,
      download: async (url) => {
        const thumbnail = await makeThumbnail(await this.#download(url), settings.imageMaxPixels);
        return { ...thumbnail, sizeBytes: thumbnail.webp.length };
      },
      noValue: { webp: null, width: null, height: null, thumbhash: null, sizeBytes: 0 },
      async onStored(source, row) {
        const made = !row.failure && thumbnailIn(row);
        if (made) await onMade?.(source, made);
      },
    });
  }

  /** For a viewer: an expired thumbnail is given at once, and refreshed for the next one. */
  async serve(source: string): Promise<CachedThumbnail> {
    const isFresh = ({ expiresAt }: CachedThumbnail) => expiresAt > this.outbound.clock.now();
    const remembered = this.#memory.get(source);
    if (remembered && isFresh(remembered)) {
      this.options.onRead?.('memory');
      return remembered;
    }
    const stored = thumbnailIn(await this.#stored.read(source));
    this.options.onRead?.(stored ? 'database' : 'origin');
    const thumbnail = stored ?? (await this.ensure(source));
    this.#memory.set(source, thumbnail);
    // A failed refresh is recorded in the cache, and this viewer has an answer either way.
    if (stored && !isFresh(stored)) this.ensure(source).catch(() => {});
    return thumbnail;
  }

  /** Downloads the image unless the cache is fresh. While the publisher fails, the last good thumbnail stands. */
  async ensure(source: string): Promise<CachedThumbnail> {
    const row = await this.#stored.get(source);
    const thumbnail = thumbnailIn(row);
    if (thumbnail) return thumbnail;
    throw failureIn(row) ?? new Error('a cached image has neither bytes nor a failure');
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
