import { transcode } from 'node:buffer';
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import { constants } from 'node:zlib';
import { cors } from '@connectrpc/connect';
import type { universalResponseToNodeResponse } from '@connectrpc/connect-node';
import { MB } from '@freshet/base/bytes';
import { sumOf } from '@freshet/base/collections';
import { ACCOUNT_HEADER, REQUEST_ID_HEADER } from '@freshet/core/access';

export type HttpRequest = IncomingMessage | Http2ServerRequest;

/** The second part gives `write` and `writeHead` one signature that is callable on either version of HTTP. */
export type HttpResponse = (ServerResponse | Http2ServerResponse) &
  Parameters<typeof universalResponseToNodeResponse>[1];

export function hasClosed(response: HttpResponse): boolean {
  return 'stream' in response ? response.stream.destroyed : response.destroyed;
}

/** An HTTP/2 response to HEAD does not itself tell of a reset, so its stream is asked. */
export function onClose(response: HttpResponse, listener: () => void): void {
  if ('stream' in response) response.stream.on('close', listener);
  else response.on('close', listener);
}

/** The cheapest useful level of gzip, and of Brotli. */
export const CHEAP_COMPRESSION = { level: constants.Z_BEST_SPEED, params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };

/** Used again and again, since fresh memory takes longer to map than to fill. */
const utf16 = Buffer.allocUnsafeSlow(2 * MB);

/** The pieces together, as UTF-8. Going by UTF-16 takes less than half the time, where there is room for it. */
export function encodeJson(...pieces: string[]): Buffer<ArrayBuffer> {
  if (2 * sumOf(pieces, (piece) => piece.length) > utf16.length) return Buffer.from(pieces.join(''));
  const size = pieces.reduce((offset, piece) => offset + utf16.write(piece, offset, 'utf16le'), 0);
  return transcode(utf16.subarray(0, size), 'utf16le', 'utf8');
}

export function sendText(
  response: HttpResponse,
  status: number,
  text: string,
  type = 'text/plain; charset=utf-8',
): void {
  if (hasClosed(response) || response.headersSent) return;
  response.writeHead(status, {
    'content-type': type,
    'content-length': Buffer.byteLength(text),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  });
  response.end(text);
}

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

const EXPOSED_HEADERS = [...cors.exposedHeaders, REQUEST_ID_HEADER].join(', ');
/** Tracing libraries add these to a page's every request. */
const TRACING_HEADERS = ['traceparent', 'tracestate', 'baggage', 'sentry-trace', REQUEST_ID_HEADER];

const PREFLIGHT_HEADERS = {
  'access-control-allow-methods': cors.allowedMethods.join(', '),
  'access-control-allow-headers': [...cors.allowedHeaders, 'Authorization', ACCOUNT_HEADER, ...TRACING_HEADERS].join(
    ', ',
  ),
  'access-control-max-age': '7200',
};

/** Lets a listed origin read the response. Returns true when the request was a preflight, now answered. */
export function handleCors(origins: string[], request: HttpRequest, response: HttpResponse): boolean {
  const { origin } = request.headers;
  const listed = origin !== undefined && origins.includes(origin);
  if (origins.length > 0) response.setHeader('vary', 'Origin');
  if (listed) {
    response.setHeader('access-control-allow-origin', origin);
    response.setHeader('access-control-expose-headers', EXPOSED_HEADERS);
  }
  if (request.method !== 'OPTIONS' || origin === undefined) return false;
  if (listed) {
    response.writeHead(204, PREFLIGHT_HEADERS);
    response.end();
  } else {
    sendText(response, 403, 'This origin is not listed in FRESHET_CORS_ORIGINS.\n');
  }
  return true;
}

/** Passes the chunks on, and first tells `onSize` how many bytes have come so far. It may throw, to end them. */
export async function* counting(chunks: AsyncIterable<Uint8Array> | Uint8Array[], onSize: (size: number) => void) {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    onSize(size);
    yield chunk;
  }
}
