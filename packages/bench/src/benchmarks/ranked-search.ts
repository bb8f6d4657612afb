import { MB } from '@freshet/base/bytes';
import { MINUTE } from '@freshet/base/clock';
import { readMetrics } from '@freshet/testkit/clients';
import { wordFinder } from '../content/archive.ts';
import type { Result } from '../result.ts';
import type { Rig } from '../rig/rig.ts';
import { median, secondsOf, waitUntil } from '../rig/timing.ts';
import { type Archive, fillMiniflux } from '../sides/fill.ts';
import type { Freshet } from '../sides/freshet.ts';
import { startMiniflux } from '../sides/miniflux.ts';
import { WORDS } from './growth.ts';

const TARGETS = { timesPlain: 3, growth: 1.5, timesPeer: 5 };
const SHARES = { ...WORDS, frequent: 0.03 };
/** Each word is asked for once, so that no cache of Freshet's holds its page. */
const WORDS_OF_A_KIND = 15;
const QUERIES_IN_A_TURN = 5;
/** Other words warm the compiler, and the plans of prepared statements. */
const WARMING = [
  { share: 0.001, words: 200 },
  { share: 0.1, words: 50 },
];

const RANKED = { byRelevance: true, includeSnippet: true, includeTotal: true, maxAge: '0s' };

type Search = (query: string) => Promise<unknown[]>;

/** A search with many matches starts the word index. It has the whole store once it can count a rare word. */
async function fillIndex(freshet: Freshet, commonWord: string, rareWord: string) {
  const metric = async (name: string) => (await readMetrics(freshet.feedsUrl)).sum(name);
  await freshet.fetchItems({ ...RANKED, query: commonWord });
  async function isFilled() {
    await freshet.fetchItems({ ...RANKED, query: rareWord });
    return (await metric('freshet_ranked_pages_total{by="index"}')) > 0;
  }
  const seconds = await secondsOf(() => waitUntil('the word index to fill', isFilled, 10 * MINUTE));
  return { seconds, megabytes: (await metric('freshet_word_index_bytes')) / MB };
}

/** The searches take turns. One that finds nothing is left out, as Miniflux's is for a stop word. */
async function mediansOf<Name extends string>(searches: Record<Name, Search>, queries: string[]) {
  const sides = Object.entries<Search>(searches).map(([name, search]) => ({ name, search, samples: [] as number[] }));
  for (let from = 0; from < queries.length; from += QUERIES_IN_A_TURN) {
    for (const { search, samples } of sides) {
      for (const query of queries.slice(from, from + QUERIES_IN_A_TURN)) {
        const start = performance.now();
        if ((await search(query)).length > 0) samples.push(performance.now() - start);
      }
    }
  }
  const medians = sides.map(({ name, samples }) => [name, samples.length > queries.length / 2 ? median(samples) : NaN]);
  return Object.fromEntries(medians) as Record<Name, number>;
}

export async function rankedSearch(rig: Rig, small: Freshet, large: Freshet, archive: Archive): Promise<Result> {
  const smallCount = Math.round(archive.count / 10);
  const miniflux = await startMiniflux(rig);
  if (miniflux) await fillMiniflux(miniflux, { ...archive, count: smallCount }, { isSearchable: true });

  const wordsIn = wordFinder(archive.texts);
  const [commonWord = '', rareWord = ''] = [...wordsIn(1), ...wordsIn(WORDS.rare)];
  await fillIndex(small, commonWord, rareWord);
  const index = await fillIndex(large, commonWord, rareWord);

  const searches = {
    plainMs: large.search,
    peerMs: miniflux?.search ?? (async () => []),
    smallMs: (query: string) => small.fetchItems({ ...RANKED, query }),
    largeMs: (query: string) => large.fetchItems({ ...RANKED, query }),
  };

  async function measure(queries: string[]) {
    const { plainMs, peerMs, smallMs, largeMs } = await mediansOf(searches, queries);
    if (Number.isNaN(plainMs + smallMs + largeMs)) throw new Error(`Searches such as "${queries[0]}" find nothing.`);
    const peer = peerMs ? { peerMs, timesPeer: peerMs / smallMs } : undefined;
    return { plainMs, smallMs, largeMs, timesPlain: largeMs / plainMs, growth: largeMs / smallMs, ...peer };
  }

  const kinds = Object.entries(SHARES).map(
    ([kind, share]) => [`${kind}Word`, wordsIn(share, WORDS_OF_A_KIND)] as const,
  );
  const either = wordsIn(WORDS.middling, WORDS_OF_A_KIND).map((word) => `${word} OR ${wordsIn(WORDS.uncommon)}`);
  for (const { share, words } of WARMING) await mediansOf(searches, wordsIn(share, words));
  const costs: Record<string, Record<'first' | 'again', Awaited<ReturnType<typeof measure>>>> = {};
  for (const [kind, queries] of [...kinds, ['eitherOfTwo', either] as const])
    costs[kind] = { first: await measure(queries), again: await measure(queries) };
  const worstOf = (which: 'first' | 'again') =>
    Math.min(
      ...Object.values(costs).flatMap(({ [which]: { timesPlain, growth, timesPeer = Infinity } }) => [
        TARGETS.timesPlain / timesPlain,
        TARGETS.growth / growth,
        timesPeer / TARGETS.timesPeer,
      ]),
    );

  async function timeNarrowed(request: object) {
    const search = { ms: (query: string) => large.fetchItems({ ...RANKED, ...request, query }) };
    const times: Record<string, number> = {};
    for (const [kind, queries] of kinds) times[kind] = (await mediansOf(search, queries.slice(0, 5))).ms;
    return times;
  }
  return {
    ratio: worstOf('first'),
    target: 1,
    work: `A ranked page with snippets and a total, of ${archive.count} items: beside a plain search, beside the same of ${smallCount}, and there beside Miniflux's search. Each figure is the median of ${WORDS_OF_A_KIND} queries that were never asked before, and then asked "again". The ratio is the worst figure's share of its target. "byDatabaseMs" is of unsaved items, which the word index cannot rank.`,
    rounds: 1,
    ratioAgain: worstOf('again'),
    targets: TARGETS,
    shareOfItemsWithWord: SHARES,
    index,
    ...costs,
    unreadAgainMs: await timeNarrowed({ read: false }),
    byDatabaseMs: await timeNarrowed({ saved: false }),
  };
}
