import { invalid } from '@freshet/base/errors';
import { tokenFormat } from '@freshet/core/requests.ts';

/** The last item of the page before. */
interface PagePlace {
  time: number;
  id: number;
  /** What the first page saw. Where one item stands for several, all pages go by it, so that none changes its place. */
  firstPage?: { head: number; now: number };
}

const plain = tokenFormat('items', 'page_token', ['time', 'id']);
const grouped = tokenFormat('stories', 'page_token', ['time', 'id', 'head', 'now']);

/** The start of the year 1. PostgreSQL reads no earlier time in ISO form. */
const EARLIEST_TIME = Date.parse('0001-01-01T00:00:00Z');

export const writePageToken = ({ time, id, firstPage }: PagePlace): string =>
  firstPage ? grouped.write({ time, id, ...firstPage }) : plain.write({ time, id });

function parse(token: string): PagePlace {
  if (!grouped.isKindOf(token)) return plain.read(token);
  const { time, id, ...firstPage } = grouped.read(token);
  return { time, id, firstPage };
}

export function decodePageToken(token: string): PagePlace {
  const place = parse(token);
  const isSound = place.time >= EARLIEST_TIME && (place.firstPage?.now ?? 0) >= 0;
  if (!isSound) throw invalid('page_token', 'is not one that this RPC gave out');
  return place;
}
