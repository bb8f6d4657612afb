import { Code, ConnectError } from '@connectrpc/connect';
import { type Clock, SECOND, sleep } from '@freshet/base/clock';
import { MAX_PAGE_SIZE } from '@freshet/base/contract';
import { type FeedItem, isExpired, type WatchFeedsResponse } from '@freshet/proto';
import type { Freshet } from '../freshet.ts';
import { timeOf } from '../messages.ts';
import { canHeal, retryDelay } from '../retry.ts';
import { applyMessage } from './apply-message.ts';
import type { Holdings } from './holdings.ts';
import { type ListRules, matchesState, scopeOf } from './list-rules.ts';
import { type Place, readPages } from './listing.ts';
import { keyOf, merge, splitAt, type Timeline } from './timeline.ts';
import type { ItemSnapshot } from './types.ts';

/** The wait before a listing that the stream calls for, for each page held. It bounds what a busy stream costs. */
const RELIST_DELAY = SECOND;

const NO_MORE: Place = { pageToken: '', end: undefined };
const UNHEARD = { status: 'loading', error: undefined, isLoadingMore: false, olderItemsHidden: false } as const;
const LIVE = { status: 'live', error: undefined } as const;

type Connection = Omit<ItemSnapshot, 'items' | 'olderItems' | 'cacheError' | 'waitingMarks'>;

interface SyncContext {
  freshet: Freshet;
  holdings: Holdings;
  rules: ListRules;
  clock: Clock;
  onChange(): void;
  /** Whether anyone is there to follow the stream for. */
  isWatched(): boolean;
}

/** One listing, and the stream and further pages that follow it. */
interface Round {
  signal: AbortSignal;
  /** Pages and messages take turns, so that a page never overwrites what a later message said. */
  paging?: Promise<void> | undefined;
  isRelistDue?: boolean;
}

/** Keeps holdings in step with the server: lists, then follows the stream from that listing's cursor until the next. */
export class Sync {
  /** How far the holdings have followed the server; empty until it has answered. */
  cursor = '';
  #state: Omit<Connection, 'hasMore'> = UNHEARD;
  #accountKey: string | undefined;
  #place = NO_MORE;
  /** How many items `loadMore` has asked for and not yet got. */
  #owed = 0;
  #listedAt = 0;
  #stopRound = new AbortController();
  #round: Round = { signal: this.#stopRound.signal };
  #listing = Promise.resolve();
  #failures = 0;

  constructor(private readonly context: SyncContext) {}

