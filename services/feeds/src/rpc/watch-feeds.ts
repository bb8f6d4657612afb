import type { HandlerContext } from '@connectrpc/connect';
import { callerOf } from '@freshet/access';
import { SECOND } from '@freshet/clock';
import {
  type Changes,
  checkNoGap,
  concerns,
  cursorAt,
  cursorFromStart,
  formatsOf,
  isEmpty,
  readCursor,
  readHead,
  readSelection,
  type Selection,
  writeCursor,
} from '@freshet/items';
import type { WatchFeedsRequest } from '@freshet/proto';
import { invalid } from '@freshet/requests';
import { MB } from '@freshet/settings';
import type { Context } from '../context.ts';

/** Well under the minute after which proxies tend to close a quiet connection. */
const HEARTBEAT = 15 * SECOND;

async function startingCursor({ db }: Context, request: WatchFeedsRequest, selection: Selection, head: number) {
  if (!request.cursor) return request.fromStart ? cursorFromStart(head) : cursorAt(head);
  if (request.fromStart) throw invalid('give cursor or from_start, not both');
  const cursor = await readCursor(db, 'cursor', request.cursor, head);
  await checkNoGap(db, selection, cursor, cursor.position);
  return cursor;
}

/** Each watcher holds only its cursor and one batch: the next is read when the client has taken the last. */
export async function* watchFeeds(context: Context, request: WatchFeedsRequest, call: HandlerContext) {
  const { db, clock } = context;
  const selection = await readSelection(db, callerOf(call), request);
  const formats = formatsOf(request);
  let head = await readHead(db);
  let cursor = await startingCursor(context, request, selection, head);
  let heartbeatAt = 0;

  while (!call.signal.aborted) {
    let changes: Changes | undefined;
    if (cursor.position < head) {
      ({ changes, cursor } = await context.reader.read({ selection, formats, cursor, head, maxSize: MB }));
    } else if (clock.now() < heartbeatAt) {
      const step = await context.head.next(selection.accountId, head, heartbeatAt - clock.now(), call.signal);
      if (step && step.from <= head && !concerns(step, selection)) cursor = cursorAt(step.to);
      head = step?.to ?? head;
    }
    if ((!changes || isEmpty(changes)) && clock.now() < heartbeatAt) continue;
    yield { ...changes, cursor: writeCursor(cursor) };
    heartbeatAt = clock.now() + HEARTBEAT;
  }
}
