import { hash } from 'node:crypto';
import { backOff } from '@freshet/base/back-off';
import type { Budget, Claim } from '@freshet/base/budget';
import { KB } from '@freshet/base/bytes';
import { type Clock, HOUR, SECOND, sleep } from '@freshet/base/clock';
import type { Reason } from '@freshet/base/errors';
import { type CacheEntry, type CacheTable, cacheCap, type Database, leaseFetch } from '@freshet/db';
import { eq, getTableName, sql } from 'drizzle-orm';
import { FetchError, noRoom, unwanted } from './fetch-error.ts';
import { HostLimiter } from './host-limiter.ts';
import { shareInFlight } from './in-flight.ts';
import type { Route } from './lane.ts';

type Row<Table extends CacheTable> = Table['$inferSelect'];

/** The columns that hold what was fetched. */
type Value<Table extends CacheTable> = Omit<Row<Table>, keyof CacheEntry> & Pick<CacheEntry, 'sizeBytes'>;

/** What one download runs under. Pass it on to the fetcher. */
export interface Download {
  claim: Claim;
  signal: AbortSignal;
  /** Waits for room to work on what was downloaded. */
  makeRoom(size: number): Promise<void>;
}

interface CachedFetchOptions<Table extends CacheTable> extends Route {
  table: Table;
  /** Keeps apart the kinds of value that one table holds for the same address. */
  keyPrefix?: string;
  /** How long a value stays fresh. */
  ttl: number;
  /** How long the publisher is left alone after the `count`th failure in a row. */
  rememberFailure(failure: FetchError, count: number): number;
  /** The table's size cap, if it has one. */
  maxBytes?: number;
  /** How many downloads one host may have under way, unless the caller bounds them. */
  perHost?: number;
  /** The longest that `download` may take. */
  timeout: number;
  /** Called once the host's turn has been taken. A FetchError from it is remembered, unless the publisher was not asked. */
  download(url: URL, download: Download): Promise<Value<Table>>;
  /** Stored with a failure when there is no earlier value to keep. */
  noValue: Value<Table>;
  onStored?(address: string, row: Row<Table>): Promise<void>;
}

/** Time for redirects' turns, robots.txt and processing, on top of the download's own. */
const LEASE_MARGIN = 15 * SECOND;
const LEASE_POLL = 100;

/** `first` after one failure, and four times as long after each further one, up to six hours. */
export const rememberFor = (first: number, count: number): number =>
  backOff(count, { first, growth: 4, longest: 6 * HOUR });

/** More than a page of thumbnails. */
export const DOWNLOADS_PER_HOST = 24;
/** What a download holds before its body comes. So little, that those which hang keep no other out. */
const REQUEST_BYTES = 32 * KB;

/** The failure that an entry remembers. Its `retryAt` is when the publisher can be asked again. */
export function failureIn({ failure, expiresAt }: CacheEntry): FetchError | undefined {
  if (!failure) return undefined;
  return new FetchError(failure.reason as Reason, failure.message, { status: failure.status, retryAt: +expiresAt });
}

/**
 * A table of things fetched from publishers, filled so that no two calls or copies fetch the same one at once. Its
 * statements are prepared, which halves their round trips.
 */
export class CachedFetch<Table extends CacheTable> {
  readonly #hosts: HostLimiter;
  readonly #shareRead = shareInFlight<Row<Table> | undefined>();
  readonly #shareFill = shareInFlight<Row<Table>>();
  readonly #keepCap;
  readonly #selectByKey;

  constructor(
    private readonly context: { db: Database; clock: Clock; budget: Budget },
    private readonly options: CachedFetchOptions<Table>,
  ) {
    const { db, clock } = context;
    this.#hosts = new HostLimiter(clock, { perHost: options.perHost });
    const table: CacheTable = options.table;
    this.#selectByKey = db
      .select()
      .from(table)
      .where(eq(table.key, sql.placeholder('key')))
      .prepare('cached');
    this.#keepCap = options.maxBytes === undefined ? undefined : cacheCap(db, options.table, options.maxBytes);
  }

  /** What is stored, fresh or not. */
  read(address: string): Promise<Row<Table> | undefined> {
    return this.#shareRead(address, () => this.#select(address));
  }

