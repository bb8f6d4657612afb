import type { Phrase } from '@freshet/core/search';
import type { Database } from '@freshet/db';
import { type Library, loadArrivalsAfter, type ReadMarks } from '../word-index/library.ts';
import { FOR_FEED_TEXT, FOR_FULL_TEXT, IS_REMOVED } from '../word-index/segment.ts';
import { SegmentSearch } from '../word-index/segment-search.ts';
import { parseTsquery, type Query } from '../word-index/tsquery.ts';
import type { Contents, WordIndex } from '../word-index/word-index.ts';
import { MAX_TOTAL } from './beyond-page.ts';
import type { Match, PageRequest } from './page-shape.ts';
import { matchAt, type PagePlace } from './page-token.ts';
import {
  bestFirst,
  earnedShare,
  loadStatistics,
  SAMPLE_SIZES,
  type Statistics,
  scoredQueries,
  statisticsOf,
  TITLE_REPEATS,
} from './ranking.ts';

/** In postings read. It keeps the main thread for some 30 ms, and a search that needs more goes to the database. */
const MAX_COST = 3_000_000;
/** An account's sample is looked for among this many documents. */
const MAX_SAMPLED_FROM = 50_000;

export interface RankedRequest {
  request: PageRequest;
  /** Those that count towards a score. */
  phrases: Phrase[];
  place: PagePlace | undefined;
}

type Matches = Record<'ids' | 'times' | 'scores', number[]>;

/** Held items and grouping are known to the database alone. */
export function suitsIndex(request: PageRequest): boolean {
  const { saved, label, noted, storyId, itemIds, distinctUrls, groupByStory, omitsPrivate } = request;
  if ([saved, label, storyId].some((it) => it !== undefined)) return false;
  return !(noted || itemIds.length > 0 || distinctUrls || groupByStory || omitsPrivate);
}

const isForLink = (flags: number, hasFullText: boolean) =>
  (flags & (hasFullText ? FOR_FULL_TEXT : FOR_FEED_TEXT)) !== 0;

const isRead = ({ exceptions, readThrough }: ReadMarks, id: number, linkId: number) =>
  exceptions.get(id) ?? id <= (readThrough.get(linkId) ?? 0);

/** Undefined if the account has too few of the newest items. */
function sampleStatistics(contents: Contents, { links }: Library, phrases: Query[]): Statistics | undefined {
  const wanted = phrases.length > 1 ? SAMPLE_SIZES.forRarity : SAMPLE_SIZES.forLength;
  const holders = phrases.map(() => 0);
  let [size, length, seen] = [0, 0, 0];
  for (const segment of contents.segments) {
    const documents: number[] = [];
    for (let document = 0; document < segment.size && size < wanted; document++) {
      if (++seen > MAX_SAMPLED_FROM) return undefined;
      const link = links.get(segment.linkOf(document));
      if (!link || !isForLink(segment.flagsOf(document), link.hasFullText)) continue;
      documents.push(document);
      length += segment.lengthOf(document);
      size++;
    }
    const search = new SegmentSearch(segment, MAX_COST);
    for (const [index, phrase] of phrases.entries())
      (holders[index] as number) += search.repeats(phrase, documents, 1).filter(Boolean).length;
    if (search.cost > MAX_COST) return undefined;
    if (size === wanted) break;
  }
  return statisticsOf({ size, averageLength: length / size, holders });
}

interface Search {
  request: PageRequest;
  query: Query;
  scored: { query: Query; weight: number }[];
  averageLength: number;
  library: Library;
  laterIds: Set<number>;
}

/** The rule of `isOnPage`, for a request that `suitsIndex`. */
function selectedIn(search: SegmentSearch, { request, query, library, laterIds }: Search): number[] {
  const { segment } = search;
  const { now, maxAge, settings, since = -Infinity, until = Infinity, read } = request;
  const { links, ownTimes, heldIds, marks } = library;
  const documents = search.documents(query);
  // In a loop of their own, these reads wait for memory together.
  const linkIds = new Float64Array(documents.length);
  for (let at = 0; at < documents.length; at++) linkIds[at] = segment.linkOf(documents[at] as number);

  const selected: number[] = [];
  for (let at = 0; at < documents.length; at++) {
    const document = documents[at] as number;
    const link = links.get(linkIds[at] as number);
    const flags = segment.flagsOf(document);
    if (!link || !isForLink(flags, link.hasFullText)) continue;
    const id = segment.idOf(document);
    const time = segment.timeOf(document);
    const ownTime = ownTimes.size > 0 ? (ownTimes.get(id) ?? time) : time;
    const isYoung =
      maxAge === undefined ? ownTime > now - (link.displayMaxAge ?? settings.displayMaxAge) : time > now - maxAge;
    if (!isYoung || time < since || time >= until || (laterIds.size > 0 && laterIds.has(id))) continue;
    if ((flags & IS_REMOVED || ownTime <= link.expiredThrough) && !heldIds.has(id)) continue;
    if (marks && isRead(marks, id, linkIds[at] as number) !== read) continue;
    if (!link.filter || search.matches(link.filter, document)) selected.push(document);
  }
  return selected;
}

