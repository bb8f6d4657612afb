import { HEAVY_WORK } from '@freshet/base/budget';
import { KB } from '@freshet/base/bytes';
import { SECOND } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import { type Caller, findAccountId } from '@freshet/core/access';
import {
  checkNoGap,
  concerns,
  cursorAt,
  cursorFromStart,
  formatsOf,
  isEmpty,
  loadCursor,
  loadLogHead,
  loadSelection,
  type Selection,
  writeCursor,
} from '@freshet/core/items';
import type { WatchFeedsRequest } from '@freshet/proto';
import type { App } from '../app.ts';

/** Well under the minute after which proxies tend to close a quiet connection. */
const HEARTBEAT = 15 * SECOND;

const MIN_BATCH_SIZE = 32 * KB;
const MAX_BATCH_SIZE = 512 * KB;
const ROOM = HEAVY_WORK.size + HEAVY_WORK.reserve;

/** Batches shrink as streams multiply. They halve rather than slide, so that streams at the same place share a read. */
function batchSizeAmong(streams: number): number {
  const share = 2 ** Math.floor(Math.log2(ROOM / 16 / streams));
  return Math.min(Math.max(share, MIN_BATCH_SIZE), MAX_BATCH_SIZE);
}

async function startingCursor({ db }: App, request: WatchFeedsRequest, selection: Selection, head: number) {
  if (!request.cursor) return request.fromStart ? cursorFromStart(head) : cursorAt(head);
  if (request.fromStart)
    throw refusal('INVALID_REQUEST', 'give cursor or from_start, not both', { field: 'from_start' });
  const cursor = await loadCursor(db, 'cursor', request.cursor, head);
  await checkNoGap(db, selection, cursor, cursor.position);
  return cursor;
}

/** Each watcher holds only its cursor and one batch: the next is read when the client has taken the last. */
export async function* watchFeeds(app: App, caller: Caller, request: WatchFeedsRequest) {
  const { db, clock, pace, watchers } = app;
  const { claim } = caller;
  let selection = await loadSelection(db, caller, request);
  const formats = formatsOf(request, caller.role);
  let head = await loadLogHead(db);
  let cursor = await startingCursor(app, request, selection, head);
  let heartbeatAt = 0;
  let { signal, unmadeAccountName } = caller;
  let stopWatchingAccess = () => {};

  /** Watching makes no account. Looking for it after each read of the head misses none of its changes. */
  async function followOnceMade(): Promise<void> {
    const accountId = unmadeAccountName && (await findAccountId(db, unmadeAccountName));
    if (!accountId) return;
    [selection, unmadeAccountName] = [{ ...selection, accountId }, undefined];
    const deletion = new AbortController();
    stopWatchingAccess = app.access.revocations.watch({ ...caller, accountId }, (reason) => deletion.abort(reason));
    signal = AbortSignal.any([signal, deletion.signal]);
  }

  /** Sends the next batch. If there is no room for it, it is dropped, and read again when there is. */
  async function* sendBatch() {
    const { changes, size, ...next } = await app.reader.read({
      selection,
      formats,
      cursor,
      head,
      maxSize: batchSizeAmong(watchers.size),
    });
    if (!claim.tryHold(size)) return size;
    cursor = next.cursor;
    if (!isEmpty(changes)) {
      await pace(size);
      claim.awaitClient();
      yield { ...changes, cursor: writeCursor(cursor) };
      // Connect keeps a stream's last message until the next, so a heartbeat takes the place of a large one.
      heartbeatAt = size * watchers.size > ROOM ? 0 : clock.now() + HEARTBEAT;
    }
    claim.release();
    return undefined;
  }

  watchers.add(caller);
  try {
    await followOnceMade();
    while (!signal.aborted) {
      if (cursor.position < head) {
        const roomWanted = yield* sendBatch();
        if (roomWanted) {
          claim.release();
          await claim.hold(roomWanted);
          continue;
        }
      } else if (clock.now() < heartbeatAt) {
        const step = await app.head.next(selection.accountId, head, heartbeatAt - clock.now(), signal);
        if (step) await followOnceMade();
        if (step && step.from <= head && !concerns(step, selection)) cursor = cursorAt(step.to);
        head = step?.to ?? head;
      }
      if (clock.now() < heartbeatAt) continue;
      yield { cursor: writeCursor(cursor) };
      heartbeatAt = clock.now() + HEARTBEAT;
    }
    if (!caller.signal.aborted) throw signal.reason;
  } finally {
    watchers.delete(caller);
    stopWatchingAccess();
  }
}
