import { durationFromMs } from '@bufbuild/protobuf/wkt';
import { Code, ConnectError } from '@connectrpc/connect';
import { type Clock, sleep } from '@freshet/clock';
import { type FeedItem, isExpired } from '@freshet/proto';
import { type Freshet, LARGEST_PAGE } from '../freshet.ts';
import { canHeal, retryDelay } from '../retry.ts';
import { timeOf } from '../time-of.ts';

export interface SyncOptions {
  selection: { channel: string; feedLinkIds: string[] };
  /** Unset: the server's display age. */
  maxAgeMs: number | undefined;
  maxItems: number;
  refreshIntervalMs: number;
  clock: Clock;
}

/** Where a sync puts what it learns. */
export interface SyncTarget {
  /** The server's timeline, as far as the display age or `maxItems`. */
  listed(items: FeedItem[]): Promise<void>;
  changed(items: FeedItem[]): Promise<void>;
  failed(error: ConnectError): void;
  /** Whether anyone is there to follow the stream for. */
  isWatched(): boolean;
}

/** Lists, then follows the stream from that listing's cursor until the next one. The two never overlap. */
export class Sync {
  readonly #freshet: Freshet;
  readonly #target: SyncTarget;
  readonly #options: SyncOptions;
  #round = new AbortController();
  #listing = Promise.resolve();
  #failures = 0;

  constructor(freshet: Freshet, target: SyncTarget, options: SyncOptions) {
    this.#freshet = freshet;
    this.#target = target;
    this.#options = options;
  }

  /** Starts a new round. Resolves once the latest round's listing has been saved or has failed. */
  async refresh(): Promise<void> {
    this.stop();
    this.#round = new AbortController();
    this.#listing = this.#start(this.#round.signal);
    for (let awaited: Promise<void> | undefined; awaited !== this.#listing; ) {
      awaited = this.#listing;
      await awaited;
    }
  }

  stop(): void {
    this.#round.abort();
  }

  async #start(signal: AbortSignal): Promise<void> {
    try {
      const { items, cursor } = await this.#list(signal);
      await this.#target.listed(items);
      if (!this.#target.isWatched()) return;
      void this.#refreshAfter(this.#options.refreshIntervalMs, signal);
      this.#follow(cursor, signal).catch((cause) => this.#fail(cause, signal));
    } catch (cause) {
      this.#fail(cause, signal);
    }
  }

  async #list(signal: AbortSignal): Promise<{ items: FeedItem[]; cursor: string }> {
    const { selection, maxAgeMs, maxItems, clock } = this.#options;
    const maxAge = maxAgeMs === undefined ? undefined : durationFromMs(Number.isFinite(maxAgeMs) ? maxAgeMs : 0);
    const request = { ...selection, maxAge, pageSize: Math.min(maxItems, LARGEST_PAGE) };
    const first = await this.#freshet.feeds.fetchFeeds(request, { signal });
    const items = first.items;
    // An archive's listing goes on far past the display age.
    const isEnough = () =>
      items.length >= maxItems || items.some((item) => isExpired(timeOf(item), clock.now(), maxAgeMs));
    for (let pageToken = first.nextPageToken; pageToken && !isEnough(); ) {
      const page = await this.#freshet.feeds.fetchFeeds({ ...request, pageToken }, { signal });
      items.push(...page.items);
      pageToken = page.nextPageToken;
    }
    signal.throwIfAborted();
    return { items, cursor: first.watchCursor };
  }

  async #follow(cursor: string, signal: AbortSignal): Promise<void> {
    const onRetry = (error: ConnectError) => this.#target.failed(error);
    for await (const message of this.#freshet.watch({ ...this.#options.selection, cursor }, { signal, onRetry })) {
      this.#failures = 0;
      await this.#target.changed([...message.items, ...message.updatedItems]);
    }
  }

  #fail(cause: unknown, signal: AbortSignal): void {
    if (signal.aborted) return;
    const error = ConnectError.from(cause);
    // A cursor that pruning has overtaken needs only a new listing.
    const isOvertaken = error.code === Code.OutOfRange;
    if (!isOvertaken) this.#target.failed(error);
    if (!this.#target.isWatched()) return;
    const delay = isOvertaken || canHeal(error) ? retryDelay(this.#failures++) : this.#options.refreshIntervalMs;
    void this.#refreshAfter(delay, signal);
  }

  async #refreshAfter(ms: number, signal: AbortSignal): Promise<void> {
    await sleep(this.#options.clock, ms, signal);
    if (!signal.aborted) await this.refresh();
  }
}