/** No item at or before this time is selected. */
function cutoffOf({ request: { now, maxAge, settings, since = -Infinity }, library }: Search): number {
  const byAge = now - (maxAge ?? Math.max(settings.displayMaxAge, library.longestOwnAge));
  return Math.max(since - 1, maxAge === undefined && library.latestOwnTime > byAge ? -Infinity : byAge);
}

function addMatches(matches: Matches, search: SegmentSearch, documents: number[], { scored, averageLength }: Search) {
  const { segment } = search;
  const scores = new Float64Array(documents.length);
  for (const { query, weight } of scored) {
    const repeats = search.repeats(query, documents, TITLE_REPEATS);
    for (let at = 0; at < documents.length; at++) {
      const length = segment.lengthOf(documents[at] as number);
      (scores[at] as number) += weight * earnedShare(repeats[at] as number, length, averageLength);
    }
    search.cost += documents.length;
  }
  for (let at = 0; at < documents.length; at++) {
    matches.scores.push(Math.floor(scores[at] as number));
    matches.ids.push(segment.idOf(documents[at] as number));
    matches.times.push(segment.timeOf(documents[at] as number));
  }
}

/** At least the newest `MAX_TOTAL` + 1 matches, or all. Undefined if some of those may be older than what is held. */
function findMatches({ segments, holdsAfter }: Contents, search: Search): Matches | undefined {
  const cutoff = cutoffOf(search);
  const matches: Matches = { ids: [], times: [], scores: [] };
  const isEnoughAfter = (time: number) =>
    time <= cutoff ||
    (matches.times.length > MAX_TOTAL && matches.times.reduce((count, it) => count + Number(it > time), 0) > MAX_TOTAL);
  let costLeft = MAX_COST;
  for (const segment of segments) {
    if (isEnoughAfter(Math.max(segment.newestTime, holdsAfter))) return matches;
    const inSegment = new SegmentSearch(segment, costLeft);
    const documents = selectedIn(inSegment, search);
    if (documents.length > 0) addMatches(matches, inSegment, documents, search);
    costLeft -= inSegment.cost;
    if (costLeft < 0) return undefined;
  }
  return isEnoughAfter(holdsAfter) ? matches : undefined;
}

/** Whether a match, given by its place, is among the newest `MAX_TOTAL`. */
function amongNewest({ ids, times }: Matches): (at: number) => boolean {
  if (ids.length <= MAX_TOTAL) return () => true;
  const sorted = new Float64Array(times).sort();
  const time = sorted[ids.length - MAX_TOTAL] as number;
  const tiedIds = new Float64Array(ids.filter((_, at) => times[at] === time)).sort();
  const id = tiedIds[ids.length - MAX_TOTAL - sorted.indexOf(time)] as number;
  return (at) => ((times[at] as number) - time || (ids[at] as number) - id) >= 0;
}

/** The `limit` best that are past `after`. */
function bestOf(matches: Matches, limit: number, after: Match | undefined): Match[] {
  const { ids, times, scores } = matches;
  const isRanked = amongNewest(matches);
  let best: Match[] = [];
  let last: Match = [-Infinity, 0, 0];
  for (let at = 0; at < ids.length; at++) {
    if ((scores[at] as number) < last[0] || !isRanked(at)) continue;
    const match = [scores[at], times[at], ids[at]] as Match;
    if (bestFirst(match, last) > 0 || (after && bestFirst(match, after) <= 0) || best.push(match) < 2 * limit) continue;
    best = best.sort(bestFirst).slice(0, limit);
    last = best.at(-1) ?? last;
  }
  return best.sort(bestFirst).slice(0, limit);
}

/** Ranks by what the index holds now. Undefined where it cannot tell. `head` is its position in the change log. */
export async function rankByIndex(
  db: Database,
  index: WordIndex,
  library: Library,
  { request, phrases: wanted, place }: RankedRequest,
) {
  const { tsquery = '', channel, arrivedBy, limit } = request;
  const before = index.contents();
  if (!before) return undefined;
  const phrases = wanted.map(({ scoredQuery }) => parseTsquery(scoredQuery));
  const statistics =
    place?.ranked ??
    sampleStatistics(before, library, phrases) ??
    (await loadStatistics(db, request.accountId, wanted));
  const hasLater = arrivedBy !== undefined && arrivedBy < before.position;
  const laterIds = hasLater ? await loadArrivalsAfter(db, arrivedBy) : new Set<number>();

  const contents = index.contents();
  if (!contents || !laterIds) return undefined;
  const query = parseTsquery(channel?.tsquery ? `(${tsquery}) & (${channel.tsquery})` : tsquery);
  const scored = scoredQueries(wanted, statistics).map((it) => ({ ...it, query: parseTsquery(it.query) }));
  const { averageLength } = statistics;
  const matches = findMatches(contents, { request, query, scored, averageLength, library, laterIds });
  if (!matches) return undefined;
  const best = bestOf(matches, limit, matchAt(place));
  return { best, statistics, total: Math.min(matches.ids.length, MAX_TOTAL + 1), head: contents.position };
}
