import { isLoopback } from '@freshet/base/settings';
import type { RequestHead } from './caller.ts';

const FORWARDING_HEADER = /^(forwarded|via|x-real-ip|x-forwarded-.*)$/;

/** Loopback alone is no protection: a proxy, or a page in the operator's browser, calls from there too. */
export function objectionWithoutTokens({ headers, httpVersion }: RequestHead, origins: string[]): string | undefined {
  // A bare nginx proxy adds no header, but hardly anything else still speaks HTTP/1.0.
  if (httpVersion === '1.0' || Object.keys(headers).some((name) => FORWARDING_HEADER.test(name))) {
    return 'This request came through a proxy: set FRESHET_ADMIN_TOKEN to allow that.';
  }
  // A page whose name was rebound to 127.0.0.1 is same-origin to its browser, and only Host gives it away.
  const host = String(headers[':authority'] ?? headers.host);
  if (!isLoopback(host.replace(/:\d+$/, ''))) {
    return 'The Host header is not a loopback name: call localhost, or set FRESHET_ADMIN_TOKEN to allow other names.';
  }
  const { origin, 'sec-fetch-site': site = 'none' } = headers;
  // A GET from an <img> or a link has no Origin.
  const trusted =
    origin === undefined
      ? site === 'none' || site === 'same-origin'
      : origin === `http://${host}` || origins.includes(origin);
  if (trusted) return undefined;
  return 'This request came from a web page on another origin: list that origin in FRESHET_CORS_ORIGINS.';
}