  get connection(): Connection {
    return { ...this.#state, hasMore: this.#place.pageToken !== '' && this.#room() > 0 };
  }

  /** Shows the cached items of the account that the client's token stands for now. */
  async open(): Promise<void> {
    const { freshet, holdings, onChange } = this.context;
    const accountKey = await freshet.accountKey();
    if (accountKey !== this.#accountKey) {
      this.#accountKey = accountKey;
      this.#state = UNHEARD;
      this.#place = NO_MORE;
      this.cursor = '';
    }
    await holdings.open(accountKey);
    onChange();
  }

  /** Starts a new round. Resolves once the latest round's listing has been saved or has failed. */
  async refresh({ keepChanged = false } = {}): Promise<void> {
    this.stop();
    this.#stopRound = new AbortController();
    this.#round = { signal: this.#stopRound.signal };
    this.#listing = this.#start(this.#round, keepChanged);
    await this.#latestListing();
  }

  /** The cursor, once the server has given one. Throws if it cannot. */
  async awaitCursor(): Promise<string> {
    if (!this.cursor) await this.#latestListing();
    if (!this.cursor) await this.refresh({ keepChanged: true });
    if (!this.cursor) throw this.#state.error ?? new ConnectError('the list was closed', Code.Canceled);
    return this.cursor;
  }

  stop(): void {
    this.#stopRound.abort();
  }

  async loadMore(): Promise<void> {
    if (!this.connection.hasMore) return;
    this.#owed = this.context.rules.pageSize;
    this.#report({ isLoadingMore: true });
    await this.#latestListing();
    const round = this.#round;
    if (round.signal.aborted) return this.refresh();
    round.paging ??= this.#loadPage(round).finally(() => {
      round.paging = undefined;
    });
    await round.paging;
    await this.#latestListing();
  }

  /** Asks the server about items that have reached the usual display age since it last listed them. */
  checkAges(): void {
    const { rules, holdings, clock } = this.context;
    const hasJustExpired = (item: FeedItem) =>
      isExpired(timeOf(item), clock.now()) && !isExpired(timeOf(item), this.#listedAt);
    if (rules.followsDisplayAge && this.#state.status === 'live' && holdings.timeline.some(hasJustExpired)) {
      this.#relistSoon(this.#round);
    }
  }

  async #latestListing(): Promise<void> {
    for (let awaited: Promise<void> | undefined; awaited !== this.#listing; ) {
      awaited = this.#listing;
      await awaited;
    }
  }

  async #start(round: Round, keepChanged: boolean): Promise<void> {
    try {
      await this.open();
      await this.#list(round, keepChanged);
      if (!this.context.isWatched()) return;
      void this.#refreshAfter(this.context.rules.refreshIntervalMs, round);
      this.#follow(round).catch((cause) => this.#fail(cause, round));
    } catch (cause) {
      if (!this.cursor && !round.signal.aborted && canHeal(ConnectError.from(cause)))
        await this.context.holdings.borrow();
      this.#fail(cause, round);
    }
  }

  async #list(round: Round, keepChanged: boolean): Promise<void> {
    const { freshet, holdings, rules, clock } = this.context;
    const { selection, maxAgeMs, order } = rules;
    const now = clock.now();
    const shown = splitAt(holdings.timeline, maxAgeMs, now)[0].filter((item) => matchesState(selection, item));
    const owed = this.#owed;
    const count = Math.max(rules.pageSize, owed || selection.byRelevance ? shown.length + owed : 0);
    const reach = { pageToken: '', count, shown };
    const pages = await readPages(freshet, rules, reach, { now, signal: round.signal });
    await this.#checkRound(round);

    // An item that is young enough to be listed, and is missing, has left the selection.
    const listed = new Set(pages.items.map(keyOf));
    const stays = (item: FeedItem) =>
      listed.has(keyOf(item)) ||
      isExpired(timeOf(item), now, maxAgeMs) ||
      (keepChanged && !matchesState(selection, item));
    const ranking = selection.byRelevance ? pages.items : [];
    await holdings.change((held) => merge([...ranking, ...held.filter(stays)], pages.items, order, now));
    round.signal.throwIfAborted();
    this.cursor = pages.cursor;
    this.#listedAt = now;
    this.#owed -= owed;
    this.#place = pages;
    this.#report({ ...LIVE, olderItemsHidden: pages.olderItemsHidden, isLoadingMore: this.#owed > 0 });
  }

  async #loadPage(round: Round): Promise<void> {
    const { freshet, holdings, rules, clock } = this.context;
    try {
      const reach = { pageToken: this.#place.pageToken, count: Math.min(this.#owed, this.#room()), shown: [] };
      if (reach.pageToken && reach.count > 0) {
        const pages = await readPages(freshet, rules, reach, { now: clock.now(), signal: round.signal });
        await this.#checkRound(round);
        await holdings.change((held) => merge(held, pages.items, rules.order, clock.now()));
        round.signal.throwIfAborted();
        this.#place = pages;
      }
      this.#owed = 0;
      this.#report({ isLoadingMore: false });
    } catch (cause) {
      this.#fail(cause, round);
    }
  }

  async #follow(round: Round): Promise<void> {
    const { freshet, rules } = this.context;
    const request = { ...scopeOf(rules.selection), cursor: this.cursor };
    const onRetry = (error: ConnectError) => this.#report({ status: 'offline', error });
    for await (const message of freshet.watch(request, { signal: round.signal, onRetry })) {
      while (round.paging) await round.paging;
      await this.#checkRound(round);
      await this.#apply(message, round);
      this.#failures = 0;
      this.#report(LIVE);
    }
  }

  #apply(message: WatchFeedsResponse, round: Round): Promise<void> {
    const { holdings, rules, clock } = this.context;
    return holdings.change((held): Timeline => {
      const end = this.#place.pageToken ? this.#place.end : undefined;
      const { timeline, needsListing } = applyMessage(held, message, { rules, end, now: clock.now() });
      if (needsListing) this.#relistSoon(round);
      else if (!round.isRelistDue) this.cursor = message.cursor;
      // The list's tail is about to be cut, so the next page would leave a gap.
      if (timeline.length > rules.maxItems) this.#place = NO_MORE;
      return timeline;
    });
  }

  /** Throws unless what the server has just said is still wanted. A token function may have moved to another account. */
  async #checkRound({ signal }: Round): Promise<void> {
    const accountKey = await this.context.freshet.accountKey();
    if (!signal.aborted && accountKey !== this.#accountKey) void this.refresh();
    signal.throwIfAborted();
  }

  #fail(cause: unknown, round: Round): void {
    if (round.signal.aborted) return;
    const error = ConnectError.from(cause);
    // A cursor that pruning has overtaken needs only a new listing.
    const isOvertaken = error.code === Code.OutOfRange;
    if (!isOvertaken) this.#report({ status: canHeal(error) ? 'offline' : 'refused', error, isLoadingMore: false });
    if (!this.context.isWatched()) return;
    const delay = isOvertaken || canHeal(error) ? retryDelay(this.#failures++) : this.context.rules.refreshIntervalMs;
    void this.#refreshAfter(delay, round);
  }

  #relistSoon(round: Round): void {
    if (round.isRelistDue) return;
    round.isRelistDue = true;
    const pagesHeld = 1 + Math.floor(this.context.holdings.timeline.length / MAX_PAGE_SIZE);
    void this.#refreshAfter(RELIST_DELAY * pagesHeld, round);
  }

  async #refreshAfter(ms: number, { signal }: Round): Promise<void> {
    const { clock, rules } = this.context;
    await sleep(clock, ms, signal);
    if (!signal.aborted) await this.refresh({ keepChanged: rules.selection.keepChanged ?? false });
  }

  #room(): number {
    return this.context.rules.maxItems - this.context.holdings.timeline.length;
  }

  #report(change: Partial<Connection>): void {
    this.#state = { ...this.#state, ...change };
    this.context.onChange();
  }
}
