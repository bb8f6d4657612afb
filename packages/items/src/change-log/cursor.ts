import { Code, ConnectError } from '@connectrpc/connect';
import { changeLogGaps, changeLogHead, type Queryable } from '@freshet/db';
import { invalid, tokenFormat } from '@freshet/requests';
import { and, gt, lt, or } from 'drizzle-orm';

/** A place in the change log. */
export interface Cursor {
  /** Everything up to here has been sent. */
  position: number;
  /** The head when the watch began. Up to here only arrivals count: their items are sent as they are now. */
  origin: number;
  /** The head when the cursor was made. Only a pruning after this can have left a gap. */
  asOf: number;
  /** Set when the next entry stands for a whole link, whose items have been sent up to this one. */
  within?: { time: number; id: number };
}

export const cursorAt = (head: number): Cursor => ({ position: head, origin: head, asOf: head });

export const cursorFromStart = (head: number): Cursor => ({ ...cursorAt(head), position: 0 });

const NUMBERS = ['position', 'origin', 'asOf'] as const;
const between = tokenFormat('watch', 'cursor', [...NUMBERS]);
const inside = tokenFormat('watch-link', 'cursor', [...NUMBERS, 'time', 'id']);

export const writeCursor = (cursor: Cursor): string =>
  cursor.within ? inside.write({ ...cursor, ...cursor.within }) : between.write(cursor);

export function parseCursor(token: string): Cursor {
  if (!inside.isKindOf(token)) return between.read(token);
  const { time, id, ...cursor } = inside.read(token);
  return { ...cursor, within: { time, id } };
}

export async function readHead(db: Queryable): Promise<number> {
  const [head] = await db.select().from(changeLogHead);
  return head?.position ?? 0;
}

/** Reads a caller's cursor, which must come from this database's own history. */
export async function readCursor(db: Queryable, field: string, token: string, head: number): Promise<Cursor> {
  if (!between.isKindOf(token) && !inside.isKindOf(token)) throw invalid(`${field} is not one that Freshet gave out`);
  const cursor = parseCursor(token);
  const positions = NUMBERS.map((name) => cursor[name]);
  const isInGap = or(...positions.map((it) => and(lt(changeLogGaps.after, it), gt(changeLogGaps.before, it))));
  if (Math.max(...positions) <= head && (await db.$count(changeLogGaps, isInGap)) === 0) return cursor;
  throw new ConnectError(
    `${field} is ahead of this database, which may have been restored; begin again with from_start`,
    Code.OutOfRange,
  );
}
