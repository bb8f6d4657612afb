import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import type { universalResponseToNodeResponse } from '@connectrpc/connect-node';

export type HttpRequest = IncomingMessage | Http2ServerRequest;

/** The second part gives `write` and `writeHead` one signature that is callable on either version of HTTP. */
export type HttpResponse = (ServerResponse | Http2ServerResponse) &
  Parameters<typeof universalResponseToNodeResponse>[1];

export function hasClosed(response: HttpResponse): boolean {
  return 'stream' in response ? response.stream.destroyed : response.destroyed;
}

export function sendText(
  response: HttpResponse,
  status: number,
  text: string,
  type = 'text/plain; charset=utf-8',
): void {
  if (hasClosed(response)) return;
  response.writeHead(status, {
    'content-type': type,
    'content-length': Buffer.byteLength(text),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  });
  response.end(text);
}
