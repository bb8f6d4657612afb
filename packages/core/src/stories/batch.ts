import { sumOf } from '@freshet/base/collections';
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

/** A term's entries. The first is the one that the item adds to. */
type Entries = [own: IndexEntry, ...others: IndexEntry[]];

interface Pending {
  item: StoryItem;
  terms: { term: Term; entries: Entries }[];
  /** The entries that count all items. */
  totals: Entries;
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

const countOf = (entries: Entries) => sumOf(entries, (entry) => entry.itemCount);

/** Gives stories to a batch of items, from the part of the index that they touch. It does no I/O. */
export class StoryBatch {
  readonly changedEntries = new Map<number, IndexEntry>();
  readonly changedStories = new Map<number, Story>();
  /** By name. Each is empty until it is loaded or counted in. */
  readonly #entries = new Map<string, IndexEntry>();
  readonly #stories = new Map<number, Story>();
  readonly #pending: Pending[];

  constructor(items: StoryItem[]) {
    this.#pending = items
      .toSorted((a, b) => +a.time - +b.time || a.id - b.id)
      .map((item) => ({
        item,
        terms: termsOf(item.title).map((term) => ({ term, entries: this.#entriesOf(item, term.text) })),
        totals: this.#entriesOf(item, ''),
      }));
  }

  /** The keys of the index entries to give to `findCandidates`. */
  get keys(): number[] {
    return Array.from(this.#entries.values(), (entry) => entry.key);
  }

  /** The ids of the stories to give to `assign`. */
  findCandidates(entries: IndexEntry[]): number[] {
    const stored = new Map(entries.map((entry) => [entry.key, entry]));
    for (const entry of this.#entries.values()) Object.assign(entry, stored.get(entry.key));
    return [...new Set(this.#pending.flatMap((pending) => bestStories(weigh(pending), () => true)))];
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
    const terms = weigh(pending);
    if (evidenceIn(terms) < ENOUGH_EVIDENCE) return id;
    const report: Report = {
      headline: { feedLinkId, time: +time, title: clip(title) },
      terms,
      context: termsOf(description.slice(0, CONTEXT_LENGTH))
        .filter(({ text, evidence }) => evidence > 0 && !terms.some((term) => term.text === text))
        .map((term) => term.text),
    };
    const candidateIds = bestStories(terms, (storyId) => this.#stories.has(storyId));
    const candidates = candidateIds.map((storyId) => this.#stories.get(storyId) as Story);
    const chosen = chooseStory(report, candidates);
    // A private item may join a shared story, but must leave no mark by which others could join.
    if (chosen && chosen.accountId !== accountId) return chosen.id;

    const story = { id: chosen?.id ?? id, accountId, profile: profileWith(report, chosen?.profile) };
    this.#stories.set(story.id, story);
    this.changedStories.set(story.id, story);
    for (const { entries, evidence } of terms) this.#count(entries[0], evidence > 0 ? story.id : undefined);
    this.#count(pending.totals[0]);
    return story.id;
  }

  #entriesOf({ accountId, time }: StoryItem, text: string): Entries {
    const period = Math.floor(+time / PERIOD);
    const neighbour = Math.round(+time / PERIOD) > period ? period + 1 : period - 1;
    const own: Entries = [this.#entry(accountId, period, text), this.#entry(accountId, neighbour, text)];
    return accountId === null ? own : [...own, this.#entry(null, period, text), this.#entry(null, neighbour, text)];
  }

  #entry(accountId: number | null, period: number, text: string): IndexEntry {
    const name = `${accountId} ${period} ${text}`;
    const entry = this.#entries.get(name) ?? { key: keyOf(name), itemCount: 0, storyIds: [] };
    this.#entries.set(name, entry);
    return entry;
  }

  #count(entry: IndexEntry, storyId?: number): void {
    entry.itemCount++;
    if (storyId !== undefined)
      entry.storyIds = [...entry.storyIds.filter((id) => id !== storyId), storyId].slice(-STORIES_PER_TERM);
    this.changedEntries.set(entry.key, entry);
  }
}

/** TF-IDF: the fewer recent items have a term, the more it weighs. */
function weigh({ terms, totals }: Pending) {
  const total = countOf(totals);
  const weighed = terms.map(({ term: { text, weight: ownWeight, evidence, mayBeName }, entries }) => {
    const count = countOf(entries);
    const weight = ownWeight * Math.log((total + PRIOR_ITEMS) / (count + 1));
    return { text, weight, evidence, mayBeName, entries, isRare: total >= PRIOR_ITEMS && count <= RARE };
  });
  const length = Math.hypot(...weighed.map((term) => term.weight));
  for (const term of weighed) term.weight /= length;
  return weighed;
}

/** The ids of the few stories that have the most of these terms' weight, best first, and of equals the newest. */
function bestStories(terms: { entries: Entries; weight: number }[], isEligible: (id: number) => boolean): number[] {
  const scores = new Map<number, number>();
  for (const { entries, weight } of terms) {
    for (const entry of entries) {
      for (const id of entry.storyIds) {
        const isFirstListing = entries.find((other) => other === entry || other.storyIds.includes(id)) === entry;
        if (isFirstListing) scores.set(id, (scores.get(id) ?? 0) + weight);
      }
    }
  }
  // Sorting all of them would cost more than the rest of an item's work.
  const best: { id: number; score: number }[] = [];
  scores.forEach((score, id) => {
    const place = best.findLastIndex((other) => (other.score - score || other.id - id) > 0) + 1;
    if (place === MAX_CANDIDATES || !isEligible(id)) return;
    best.splice(place, 0, { id, score });
    if (best.length > MAX_CANDIDATES) best.pop();
  });
  return best.map(({ id }) => id);
}
