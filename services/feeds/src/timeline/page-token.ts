import { EARLIEST_TIME, notOurToken, tokenFormat } from '@freshet/core/requests.ts';
import type { Match } from './page-shape.ts';
import type { Statistics } from './ranking.ts';

/** The last item of the page before. */
export interface PagePlace {
  time: number;
  id: number;
  /** What the first page saw. Where items are grouped or ranked, all pages go by it, so that none changes its place. */
  firstPage?: { head: number; now: number };
  ranked?: Statistics & { score: number };
}

export const matchAt = (place: PagePlace | undefined): Match | undefined =>
  place?.ranked && [place.ranked.score, place.time, place.id];

const plain = tokenFormat('items', 'page_token', ['time', 'id']);
const grouped = tokenFormat('stories', 'page_token', ['time', 'id', 'head', 'now']);
const weightNames = (count: number) => Array.from({ length: count }, (_, index) => `${index}` as const);
const rankedWith = (phrases: number) =>
  tokenFormat('ranked', 'page_token', ['time', 'id', 'head', 'now', 'score', 'averageLength', ...weightNames(phrases)]);

export function writePageToken({ time, id, firstPage, ranked }: PagePlace): string {
  if (!firstPage) return plain.write({ time, id });
  if (!ranked) return grouped.write({ time, id, ...firstPage });
  const { weights, ...scale } = ranked;
  return rankedWith(weights.length).write({
    time,
    id,
    ...firstPage,
    ...scale,
    ...Object.fromEntries(weights.entries()),
  });
}

function parse(token: string, phrases: number | undefined): PagePlace {
  if (phrases !== undefined) {
    const { time, id, head, now, score, averageLength, ...weights } = rankedWith(phrases).read(token);
    return { time, id, firstPage: { head, now }, ranked: { score, averageLength, weights: Object.values(weights) } };
  }
  if (!grouped.isKindOf(token)) return plain.read(token);
  const { time, id, ...firstPage } = grouped.read(token);
  return { time, id, firstPage };
}

/** For a ranked page, `phrases` is how many count towards its scores. */
export function decodePageToken(token: string, phrases?: number): PagePlace {
  const place = parse(token, phrases);
  const { time, firstPage, ranked } = place;
  const isSound = time >= EARLIEST_TIME && (firstPage?.now ?? 0) >= 0 && (ranked?.averageLength ?? 1) > 0;
  if (!isSound) throw notOurToken('page_token');
  return place;
}
