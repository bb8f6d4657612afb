import { hash } from 'node:crypto';
import { MB } from '@freshet/base/bytes';
import { MINUTE } from '@freshet/base/clock';
import { imageProxyCache } from '@freshet/db';
import {
  CachedFetch,
  DOWNLOADS_PER_HOST,
  type Download,
  FetchError,
  failureIn,
  type Outbound,
  REMEMBER_TRANSIENT,
  type Route,
  rememberFor,
} from '@freshet/net';
import { LRUCache } from 'lru-cache';
import { type ImageSize, type ResizedImage, resize } from './resize.ts';

export interface CachedImage extends ResizedImage {
  etag: string;
  expiresAt: number;
}

type CacheRow = typeof imageProxyCache.$inferSelect;

interface Options extends Route {
  settings: Record<'imageTtl' | 'imageTimeout' | 'imageMaxSize' | 'imageMaxPixels' | 'imageCacheSize', number>;
  /** Called when a new thumbnail has been cached. */
  onMade?(source: string, thumbnail: ResizedImage): Promise<void>;
  /** Called when a viewer's image has been found. */
  onRead?(from: 'memory' | 'database' | 'origin'): void;
}

const ACCEPT = 'image/webp, image/jpeg, image/png, image/gif, image/avif;q=0.8, */*;q=0.1';
/** For each size, so that a few large pictures cannot push out every thumbnail. */
const MEMORY_BYTES = 32 * MB;
/** The source, and about as much again for its pixels, which are decoded a strip at a time. */
const RESIZING_WEIGHT = 2;
const REMEMBER_REFUSAL = 5 * MINUTE;

function imageIn(row: CacheRow | undefined): CachedImage | undefined {
  if (!row?.webp || !row.width || !row.height || !row.thumbhash) return undefined;
  const { webp, width, height, thumbhash } = row;
  return { webp, width, height, thumbhash, etag: `"${hash('md5', webp, 'base64url')}"`, expiresAt: +row.expiresAt };
}

/** The image cache as one lane sees it: memory, then the database, then the publisher. */
export class ImageCache {
  readonly #bySize;

  constructor(
    private readonly outbound: Outbound,
    private readonly options: Options,
  ) {
    this.#bySize = { thumbnail: this.#createCaches('thumbnail'), large: this.#createCaches('large') };
  }

  /** For a viewer: the image, if it is fresh and in memory. */
  fromMemory(source: string, size: ImageSize): CachedImage | undefined {
    const image = this.#bySize[size].memory.get(source);
    if (!image || !this.#isFresh(image)) return undefined;
    this.options.onRead?.('memory');
    return image;
  }

  /** For a viewer, when memory has none: an expired image is given at once, and refreshed for the next one. */
  async load(source: string, size: ImageSize, signal: AbortSignal): Promise<CachedImage> {
    const { memory, database } = this.#bySize[size];
    const stored = imageIn(await database.read(source));
    this.options.onRead?.(stored ? 'database' : 'origin');
    const image = stored ?? (await this.ensure(source, size, signal));
    memory.set(source, image);
    // A failed refresh is recorded in the cache, and this viewer has an answer either way.
    if (stored && !this.#isFresh(stored)) this.ensure(source, size).catch(() => {});
    return image;
  }

  /** Downloads the image unless the cache is fresh. While the publisher fails, the last good one stands. */
  async ensure(source: string, size: ImageSize = 'thumbnail', signal?: AbortSignal): Promise<CachedImage> {
    const row = await this.#bySize[size].database.get(source, { signal });
    const image = imageIn(row);
    if (image) return image;
    throw failureIn(row) ?? new Error('a cached image has neither bytes nor a failure');
  }

  #isFresh({ expiresAt }: CachedImage): boolean {
    return expiresAt > this.outbound.clock.now();
  }

  #createCaches(size: ImageSize) {
    const { lane, urgent, settings, onMade } = this.options;
    const resizing = { size, maxPixels: settings.imageMaxPixels, clock: this.outbound.clock };
    const memory = new LRUCache<string, CachedImage>({
      maxSize: MEMORY_BYTES,
      sizeCalculation: ({ webp }, source) => webp.length + source.length + 500,
    });
    const database = new CachedFetch(this.outbound, {
      table: imageProxyCache,
      keyPrefix: size === 'thumbnail' ? '' : `${size} `,
      lane,
      urgent,
      ttl: settings.imageTtl,
      rememberFailure: (failure, count) =>
        rememberFor(failure.isTransient ? REMEMBER_TRANSIENT : REMEMBER_REFUSAL, count),
      maxBytes: settings.imageCacheSize,
      perHost: DOWNLOADS_PER_HOST,
      timeout: settings.imageTimeout,
      download: async (url, under) => {
        const source = await this.#download(url, under);
        await under.makeRoom(source.length * RESIZING_WEIGHT);
        const image = await resize(source, resizing);
        return { ...image, sizeBytes: image.webp.length };
      },
      noValue: { webp: null, width: null, height: null, thumbhash: null, sizeBytes: 0 },
      async onStored(source, row) {
        const thumbnail = size === 'thumbnail' && !row.failure && imageIn(row);
        if (thumbnail) await onMade?.(source, thumbnail);
      },
    });
    return { memory, database };
  }

  /** A host that refuses hot-linking gets one retry, with its own origin as the Referer. */
  async #download(url: URL, under: Download): Promise<Buffer> {
    const { fetcher } = this.outbound;
    const { lane, urgent, settings } = this.options;
    const options = { ...under, lane, urgent, timeout: settings.imageTimeout, maxSize: settings.imageMaxSize };
    try {
      return (await fetcher.get(url, { ...options, hasTurn: true, headers: { accept: ACCEPT } })).body;
    } catch (error) {
      if (!(error instanceof FetchError) || (error.status !== 401 && error.status !== 403)) throw error;
      return (await fetcher.get(url, { ...options, headers: { accept: ACCEPT, referer: `${url.origin}/` } })).body;
    }
  }
}
