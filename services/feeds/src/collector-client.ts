import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { DescMethodUnary, Message } from '@bufbuild/protobuf';
import { type CallOptions, Code, ConnectError, type ConnectRouter, type Transport } from '@connectrpc/connect';
import { createConnectTransport } from '@connectrpc/connect-node';
import { MINUTE, SECOND } from '@freshet/base/clock';
import { detailOf, refusal } from '@freshet/base/errors';
import { tracer } from '@freshet/base/tracing';
import { type Caller, callerOf, REQUEST_ID_HEADER } from '@freshet/core/access';
import { CollectorService, WebhooksService } from '@freshet/proto';

/** Longer than any collector RPC takes by its own limits. */
const FORWARD_TIMEOUT = 3 * MINUTE;

export function connectToCollector(baseUrl: string): { transport: Transport; close(): void } {
  const agent = new (baseUrl.startsWith('https:') ? HttpsAgent : HttpAgent)({ keepAlive: true, timeout: 4 * SECOND });
  // An answer is compressed once, for the caller, and not for this hop too.
  const transport = createConnectTransport({
    baseUrl,
    acceptCompression: [],
    httpVersion: '1.1',
    nodeOptions: { agent },
  });
  return { transport, close: () => agent.destroy() };
}

/** The options that make a call to the collector the caller's own, with the caller's id, trace and deadline. */
export function onBehalfOf({ credentials, requestId, signal, timeLeft }: Caller) {
  const timeoutMs = Math.max(Math.ceil(Math.min(timeLeft(), FORWARD_TIMEOUT)), 1);
  return { headers: { ...credentials, ...tracer?.headers(), [REQUEST_ID_HEADER]: requestId }, signal, timeoutMs };
}

/** The collector's own errors pass unchanged. One with a cause was made here, and a bare `unavailable` by a proxy. */
export function explainOutage(error: unknown, caller: Caller): ConnectError {
  const failure = ConnectError.from(error);
  if (detailOf(failure) || failure.code === Code.Canceled || failure.code === Code.DeadlineExceeded) return failure;
  if (!failure.cause && failure.code !== Code.Unavailable) return failure;
  // The cause names the collector's address.
  const cause = caller.role === 'admin' ? ` (${failure.rawMessage})` : '';
  return refusal('COLLECTOR_UNAVAILABLE', `the collector is unavailable${cause}`);
}

/** Makes one of the collector's calls as the caller. */
export const askCollector = <Request, Response>(
  caller: Caller,
  method: (request: Request, options: CallOptions) => Promise<Response>,
  request: NoInfer<Request>,
): Promise<Response> =>
  method(request, onBehalfOf(caller)).catch((error) => {
    throw explainOutage(error, caller);
  });

/** Serves the collector's services by passing each call on, with the caller's token and never our own. */
export function forwardToCollector(router: ConnectRouter, transport: Transport): void {
  for (const method of [...CollectorService.methods, ...WebhooksService.methods] as DescMethodUnary[]) {
    const send = async (request: Message, { signal, timeoutMs, headers }: CallOptions) =>
      (await transport.unary(method, signal, timeoutMs, headers, request)).message;
    router.rpc(method, (request, call) => askCollector(callerOf(call), send, request));
  }
}
