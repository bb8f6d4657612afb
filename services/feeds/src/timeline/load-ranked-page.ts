import type { Phrase } from '@freshet/core/search';
import { builtOnce, changeLogHead, type Database } from '@freshet/db';
import { LRUCache } from 'lru-cache';
import { KEPT_MATCHES, type Page, type PageLoader } from './load-page.ts';
import type { Match, PageRequest } from './page-shape.ts';
import type { PagePlace } from './page-token.ts';
import { loadStatistics, type Statistics, scoredQueries } from './ranking.ts';

export type RankedPageLoader = ReturnType<typeof createRankedPageLoader>;

type Ranking = Omit<Page, 'rows'> & { statistics: Statistics };

const CACHE_BYTES = 8 * 2 ** 20;
const MATCH_BYTES = 64;

const selectHead = builtOnce((db) => db.select({ head: changeLogHead.position }).from(changeLogHead).prepare('head'));

const compare = (a: Match, b: Match) => b[0] - a[0] || b[1] - a[1] || b[2] - a[2];

/** Whatever changes which items match moves the change log's head. Time changes it only where an age limit applies. */
function keyOf(request: PageRequest, phrases: Phrase[], head: number | undefined): string {
  const now = request.maxAge === Infinity ? undefined : request.now;
  const selection = { ...request, now, settings: undefined, arrivedBy: undefined, limit: undefined };
  return JSON.stringify([head, selection, String(request.maxAge), phrases.map(({ tsquery }) => tsquery)]);
}

/** A first page scores every match. The order of the best is kept, so that the next pages cost no more than plain ones. */
export function createRankedPageLoader(loadPage: PageLoader) {
  const rankings = new LRUCache<string, Ranking>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ best }, key) => best.length * MATCH_BYTES + 2 * key.length,
  });

  /** Undefined if the page lies past what was kept, or one of its items is no longer selected. */
  async function loadFromKept(request: PageRequest, ranking: Ranking, after: Match | undefined, db: Database) {
    const best = ranking.best.filter((match) => !after || compare(match, after) > 0).slice(0, request.limit);
    if (best.length < request.limit && ranking.best.length === KEPT_MATCHES) return undefined;
    const { rows } = await loadPage({ ...request, candidateIds: best.map(([, , id]) => id), withTotal: false }, db);
    return rows.length === best.length ? { ...ranking, best, rows } : undefined;
  }

  async function loadAnyOrder(request: PageRequest, phrases: Phrase[], place: PagePlace | undefined, db: Database) {
    const after: Match | undefined = place?.ranked && [place.ranked.score, place.time, place.id];
    const head = request.arrivedBy ?? (await selectHead(db).execute())[0]?.head;
    const kept = rankings.get(keyOf(request, phrases, head));
    // Its scores must be on the token's scale, which another copy of the service may have set.
    const isUsable = kept && (!place?.ranked || isSameScale(kept.statistics, place.ranked));
    const fromKept = isUsable && (await loadFromKept(request, kept, after, db));
    if (fromKept) return fromKept;

    const statistics = place?.ranked ?? (await loadStatistics(db, request.accountId, phrases));
    const scoring = { queries: scoredQueries(phrases, statistics), averageLength: statistics.averageLength, after };
    const { rows, ...ranking } = { ...(await loadPage({ ...request, scoring }, db)), statistics };
    if (!place) rankings.set(keyOf(request, phrases, ranking.head), ranking);
    return { ...ranking, rows };
  }

  return async (request: PageRequest, phrases: Phrase[], place: PagePlace | undefined, db: Database): Promise<Page> => {
    const { rows, statistics, ...page } = await loadAnyOrder(request, phrases, place, db);
    const rowsById = new Map(rows.map((row) => [row.id, row]));
    const ranked = page.best.flatMap(([score, , id]) => {
      const row = rowsById.get(id);
      return row ? { ...row, ranked: { ...statistics, score } } : [];
    });
    return { ...page, rows: ranked };
  };
}

const isSameScale = (a: Statistics, b: Statistics) =>
  a.averageLength === b.averageLength && a.weights.join() === b.weights.join();
