import type { OutgoingHttpHeaders } from 'node:http';
import type { HttpRequest, HttpResponse } from '@freshet/server';

/** Sends `body`, or a 304 to a client that has it already. Adds the length to `headers`. */
export function sendWithEtag(
  request: HttpRequest,
  response: HttpResponse,
  body: Buffer,
  headers: OutgoingHttpHeaders & { etag: string },
): void {
  // The gate has answered a request that outlasted its deadline.
  if (response.headersSent) return;
  if (request.headers['if-none-match']?.includes(headers.etag)) {
    response.writeHead(304, headers);
    response.end();
  } else {
    // Copying the headers measurably slows the serving of thumbnails.
    headers['content-length'] = body.length;
    response.writeHead(200, headers);
    response.end(body);
  }
}
