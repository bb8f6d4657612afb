import { cors } from '@connectrpc/connect';
import { ACCOUNT_HEADER } from '@freshet/core/access';
import { type HttpRequest, type HttpResponse, sendText } from './http.ts';

const EXPOSED_HEADERS = cors.exposedHeaders.join(', ');

const PREFLIGHT_HEADERS = {
  'access-control-allow-methods': cors.allowedMethods.join(', '),
  'access-control-allow-headers': [...cors.allowedHeaders, 'Authorization', ACCOUNT_HEADER].join(', '),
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
