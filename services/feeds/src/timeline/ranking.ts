// Matches are scored by BM25+, in which a word in the title counts as several, and the query's neighbouring words count
// once more where they stand side by side.

import { termsOf } from '@freshet/core/items';
import { selectedSubscriptions } from '@freshet/core/links';
import type { Phrase } from '@freshet/core/search';
import { builtOnce, type Database, items, subscriptions } from '@freshet/db';
import { type Placeholder, type SQL, sql } from 'drizzle-orm';
import type { Match } from './page-shape.ts';

/** BM25's k1 and b: how soon repeating a word stops counting, and how much a long item is held against it. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
/** BM25+'s usual delta of 1, on this scale. Without it, a headline with one of the words beats an article with all. */
const FOR_OCCURRING = 1 / (SATURATION + 1);
export const TITLE_REPEATS = 5;
/** What a pair counts for, beside the commoner of its two words. */
const PAIR_SHARE = 0.5;
/** Further phrases of a query select, but do not count. */
const MAX_SCORED_PHRASES = 32;
/** Weights and scores are whole numbers of this unit, so that a page token holds them exactly. */
const UNIT = 1e-5;
/** How many items tell how rare each word is. A lone word is compared with no other, and needs only their length. */
export const SAMPLE_SIZES = { forRarity: 2000, forLength: 200 };
/** A sample is of at least this many links, if the account has them. */
const SAMPLED_LINKS = 40;

/** What a score takes from other items. All pages go by the first one's, or items would change places between them. */
export interface Statistics {
  /** For each scored phrase: the rarer, the more. */
  weights: number[];
  /** In different terms. */
  averageLength: number;
}

export const bestFirst = (a: Match, b: Match): number => b[0] - a[0] || b[1] - a[1] || b[2] - a[2];

export const scoredPhrases = (phrases: Phrase[]): Phrase[] =>
  [...new Map(phrases.map((phrase) => [phrase.tsquery, phrase])).values()].slice(0, MAX_SCORED_PHRASES);

/** Joining unpacks a vector once, where each test would do it again. */
const unpackedTerms = (accountId: Placeholder) => sql`${termsOf(accountId, items)} || ''::tsvector`;

/** It reads the account's own links alone, since a word's weight would give away what other accounts' feeds hold. */
const selectStatistics = builtOnce((db) => {
  const accountId = sql.placeholder('accountId');
  const size = sql`(select ${sql.placeholder('size')}::int)`;
  const links = sql`(select count(*) from (
    select from ${subscriptions} where account_id = ${accountId} limit ${sql.raw(String(SAMPLED_LINKS))}) some_links)`;
  return db
    .select({
      size: sql<number>`count(*)::int`,
      holders: sql<number>`count(*) filter (where is_held)::int`,
      averageLength: sql<number>`avg(length(terms))::int`,
    })
    .from(sql`(
      select terms from ${selectedSubscriptions({ accountId, linkIds: [] })} cross join lateral (
        select ${unpackedTerms(accountId)} as terms from ${items} where ${items.feedLinkId} = ${subscriptions.feedLinkId}
        order by time desc limit ${size} / greatest(${links}, 1)
      ) newest limit ${size}
    ) sample cross join lateral (
      select place, terms @@ query as is_held
      from rows from (json_to_recordset(${sql.placeholder('queries')}::text::json) as (query tsquery))
        with ordinality as phrase(query, place) offset 0
    ) tested`)
    .groupBy(sql`place`)
    .orderBy(sql`place`)
    .prepare('search_statistics');
});

export async function loadStatistics(db: Database, accountId: number, phrases: Phrase[]): Promise<Statistics> {
  const rows = await selectStatistics(db).execute({
    accountId,
    size: phrases.length > 1 ? SAMPLE_SIZES.forRarity : SAMPLE_SIZES.forLength,
    queries: JSON.stringify(phrases.map(({ scoredQuery }) => ({ query: scoredQuery }))),
  });
  const { size = 0, averageLength = 0 } = rows[0] ?? {};
  return statisticsOf({ size, averageLength, holders: phrases.map((_, index) => rows[index]?.holders ?? 0) });
}

/** `holders` says how many of a sample's items hold each phrase. */
export const statisticsOf = (sample: { size: number; averageLength: number; holders: number[] }): Statistics => ({
  weights: sample.holders.map((holders) => Math.round(Math.log((sample.size + 1) / (holders + 0.5)) / UNIT)),
  averageLength: Math.round(sample.averageLength) || 1,
});

/** What counts towards a score: each phrase, and each two that are neighbours. */
export function scoredQueries(phrases: Phrase[], { weights }: Statistics): { query: string; weight: number }[] {
  const alone = phrases.map(({ scoredQuery }, index) => ({ query: scoredQuery, weight: weights[index] ?? 0 }));
  const pairs = alone.flatMap(({ query, weight }, index) => {
    const next = alone[index + 1];
    if (!next) return [];
    return {
      query: `${query} <${phrases[index]?.terms.at(-1)?.width}> ${next.query}`,
      weight: PAIR_SHARE * Math.min(weight, next.weight),
    };
  });
  return [...alone, ...pairs];
}

/** The share of its weight that a phrase earns in an item. It takes the steps of `scoreOf`, to give the same digits. */
export function earnedShare(repeats: number, length: number, averageLength: number): number {
  const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / averageLength);
  return repeats > 0 ? FOR_OCCURRING + 1 - damping / (damping + Math.round(64 * repeats) / 64) : 0;
}

/** The score of the item in scope. */
export function scoreOf(accountId: Placeholder, scoring: Record<'queries' | 'averageLength', Placeholder>): SQL {
  // For one word or phrase, ts_rank_cd adds up the weights of its occurrences. None may pass 1, and it keeps few digits.
  const weights = [1, 1, 1, TITLE_REPEATS].map((times) => times / 8);
  const repeats = sql.raw(`round(8 * 64 * ts_rank_cd('{${weights}}', terms, query)) / 64`);
  const [k1, b, delta] = [SATURATION, LENGTH_EFFECT, FOR_OCCURRING].map((value) => sql.raw(`${value}::float8`));
  const damping = sql`(${k1} * (1 - ${b} + ${b} * length(terms) / ${scoring.averageLength}::float8))`;
  return sql`(
    select floor(coalesce(sum(weight * (${delta} + 1 - ${damping} / (${damping} + ${repeats}))), 0))
    from (select ${unpackedTerms(accountId)} as terms offset 0) item,
      json_to_recordset(${scoring.queries}::text::json) as scored(query tsquery, weight float8)
    where terms @@ query)`;
}
