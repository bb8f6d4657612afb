import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { DescMethodUnary } from '@bufbuild/protobuf';
import { Code, ConnectError, type ConnectRouter, type Transport } from '@connectrpc/connect';
import { createConnectTransport } from '@connectrpc/connect-node';
import { MINUTE, SECOND } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import { type Caller, callerOf, forwardingHeaders } from '@freshet/core/access';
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

/** The collector's own errors pass unchanged. One with a cause was made here: the collector was not reached. */
export function explainOutage(error: unknown, caller: Caller): ConnectError {
  const failure = ConnectError.from(error);
  if (!failure.cause || failure.code === Code.Canceled || failure.code === Code.DeadlineExceeded) return failure;
  // The cause names the collector's address.
  const cause = caller.role === 'admin' ? ` (${failure.rawMessage})` : '';
  return refusal('COLLECTOR_UNAVAILABLE', `the collector is unavailable${cause}`);
}

/** Serves the collector's services by passing each call on, with the caller's token and never our own. */
export function forwardToCollector(router: ConnectRouter, transport: Transport): void {
  for (const method of [...CollectorService.methods, ...WebhooksService.methods] as DescMethodUnary[]) {
    router.rpc(method, async (request, call) => {
      const timeout = Math.ceil(Math.min(call.timeoutMs() ?? Infinity, FORWARD_TIMEOUT));
      try {
        return (await transport.unary(method, call.signal, timeout, forwardingHeaders(call), request)).message;
      } catch (error) {
        throw explainOutage(error, callerOf(call));
      }
    });
  }
}
