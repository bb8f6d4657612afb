import { invalid, refusal } from '@freshet/base/errors';
import { arrayOf, builtOnce, type Cursor, changeLogGaps, changeLogHead, type Queryable } from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import { tokenFormat } from '../../requests.ts';

export type { Cursor };

export const cursorAt = (head: number): Cursor => ({ position: head, origin: head, asOf: head });

export const cursorFromStart = (head: number): Cursor => ({ ...cursorAt(head), position: 0 });

const NUMBERS = ['position', 'origin', 'asOf'] as const;
const betweenEntries = tokenFormat('watch', 'cursor', [...NUMBERS]);
const insideLinkEntry = tokenFormat('watch-link', 'cursor', [...NUMBERS, 'time', 'id']);

export const writeCursor = (cursor: Cursor): string =>
  cursor.within ? insideLinkEntry.write({ ...cursor, ...cursor.within }) : betweenEntries.write(cursor);

function parseCursor(token: string): Cursor {
  if (!insideLinkEntry.isKindOf(token)) return betweenEntries.read(token);
  const { time, id, ...cursor } = insideLinkEntry.read(token);
  return { ...cursor, within: { time, id } };
}

const selectHead = builtOnce((db) =>
  db.select({ position: changeLogHead.position }).from(changeLogHead).prepare('head'),
);

export async function loadLogHead(db: Queryable): Promise<number> {
  const [head] = await selectHead(db).execute();
  return head?.position ?? 0;
}

/** Whether any of the positions was given out by a history that a restore or a failover has lost. */
export const isLost = (...positions: number[]): SQL => sql`exists (
  select from ${changeLogGaps}, unnest(${arrayOf(positions, 'bigint')}) as given
  where ${changeLogGaps.after} < given and given < ${changeLogGaps.before})`;

export const lostCursor = (field: string) =>
  refusal(
    'CURSOR_LOST',
    `${field} is ahead of this database, which may have been restored; begin again with from_start`,
  );

/** Reads a caller's cursor, which must come from this database's own history. */
export async function loadCursor(db: Queryable, field: string, token: string, head: number): Promise<Cursor> {
  if (!betweenEntries.isKindOf(token) && !insideLinkEntry.isKindOf(token))
    throw invalid(field, 'is not one that Freshet gave out');
  const cursor = parseCursor(token);
  const positions = NUMBERS.map((name) => cursor[name]);
  if (Math.max(...positions) > head || (await db.$count(changeLogHead, isLost(...positions))) > 0)
    throw lostCursor(field);
  return cursor;
}
