import { Code, ConnectError, type HandlerContext } from '@connectrpc/connect';
import { SECOND } from '@freshet/clock';
import type { WatchFeedsRequest } from '@freshet/proto';
import { invalid } from '@freshet/requests';
import type { Context } from '../context.ts';
import { type Changes, checkNoGap, readChanges } from '../timeline/changes.ts';
import { type Cursor, cursorAt, cursorToken } from '../timeline/cursor.ts';
import { type Filter, readFilter } from '../timeline/filter.ts';
import { concerns, readHead } from '../timeline/head-watcher.ts';

/** Well under the minute after which proxies tend to close a quiet connection. */
const HEARTBEAT = 15 * SECOND;

async function startingCursor(
  context: Context,
  request: WatchFeedsRequest,
  filter: Filter,
  head: number,
): Promise<Cursor> {
  if (!request.cursor) return request.fromStart ? { ...cursorAt(head), position: 0 } : cursorAt(head);
  if (request.fromStart) throw invalid('give cursor or from_start, not both');
  const cursor = cursorToken.read(request.cursor);
  if (Math.max(cursor.position, cursor.origin, cursor.asOf) > head) {
    throw new ConnectError(
      'cursor is ahead of this database, which may have been restored; begin again with from_start',
      Code.OutOfRange,
    );
  }
  await checkNoGap(context, filter.links, cursor.position, cursor.asOf);
  return cursor;
}

/** Watchers with the same filter that stand at the same place share one read. */
function nextChanges(
  context: Context,
  filter: Filter,
  includeContent: boolean,
  cursor: Cursor,
  head: number,
): Promise<Changes> {
  const origin = Math.max(cursor.origin, cursor.position);
  const key = JSON.stringify([filter, includeContent, cursor.position, origin, cursor.asOf, head]);
  const { changesInFlight } = context;
  const reading =
    changesInFlight.get(key) ??
    readChanges(context, filter, includeContent, cursor, head).finally(() => changesInFlight.delete(key));
  changesInFlight.set(key, reading);
  return reading;
}

/** Each watcher holds only its cursor and one batch: the next is read when the client has taken the last. */
export async function* watchFeeds(context: Context, request: WatchFeedsRequest, { signal }: HandlerContext) {
  const { db, clock } = context;
  const filter = await readFilter(db, request);
  let head = await readHead(db);
  let cursor = await startingCursor(context, request, filter, head);
  let heartbeatAt = 0;

  while (!signal.aborted) {
    let changes: Changes | undefined;
    if (cursor.position < head) {
      changes = await nextChanges(context, filter, request.includeContent, cursor, head);
      cursor = { ...cursor, position: changes.position, asOf: head };
    } else if (clock.now() < heartbeatAt) {
      const step = await context.head.next(head, heartbeatAt - clock.now(), signal);
      if (step && step.from <= head && !concerns(step, filter.links)) cursor = cursorAt(step.to);
      head = step?.to ?? head;
    }
    const { items = [], updatedItems = [] } = changes ?? {};
    if (items.length + updatedItems.length === 0 && clock.now() < heartbeatAt) continue;
    yield { items, updatedItems, cursor: cursorToken.write(cursor) };
    heartbeatAt = clock.now() + HEARTBEAT;
  }
}
