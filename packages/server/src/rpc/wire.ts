import type { EventEmitter } from 'node:events';
import type { ServerHttp2Stream } from 'node:http2';
import type { Writable } from 'node:stream';
import type { UniversalServerResponse } from '@connectrpc/connect/protocol';
import { refusal } from '@freshet/base/errors';
import { type HttpRequest, type HttpResponse, hasClosed } from '../http.ts';

// This stands in for connect-node's adapter. With the reader and writer of its 2.1.2, five tests of this package hung,
// all on HTTP/2: a request past the size limit got no answer (in each of the three protocols), and a stream whose
// caller had stopped reading was never freed, whether the caller left or timed out. The adapter also reads a body
// before any interceptor can refuse the call.

export function headersOf(request: HttpRequest): Headers {
  const headers = new Headers();
  for (const [name, value] of Object.entries(request.headers)) {
    if (!name.startsWith(':')) headers.set(name, String(value));
  }
  return headers;
}

export async function* bodyOf(request: HttpRequest, onReceived?: () => void): AsyncGenerator<Uint8Array> {
  try {
    yield* request.iterator({ destroyOnReturn: false });
    onReceived?.();
  } catch {
    throw refusal('CANCELED', 'The request was cut short.');
  } finally {
    // Discards the rest of a body that is too large, so that a client which is still sending gets to read the error.
    request.resume();
  }
}

/** Takes each chunk only once the one before has drained. `startTimeout` bounds each wait. */
export async function sendReply(
  reply: UniversalServerResponse,
  response: HttpResponse,
  { startTimeout, isStream }: { startTimeout?: () => () => void; isStream?: boolean } = {},
): Promise<void> {
  if (!hasClosed(response)) response.writeHead(reply.status, Object.fromEntries(reply.header ?? []));
  for await (const chunk of reply.body ?? []) {
    if (hasClosed(response)) return;
    // A stream leaves nothing in Node's buffer, or thousands of stalled ones would each hold a buffer's worth unseen.
    if (isStream) await sentOrClosed(response, chunk).finally(startTimeout?.());
    else if (!response.write(chunk)) await drainedOrClosed(response).finally(startTimeout?.());
    if (hasClosed(response)) return;
  }
  if (reply.trailer) response.addTrailers(Object.fromEntries(reply.trailer));
  if ('stream' in response) releaseAfterTrailers(response.stream);
  response.end();
}

/** A client that is answered before it has finished sending may never close its half, and would keep its slot. */
function releaseAfterTrailers(stream: ServerHttp2Stream): void {
  if (stream.readableEnded || stream.endAfterHeaders) return;
  // Node queues the trailers with setImmediate, so this comes just behind them.
  stream.once('wantTrailers', () => setImmediate(() => stream.close()));
}

function sentOrClosed(response: Writable, chunk: Uint8Array): Promise<void> {
  return new Promise((resolve) => {
    response.once('close', resolve);
    response.write(chunk, () => {
      response.off('close', resolve);
      resolve();
    });
  });
}

function drainedOrClosed(response: EventEmitter): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      response.off('drain', wake);
      response.off('close', wake);
      resolve();
    };
    response.on('drain', wake);
    response.on('close', wake);
  });
}
