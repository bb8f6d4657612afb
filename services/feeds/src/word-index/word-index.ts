import { MB } from '@freshet/base/bytes';
import { DAY, HOUR, SECOND, sleep } from '@freshet/base/clock';
import type { Metrics } from '@freshet/base/metrics';
import type { Context } from '@freshet/core/context.ts';
import { loadLogHead } from '@freshet/core/items';
import { timeText } from '@freshet/db';
import pLimit from 'p-limit';
import { FOR_FEED_TEXT, FOR_FULL_TEXT, IS_REMOVED, MAX_DOCUMENTS, Segment } from './segment.ts';
import {
  BATCH,
  loadWordChanges,
  loadWordsBefore,
  loadWordsOf,
  type StoredWords,
  type TimelinePlace,
} from './stored-words.ts';

const FOLLOW_INTERVAL = SECOND;
/** The change log forgets removals after some days. */
const LONGEST_PAUSE = DAY;
/** Older items are read while this share of the memory is not used up. The rest is for arrivals. */
const FILLED_SHARE = 0.85;
/** What was given up for lack of room is not read again for this long. */
const REST_WHEN_FULL = HOUR;
/** A segment is packed when it has grown to this. */
const OPEN_SEGMENT = { mostBytes: 24 * MB, share: 0.1 };
/** A search waits for this many steps of catching up. */
const MAX_STEPS_AWAITED = 3;

/** Old items and new ones go into different segments, so that a search can stop early. */
const KINDS = ['older', 'changed'] as const;
type Kind = (typeof KINDS)[number];

/** `time` is that after which every item is held. */
type Edge = TimelinePlace & { time: number };
const edgeAt = (time: number): Edge => ({
  time,
  exactTime: time === Infinity ? 'infinity' : timeText(time + 1),
  id: 0,
});

export interface Contents {
  /** By their newest items, newest first. */
  segments: Segment[];
  /** Every item with a later time is held. */
  holdsAfter: number;
  position: number;
}

const emptyState = () => ({
  segments: [] as Segment[],
  /** The segments that still take documents. */
  open: {} as Partial<Record<Kind, Segment | undefined>>,
  oldest: edgeAt(Infinity),
  /** The position in the change log up to which changes are applied, or among `staleIds`. */
  position: undefined as number | undefined,
  staleIds: new Set<number>(),
  followedAt: 0,
  fullUntil: 0,
});

/**
 * The words of the newest items, in memory, where weighing a match takes a hundredth of PostgreSQL's time. It is
 * filled from the timeline's start, and kept right by the change log.
 */
export class WordIndex {
  #state = emptyState();
  readonly #inTurn = pLimit(1);
  readonly #closing = new AbortController();
  isStarted = false;

  constructor(private readonly context: Context & { metrics: Metrics }) {
    const gauge = (name: string, help: string, field: 'liveCount' | 'bytes') =>
      context.metrics.gauge(name, help, (it) => it.set(this.#sum(field)));
    gauge('freshet_word_index_texts', 'Items and articles whose words are in memory.', 'liveCount');
    gauge('freshet_word_index_bytes', 'The memory that they take.', 'bytes');
  }

  /** Begins to fill it, in the background. */
  start(): void {
    if (this.isStarted || this.context.settings.rankingMemory === Infinity) return;
    this.isStarted = true;
    void this.#run(this.#closing.signal);
  }

  close(): void {
    this.#closing.abort();
  }

  /** Whether it has every change up to `position`, after a little work if need be. */
  async reach(position: number): Promise<boolean> {
    for (let step = 0; step < MAX_STEPS_AWAITED && !this.#hasReached(position); step++)
      await this.#inTurn(() => this.#hasReached(position) || this.#follow());
    return this.#hasReached(position);
  }

  /** What it holds, unless changes are waiting. It is valid until the next `await`. */
  contents(): Contents | undefined {
    const { segments, oldest, position, staleIds } = this.#state;
    if (position === undefined || staleIds.size > 0) return undefined;
    return { segments: segments.toSorted((a, b) => b.newestTime - a.newestTime), holdsAfter: oldest.time, position };
  }

  #hasReached(position: number): boolean {
    return (this.#state.position ?? -1) >= position && this.#state.staleIds.size === 0;
  }

  #sum(field: 'bytes' | 'size' | 'liveCount'): number {
    return this.#state.segments.reduce((sum, segment) => sum + segment[field], 0);
  }

  async #run(signal: AbortSignal): Promise<void> {
    const { clock, log } = this.context;
    while (!signal.aborted) {
      try {
        while (!signal.aborted && (await this.#inTurn(async () => (await this.#follow()) || this.#readOlder())));
      } catch (error) {
        if (!signal.aborted) log.warn({ err: error }, 'the word index could not be brought up to date');
      }
      await sleep(clock, FOLLOW_INTERVAL, signal);
    }
  }

  /** One step of following the change log. Gives whether another is needed. */
  async #follow(): Promise<boolean> {
    const { db, clock } = this.context;
    const state = this.#state;
    if (state.position === undefined) {
      state.position = await loadLogHead(db);
      state.followedAt = clock.now();
      return false;
    }
    if (state.staleIds.size > 0) return this.#readStale().then(() => true);

    const changes = await loadWordChanges(db, state.position);
    if (changes.isLost || clock.now() - state.followedAt > LONGEST_PAUSE) {
      this.#state = emptyState();
      return true;
    }
    const [links, articleLinks] = [new Set(changes.linkIds), new Set(changes.articleLinkIds)];
    state.staleIds = new Set(changes.itemIds);
    for (const segment of links.size + articleLinks.size > 0 ? state.segments : []) {
      for (let document = 0; document < segment.size; document++) {
        const [link, flags] = [segment.linkOf(document), segment.flagsOf(document) & ~IS_REMOVED];
        if (flags && (links.has(link) || (flags === FOR_FULL_TEXT && articleLinks.has(link))))
          state.staleIds.add(segment.idOf(document));
      }
    }
    this.#dropStale();
    state.position = changes.through;
    state.followedAt = clock.now();
    if (state.staleIds.size > 0) await this.#readStale();
    return !this.#hasReached(changes.head);
  }

  #dropStale(): void {
    const { segments, staleIds } = this.#state;
    const ids = [...staleIds];
    for (const segment of segments) {
      if (ids.some((id) => id >= segment.ids.least && id <= segment.ids.most))
        segment.drop((document) => staleIds.has(segment.idOf(document)));
    }
  }

  async #readStale(): Promise<void> {
    const { staleIds, oldest } = this.#state;
    const ids: number[] = [];
    for (const id of staleIds) if (ids.push(id) === BATCH.rows) break;
    const rows = await loadWordsOf(this.context.db, ids, oldest);
    this.#add('changed', rows);
    for (const id of ids) staleIds.delete(id);
    for (const { id, own } of rows) if (own === null) staleIds.add(id);
    await this.#tidy();
  }