  /**
   * The stored entry if it is fresh and was not fetched before `notBefore`, or else a new one. An entry may hold
   * a failure, beside the last good value. Throws when too busy to ask. A download ends when all who wait for it have left.
   */
  async get(
    address: string,
    { notBefore = 0, signal }: { notBefore?: number; signal?: AbortSignal } = {},
  ): Promise<Row<Table>> {
    const askedAt = this.context.clock.now();
    // What another copy fetched while we waited is as good as our own fetch.
    const isUsable = ({ checkedAt, expiresAt }: CacheEntry) =>
      +checkedAt > askedAt || (+checkedAt >= notBefore && +expiresAt > this.context.clock.now());
    const stored = await this.read(address);
    if (stored && isUsable(stored)) return stored;
    return this.#shareFill(address, (shared) => this.#fill(address, isUsable, shared), signal);
  }

  /** The lease is taken after the turn, so that a call that waits in one lane never holds up another lane. */
  async #fill(address: string, isUsable: (entry: CacheEntry) => boolean, signal: AbortSignal): Promise<Row<Table>> {
    const { lane, urgent, timeout } = this.options;
    const { hostname } = new URL(address);
    await lane.turn(hostname, urgent);

    const leaseKey = `${getTableName(this.options.table)} ${this.#keyOf(address)}`;
    const leaseTime = timeout + LEASE_MARGIN;
    const attempt = async (download: Download) => {
      const release = await leaseFetch(this.context.db, leaseKey, this.context.clock.now(), leaseTime);
      try {
        const last = await this.#select(address);
        if (last && isUsable(last)) return last;
        return release && (await this.#refresh(address, last, download));
      } finally {
        await release?.();
      }
    };
    const deadline = this.context.clock.now() + leaseTime + SECOND;
    do {
      const row = await this.#hosts.run(hostname, () => this.#withRoom(hostname, signal, attempt));
      if (row) return row;
      await sleep(this.context.clock, LEASE_POLL);
    } while (this.context.clock.now() < deadline);
    throw new FetchError('SERVER_BUSY', 'another copy of Freshet is still fetching it');
  }

  /** Many accounts may want one download, and an image's URL names none, so it is its host that takes turns. */
  async #withRoom<T>(host: string, signal: AbortSignal, work: (download: Download) => Promise<T>): Promise<T> {
    const claim = this.context.budget.open({ owner: host, signal });
    async function makeRoom(size: number) {
      if (signal.aborted) throw unwanted();
      await claim.hold(size).catch(() => Promise.reject(noRoom()));
    }
    try {
      await makeRoom(REQUEST_BYTES);
      return await work({ claim, signal, makeRoom });
    } finally {
      claim.close();
    }
  }

  async #refresh(address: string, last: Row<Table> | undefined, under: Download): Promise<Row<Table>> {
    const { download, ttl, onStored } = this.options;
    const result = await download(new URL(address), under).catch(FetchError.ofPublisher);
    const now = this.context.clock.now();
    const outcome =
      result instanceof FetchError
        ? this.#remember(result, last, now)
        : { ...result, failure: null, failureCount: 0, expiresAt: new Date(now + ttl) };
    const row = { ...outcome, key: this.#keyOf(address), checkedAt: new Date(now) } as Row<Table>;
    const table: CacheTable = this.options.table;
    await this.context.db
      .insert(table)
      .values(row)
      .onConflictDoUpdate({ target: table.key, set: row })
      .prepare('store_cached')
      .execute();
    await this.#keepCap?.(row.sizeBytes);
    await onStored?.(address, row);
    return row;
  }

  #remember(failure: FetchError, last: Row<Table> | undefined, now: number) {
    const { noValue, rememberFailure } = this.options;
    const { reason, message, status, retryAt = 0 } = failure;
    const failureCount = (last?.failureCount ?? 0) + 1;
    const expiresAt = new Date(Math.max(now + rememberFailure(failure, failureCount), retryAt));
    return { ...(last ?? noValue), failure: { reason, message, status }, failureCount, expiresAt };
  }

  async #select(address: string): Promise<Row<Table> | undefined> {
    const [row] = await this.#selectByKey.execute({ key: this.#keyOf(address) });
    return row as Row<Table> | undefined;
  }

  #keyOf(address: string): string {
    return hash('sha256', (this.options.keyPrefix ?? '') + address);
  }
}
