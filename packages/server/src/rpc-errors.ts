import { Code, ConnectError, type Interceptor } from '@connectrpc/connect';
import { codeToString } from '@connectrpc/connect/protocol-connect';
import type { Logger } from '@freshet/log';
import { callKey } from './calls.ts';

/** Decides what a caller is told when a handler fails, and notes each call's outcome. */
export function errorInterceptor(log: Logger, isUnavailable: (error: unknown) => boolean): Interceptor {
  function forCaller(error: unknown, rpc: string, signal: AbortSignal): ConnectError {
    if (error instanceof ConnectError) return withoutMetadata(error);
    if (signal.aborted && error instanceof Error && error.name === 'AbortError')
      return ConnectError.from(signal.reason);
    if (isUnavailable(error)) {
      log.debug({ err: error, rpc }, 'the database is unavailable');
      return new ConnectError('The database is unavailable: try again shortly.', Code.Unavailable);
    }
    log.error({ err: error, rpc }, 'an RPC failed');
    return new ConnectError('Internal error: the server has logged the cause.', Code.Internal);
  }

  return (next) => async (request) => {
    const call = request.contextValues.get(callKey);
    const note = (outcome: string) => {
      if (call) call.outcome = outcome;
    };
    const fail = (error: unknown): never => {
      const told = forCaller(error, request.method.name, request.signal);
      note(codeToString(told.code));
      throw told;
    };
    async function* guarded<T>(messages: AsyncIterable<T>) {
      // What remains if the caller hangs up between two messages.
      note(codeToString(Code.Canceled));
      try {
        yield* untilAborted(messages, request.signal);
        note('ok');
      } catch (error) {
        fail(error);
      }
    }

    const response = await next(request).catch(fail);
    if (response.stream) return { ...response, message: guarded(response.message) };
    note('ok');
    return response;
  };
}

/** The metadata of a forwarded call's error is the other server's response headers, which would corrupt ours. */
function withoutMetadata({ rawMessage, code, details }: ConnectError): ConnectError {
  return Object.assign(new ConnectError(rawMessage, code), { details });
}

/** Throws the signal's reason as soon as it aborts, whether or not the handler is listening. */
async function* untilAborted<T>(messages: AsyncIterable<T>, signal: AbortSignal): AsyncGenerator<T> {
  const iterator = messages[Symbol.asyncIterator]();
  let interrupt: ((reason: unknown) => void) | undefined;
  signal.addEventListener('abort', () => interrupt?.(signal.reason), { once: true });
  try {
    while (true) {
      signal.throwIfAborted();
      // Racing against one long-lived promise instead would keep every message in memory.
      const result = await new Promise<IteratorResult<T>>((resolve, reject) => {
        interrupt = reject;
        iterator.next().then(resolve, reject);
      });
      if (result.done) return;
      yield result.value;
    }
  } finally {
    // Not awaited: it queues behind a `next` that may never settle, and the caller is past telling.
    iterator.return?.().catch(() => {});
  }
}
