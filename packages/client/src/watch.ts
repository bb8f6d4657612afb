import type { MessageInitShape } from '@bufbuild/protobuf';
import { type Client, Code, ConnectError } from '@connectrpc/connect';
import { type Clock, SECOND, sleep } from '@freshet/base/clock';
import type { FeedsService, WatchFeedsRequestSchema, WatchFeedsResponse } from '@freshet/proto';
import type { Credentials } from './credentials.ts';
import { canHeal, LONGEST_DELAY, retryDelay } from './retry.ts';

/** Three heartbeats. */
const LONGEST_SILENCE = 45 * SECOND;

type Feeds = Client<typeof FeedsService>;
export type WatchRequest = MessageInitShape<typeof WatchFeedsRequestSchema>;

export interface WatchOptions {
  /** Ends the iteration, without an error. */
  signal?: AbortSignal | undefined;
  /** Called when the stream has broken, before the wait to reconnect. Throw from it to give up. */
  onRetry?: ((error: ConnectError, delayMs: number) => void) | undefined;
}

export async function* watch(
  { feeds, clock, credentials }: { feeds: Feeds; clock: Clock; credentials: Credentials },
  request: WatchRequest,
  { signal, onRetry }: WatchOptions,
): AsyncGenerator<WatchFeedsResponse, void> {
  let resume = request;
  let failures = 0;
  let isTokenUntried = false;
  while (!signal?.aborted) {
    const openedAt = clock.now();
    try {
      for await (const message of connection(feeds, clock, resume, signal)) {
        resume = { ...request, cursor: message.cursor, fromStart: false };
        isTokenUntried = false;
        yield message;
        if (signal?.aborted) return;
      }
    } catch (cause) {
      if (signal?.aborted) return;
      const error = ConnectError.from(cause);
      // A stream outlives its JWT. One new token is tried at once.
      if (credentials.canRenewAfter(error) && !isTokenUntried) {
        isTokenUntried = true;
        continue;
      }
      if (!canHeal(error)) throw error;
      // Only a connection that lasted clears the count: a server may greet every client and then fail.
      if (clock.now() - openedAt >= LONGEST_DELAY) failures = 0;
      const delayMs = retryDelay(failures++);
      onRetry?.(error, delayMs);
      await sleep(clock, delayMs, signal);
    }
  }
}

/** One stream, which always ends in an error. Time that the consumer spends on a message is not silence. */
async function* connection(feeds: Feeds, clock: Clock, request: WatchRequest, signal: AbortSignal | undefined) {
  const call = new AbortController();
  const hangUp = () => call.abort();
  const awaitMessage = () =>
    clock.after(LONGEST_SILENCE, () =>
      call.abort(new ConnectError(`no heartbeat for ${LONGEST_SILENCE / SECOND} seconds`, Code.Unavailable)),
    );
  signal?.addEventListener('abort', hangUp);
  let stopWaiting = awaitMessage();
  try {
    for await (const message of feeds.watchFeeds(request, { signal: call.signal })) {
      stopWaiting();
      yield message;
      stopWaiting = awaitMessage();
    }
    throw new ConnectError('the server ended the stream', Code.Unavailable);
  } finally {
    stopWaiting();
    signal?.removeEventListener('abort', hangUp);
    // Connect leaves the request open when a loop is left early.
    hangUp();
  }
}
