import { keyOf } from '@freshet/content/keys.ts';
import type { StoryRow, StoryTermRow } from '@freshet/db';
import { chooseStory, MAX_GAP, profileWith, type Report } from './choose-story.ts';
import { clip, ENOUGH_EVIDENCE, evidenceIn, type Term, termsOf } from './terms.ts';

export interface StoryItem {
  id: number;
  feedLinkId: number;
  /** The owner of a private link. */
  accountId: number | null;
  time: Date;
  title: string;
  description: string;
}

export type Story = Omit<StoryRow, 'writtenAt'>;
export type IndexEntry = Omit<StoryTermRow, 'writtenAt'>;

/** The keys of a term's entries. The first is the one that the item adds to. */
type Keys = [own: number, ...others: number[]];

interface Pending {
  item: StoryItem;
  terms: (Term & { keys: Keys })[];
  /** Of the entries that count all items. */
  totalKeys: Keys;
}

/** The index is kept by period, so an item's own and the nearer neighbour hold all that it can join. */
const PERIOD = 2 * MAX_GAP;
/** These two bound the work for an item, however many are stored. */
const STORIES_PER_TERM = 12;
const MAX_CANDIDATES = 6;
/** Counted as if seen already, so that in a new index a word's second use does not make it common. */
const PRIOR_ITEMS = 100;
/** A term is rare when at most this many recent titles have it, of at least `PRIOR_ITEMS`. */
const RARE = 4;
const CONTEXT_LENGTH = 160;

/** Gives stories to a batch of items, from the part of the index that they touch. It does no I/O. */
export class StoryBatch {
  readonly changedEntries = new Map<number, IndexEntry>();
  readonly changedStories = new Map<number, Story>();
  readonly #keys = new Map<string, number>();
  readonly #entries = new Map<number, IndexEntry>();
  readonly #stories = new Map<number, Story>();
  readonly #pending: Pending[];

  constructor(items: StoryItem[]) {
    this.#pending = items
      .toSorted((a, b) => +a.time - +b.time || a.id - b.id)
      .map((item) => ({
        item,
        terms: termsOf(item.title).map((term) => ({ keys: this.#keysOf(item, term.text), ...term })),
        totalKeys: this.#keysOf(item, ''),
      }));
  }

  /** The keys of the index entries to give to `findCandidates`. */
  get keys(): number[] {
    return [...this.#keys.values()];
  }

  /** The ids of the stories to give to `assign`. */
  findCandidates(entries: IndexEntry[]): number[] {
    for (const entry of entries) this.#entries.set(entry.key, entry);
    return [
      ...new Set(this.#pending.flatMap((pending) => this.#rankStories(this.#weigh(pending)).slice(0, MAX_CANDIDATES))),
    ];
  }

  /** Each item's story, oldest item first. A story is known by the id of the item that began it. */
  assign(candidates: Story[]): { itemId: number; itemTime: Date; storyId: number }[] {
    for (const story of candidates) this.#stories.set(story.id, story);
    return this.#pending.map((pending) => ({
      itemId: pending.item.id,
      itemTime: pending.item.time,
      storyId: this.#assignOne(pending),
    }));
  }

  #assignOne(pending: Pending): number {
    const { id, feedLinkId, accountId, time, title, description } = pending.item;
    if (evidenceIn(pending.terms) < ENOUGH_EVIDENCE) return id;
    const terms = this.#weigh(pending);
    const report: Report = {
      headline: { feedLinkId, time: +time, title: clip(title) },
      terms,
      context: termsOf(description.slice(0, CONTEXT_LENGTH))
        .filter(({ text, evidence }) => evidence > 0 && !terms.some((term) => term.text === text))
        .map((term) => term.text),
    };
    const loadedIds = this.#rankStories(terms).filter((storyId) => this.#stories.has(storyId));
    const candidates = loadedIds.slice(0, MAX_CANDIDATES).flatMap((storyId) => this.#stories.get(storyId) ?? []);
    const chosen = chooseStory(report, candidates);
    // A private item may join a shared story, but must leave no mark by which others could join.
    if (chosen && chosen.accountId !== accountId) return chosen.id;

    const story = { id: chosen?.id ?? id, accountId, profile: profileWith(report, chosen?.profile) };
    this.#stories.set(story.id, story);
    this.changedStories.set(story.id, story);
    for (const { keys, evidence } of terms) this.#count(keys[0], evidence > 0 ? story.id : undefined);
    this.#count(pending.totalKeys[0]);
    return story.id;
  }

  #keysOf({ accountId, time }: StoryItem, text: string): Keys {
    const period = Math.floor(+time / PERIOD);
    const neighbour = Math.round(+time / PERIOD) > period ? period + 1 : period - 1;
    const keyFor = (account: number | null, period: number) => {
      const name = `${account} ${period} ${text}`;
      const key = this.#keys.get(name) ?? keyOf(name);
      this.#keys.set(name, key);
      return key;
    };
    const shared = accountId === null ? [] : [keyFor(null, period), keyFor(null, neighbour)];
    return [keyFor(accountId, period), keyFor(accountId, neighbour), ...shared];
  }

  /** TF-IDF: the fewer recent items have a term, the more it weighs. */
  #weigh({ terms, totalKeys }: Pending) {
    const countOf = (keys: Keys) => keys.reduce((sum, key) => sum + (this.#entries.get(key)?.itemCount ?? 0), 0);
    const total = countOf(totalKeys);
    const weighed = terms.map((term) => {
      const count = countOf(term.keys);
      const weight = term.weight * Math.log((total + PRIOR_ITEMS) / (count + 1));
      return { ...term, weight, isRare: total >= PRIOR_ITEMS && count <= RARE };
    });
    const length = Math.hypot(...weighed.map((term) => term.weight));
    for (const term of weighed) term.weight /= length;
    return weighed;
  }

  /** The ids of the stories that have these terms, those with the most weight first. */
  #rankStories(terms: Pending['terms']): number[] {
    const scores = new Map<number, number>();
    for (const { keys, weight } of terms) {
      const storyIds = new Set<number>();
      for (const key of keys) for (const id of this.#entries.get(key)?.storyIds ?? []) storyIds.add(id);
      for (const id of storyIds) scores.set(id, (scores.get(id) ?? 0) + weight);
    }
    return [...scores].sort((a, b) => b[1] - a[1] || b[0] - a[0]).map(([id]) => id);
  }

  #count(key: number, storyId?: number): void {
    const { itemCount = 0, storyIds = [] } = this.#entries.get(key) ?? {};
    const latest = storyId === undefined ? storyIds : [...storyIds.filter((id) => id !== storyId), storyId];
    const entry = { key, itemCount: itemCount + 1, storyIds: latest.slice(-STORIES_PER_TERM) };
    this.#entries.set(key, entry);
    this.changedEntries.set(key, entry);
  }
}
