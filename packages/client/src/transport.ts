import { Code, ConnectError, type Interceptor, type Transport } from '@connectrpc/connect';
import { createConnectTransport } from '@connectrpc/connect-web';
import { MINUTE } from '@freshet/base/clock';

export interface TransportOptions {
  /** Where the feeds service answers. It may have a path and, in a browser, be relative to the page. */
  baseUrl: string | URL;
  /** The deadline of each call that sets none itself; streams have none. Two minutes by default. */
  timeoutMs?: number | undefined;
  /** Makes the requests, in place of the global `fetch`. */
  fetch?: typeof globalThis.fetch | undefined;
}

export function createTransport(options: TransportOptions, authorize: Interceptor): Transport {
  const { timeoutMs = 2 * MINUTE } = options;
  const baseUrl = parseBaseUrl(options.baseUrl);
  const transport = createConnectTransport({
    baseUrl,
    useBinaryFormat: true,
    interceptors: [authorize],
    fetch: (input, init) =>
      (options.fetch ?? fetch)(input, init).then(
        (response) => endingOnAbort(response, init?.signal),
        (cause: unknown) => {
          throw init?.signal?.aborted ? cause : unreachable(baseUrl, cause);
        },
      ),
  });
  return {
    stream: transport.stream,
    unary: (method, signal, callTimeoutMs, ...rest) =>
      transport.unary(method, signal, callTimeoutMs ?? timeoutMs, ...rest),
  };
}

function parseBaseUrl(given: string | URL): string {
  const page = globalThis.location?.href;
  const url = URL.canParse(given, page) ? new URL(given, page) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new TypeError('baseUrl must be an http or https URL, such as http://127.0.0.1:8080');
  }
  if (url.username || url.password) throw new TypeError('baseUrl cannot hold a user name or password: give a token');
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/**
 * Ends the body, and with it the connection, when `signal` aborts. Node's `fetch` holds its own link to the signal
 * weakly, and loses it at the first garbage collection after the headers have come.
 */
function endingOnAbort(response: Response, signal: AbortSignal | null | undefined): Response {
  if (!response.body || !signal) return response;
  const reader = response.body.getReader();
  const cancel = (reason: unknown) => reader.cancel(reason).catch(() => {});
  signal.addEventListener('abort', () => cancel(signal.reason));
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await reader.read();
      signal.throwIfAborted();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel,
  });
  return new Response(body, response);
}

/** Left alone, a refused connection would be `unknown: fetch failed`. Node keeps the real reason in `cause`. */
function unreachable(baseUrl: string, failure: unknown): ConnectError {
  const cause = failure instanceof Error && failure.cause instanceof Error ? failure.cause : failure;
  const reason = cause instanceof Error && cause.message ? ` (${cause.message})` : '';
  return new ConnectError(`cannot reach ${baseUrl}${reason}`, Code.Unavailable, undefined, undefined, failure);
}
