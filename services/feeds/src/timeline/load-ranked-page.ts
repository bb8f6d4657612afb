import type { Clock } from '@freshet/base/clock';
import type { Metrics } from '@freshet/base/metrics';
import { loadLogHead } from '@freshet/core/items';
import type { Phrase } from '@freshet/core/search';
import type { Database } from '@freshet/db';
import { LRUCache } from 'lru-cache';
import { type KnownLibrary, Libraries } from '../word-index/library.ts';
import type { WordIndex } from '../word-index/word-index.ts';
import { KEPT_MATCHES, type Page, type PageLoader } from './load-page.ts';
import type { Match, PageRequest } from './page-shape.ts';
import { matchAt } from './page-token.ts';
import { type RankedRequest, rankByIndex, suitsIndex } from './rank-by-index.ts';
import { bestFirst, loadStatistics, type Statistics, scoredQueries } from './ranking.ts';

export type RankedPageLoader = ReturnType<typeof createRankedPageLoader>;

type Ranking = Omit<Page, 'rows'> & { statistics: Statistics };

/** Is told which items a page is likely to have, and can work on them while the database checks that. */
type Preparer = (ids: number[]) => Promise<void>;

const CACHE_BYTES = 8 * 2 ** 20;
const MATCH_BYTES = 64;
/** Until a search has this many matches, the word index would save too little to be worth its memory. */
export const MANY_MATCHES = 200;

/** Whatever changes which items match moves the change log's head. Time changes it only where an age limit applies. */
function keyOf(request: PageRequest, phrases: Phrase[], head: number): string {
  const now = request.maxAge === Infinity ? undefined : request.now;
  const selection = { ...request, now, settings: undefined, arrivedBy: undefined, limit: undefined };
  return JSON.stringify([head, selection, String(request.maxAge), phrases.map(({ tsquery }) => tsquery)]);
}

/**
 * The word index names a page's items, and the database checks and lists them. Where the index cannot, the database
 * scores every match for a first page, and the order of the best is kept for the next ones.
 */
export function createRankedPageLoader(
  { clock, metrics }: { clock: Clock; metrics: Metrics },
  loadPage: PageLoader,
  index: WordIndex,
) {
  const libraries = new Libraries(clock);
  const pages = metrics.counter(
    'freshet_ranked_pages_total',
    'Ranked pages, by what went through their matches: the word index or the database.',
    'by',
  );
  const rankings = new LRUCache<string, Ranking>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ best }, key) => best.length * MATCH_BYTES + 2 * key.length,
  });

  const loadMatches = (request: PageRequest, ids: number[], db: Database) =>
    loadPage({ ...request, candidateIds: ids, withTotal: false }, db);

  /** Undefined if the page lies past what was kept, or one of its matches is no longer selected. */
  async function loadFromKept(request: PageRequest, ranking: Ranking, after: Match | undefined, db: Database) {
    const best = ranking.best.filter((match) => !after || bestFirst(match, after) > 0).slice(0, request.limit);
    if (best.length < request.limit && ranking.best.length === KEPT_MATCHES) return undefined;
    const { rows, hasOlder } = await loadMatches(request, idsOf(best), db);
    return rows.length === best.length ? { ...ranking, best, rows, hasOlder } : undefined;
  }

  /**
   * Ranks before it asks the database anything, so that one statement both lists the page and tells whether the index
   * and the library were up to date. If not, it ranks again, which seldom gives other items.
   */
  async function loadByIndex(ranked: RankedRequest, db: Database, prepare: Preparer) {
    const { request } = ranked;
    if (!index.isStarted || !request.tsquery || !suitsIndex(request)) return undefined;
    const rank = (known?: KnownLibrary) => known?.library && rankByIndex(db, index, known.library, ranked);
    const list = async (ids: number[]) => (await Promise.all([loadMatches(request, ids, db), prepare(ids)]))[0];

    const guessedAt = index.contents()?.position ?? -1;
    const lastKnown = libraries.lastKnown(request);
    let ranking = await rank(lastKnown);
    const guessedIds = idsOf(ranking?.best);
    let page = await list(guessedIds);
    if (page.head > guessedAt || page.libraryVersion !== lastKnown?.version) {
      const known = await libraries.load(db, request, page.libraryVersion ?? '');
      ranking = known.library && (await index.reach(page.head)) ? await rank(known) : undefined;
      const ids = idsOf(ranking?.best);
      // A later position would pass over marks that these rows do not show.
      if (ranking && ids.join() === guessedIds.join()) ranking.head = page.head;
      else if (ranking) page = await list(ids);
    }
    return ranking && page.rows.length === ranking.best.length ? { ...page, ...ranking } : undefined;
  }

  async function loadByDatabase({ request, phrases, place }: RankedRequest, db: Database) {
    const after = matchAt(place);
    const head = request.arrivedBy ?? (await loadLogHead(db));
    const kept = rankings.get(keyOf(request, phrases, head));
    // Its scores must be on the token's scale, which another copy of the service may have set.
    const isUsable = kept && (!place?.ranked || isSameScale(kept.statistics, place.ranked));
    const fromKept = isUsable && (await loadFromKept(request, kept, after, db));
    if (fromKept) return fromKept;

    const statistics = place?.ranked ?? (await loadStatistics(db, request.accountId, phrases));
    const queries = JSON.stringify(scoredQueries(phrases, statistics));
    const scoring = { queries, averageLength: statistics.averageLength, after };
    const { rows, ...ranking } = { ...(await loadPage({ ...request, scoring }, db)), statistics };
    if (!place) rankings.set(keyOf(request, phrases, ranking.head), ranking);
    if (ranking.total >= MANY_MATCHES) index.start();
    return { ...ranking, rows };
  }

  return async (ranked: RankedRequest, db: Database, prepare: Preparer): Promise<Page> => {
    const byIndex = await loadByIndex(ranked, db, prepare);
    const { rows, statistics, ...page } = byIndex ?? (await loadByDatabase(ranked, db));
    pages.inc({ by: byIndex ? 'index' : 'database' });
    const rowsById = new Map(rows.map((row) => [row.id, row]));
    const inOrder = page.best.flatMap(([score, , id]) => {
      const row = rowsById.get(id);
      return row ? { ...row, ranked: { ...statistics, score } } : [];
    });
    return { ...page, rows: inOrder };
  };
}

const idsOf = (matches: Match[] = []) => matches.map(([, , id]) => id);

const isSameScale = (a: Statistics, b: Statistics) =>
  a.averageLength === b.averageLength && a.weights.join() === b.weights.join();
