import type { DescMethod } from '@bufbuild/protobuf';
import { Code, ConnectError, type Interceptor } from '@connectrpc/connect';
import { codeToString } from '@connectrpc/connect/protocol-connect';
import { refusal } from '@freshet/base/errors';
import type { Logger } from '@freshet/base/log';
import type { Access, Principal } from '@freshet/core/access';
import { callKey } from './calls.ts';

/** Decides what a caller is told of a failure, and logs one that is our own fault. */
export type Explain = (error: unknown, method: DescMethod, caller?: Principal) => Promise<ConnectError>;

export function createExplain(log: Logger, access: Access, isUnavailable: (error: unknown) => boolean): Explain {
  return async (error, { name: rpc }, caller) => {
    if (error instanceof ConnectError) return withoutMetadata(error);
    if (isUnavailable(error)) {
      log.debug({ err: error, rpc }, 'the database is unavailable');
      return refusal('UNAVAILABLE', 'The database is unavailable: try again shortly.');
    }
    // A write fails on a foreign key when its account has just been deleted.
    const revocation = caller && (await access.revocations.reasonFor(caller));
    if (revocation) return revocation;
    log.error({ err: error, rpc }, 'an RPC failed');
    return refusal('INTERNAL', 'Internal error: the server has logged the cause.');
  };
}

/** Explains a handler's failure, and notes each call's outcome. */
export function errorInterceptor(explain: Explain): Interceptor {
  return (next) => async (request) => {
    const { method, signal } = request;
    const call = request.contextValues.get(callKey);
    const note = (outcome: string) => {
      if (call) call.outcome = outcome;
    };
    const fail = async (error: unknown): Promise<never> => {
      const wasAborted = signal.aborted && error instanceof Error && error.name === 'AbortError';
      const told = wasAborted ? ConnectError.from(signal.reason) : await explain(error, method, call?.caller);
      note(codeToString(told.code));
      throw told;
    };
    async function* guarded<T>(messages: AsyncIterable<T>) {
      // What remains if the caller hangs up between two messages.
      note(codeToString(Code.Canceled));
      try {
        yield* untilAborted(messages, signal);
        note('ok');
      } catch (error) {
        await fail(error);
      }
    }

    // A body may take a minute to arrive, and its sender may have lost access meanwhile.
    if (signal.aborted) await fail(ConnectError.from(signal.reason));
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