  /** Gives whether there is more to read, and room for it. */
  async #readOlder(): Promise<boolean> {
    const state = this.#state;
    const { db, clock, settings } = this.context;
    const hasRoom = this.#sum('bytes') < FILLED_SHARE * settings.rankingMemory && clock.now() >= state.fullUntil;
    if (state.oldest.time === -Infinity || !hasRoom) return false;
    const rows = await loadWordsBefore(db, state.oldest);
    this.#add('older', rows);
    const last = rows.findLast(({ own }) => own !== null);
    const isAll = rows.length < BATCH.rows && last === rows.at(-1);
    state.oldest = last && !isAll ? { time: last.time, exactTime: last.exactTime, id: last.id } : edgeAt(-Infinity);
    await this.#tidy();
    return true;
  }

  #add(kind: Kind, rows: StoredWords[]): void {
    const { open, segments } = this.#state;
    for (const row of rows) {
      if (row.own === null) continue;
      const segment = open[kind] ?? new Segment();
      if (!open[kind]) segments.push(segment);
      open[kind] = segment;
      const removed = row.isRemoved ? IS_REMOVED : 0;
      segment.add(row, FOR_FEED_TEXT | (row.article === null ? FOR_FULL_TEXT : 0) | removed, row.own);
      if (row.article !== null) segment.add(row, FOR_FULL_TEXT | removed, row.article);
    }
  }

  /** Packs the segments that are full, and keeps within the memory by giving up the oldest items. */
  async #tidy(): Promise<void> {
    const state = this.#state;
    const { clock, settings } = this.context;
    const { rankingMemory } = settings;
    const mostOpenBytes = Math.min(OPEN_SEGMENT.mostBytes, OPEN_SEGMENT.share * rankingMemory);
    for (const kind of KINDS) {
      const segment = state.open[kind];
      const isFull = segment && (segment.bytes > mostOpenBytes || segment.size > MAX_DOCUMENTS - 2 * BATCH.rows);
      if (!isFull && !(kind === 'older' && state.oldest.time === -Infinity)) continue;
      state.open[kind] = undefined;
      await segment?.pack();
    }
    this.#forgetEmptySegments();
    if (this.#sum('bytes') <= rankingMemory) return;
    // Most of it is then taken by what was edited or has gone, and only starting afresh frees that.
    if (this.#sum('liveCount') < this.#sum('size') / 2) {
      this.#state = emptyState();
      return;
    }
    while (this.#sum('bytes') > rankingMemory) {
      const time = Math.min(...state.segments.map((segment) => segment.newestTime));
      state.oldest = time >= state.oldest.time ? edgeAt(time) : state.oldest;
      for (const segment of state.segments) segment.drop((document) => segment.timeOf(document) <= time);
      this.#forgetEmptySegments();
    }
    state.fullUntil = clock.now() + REST_WHEN_FULL;
  }

  #forgetEmptySegments(): void {
    const state = this.#state;
    state.segments = state.segments.filter((segment) => segment.liveCount > 0);
    for (const kind of KINDS) if (!state.open[kind]?.liveCount) state.open[kind] = undefined;
  }
}
