import type { OutgoingHttpHeaders } from 'node:http';
import type { HttpRequest, HttpResponse } from '@freshet/server';

/** Sends `body`, or a 304 to a client that has it already. */
export function sendWithEtag(
  request: HttpRequest,
  response: HttpResponse,
  body: Buffer,
  headers: OutgoingHttpHeaders & { etag: string },
): void {
  if (request.headers['if-none-match']?.includes(headers.etag)) {
    response.writeHead(304, headers);
    response.end();
  } else {
    response.writeHead(200, { ...headers, 'content-length': body.length });
    response.end(body);
  }
}
