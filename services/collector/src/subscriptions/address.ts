import { validateHeaderName } from 'node:http';
import { invalid, quote, withoutCredentials } from '@freshet/base/errors';
import { type Address, MAX_URL_LENGTH } from '@freshet/core/links';
import { checkCount, checkLength } from '@freshet/core/requests.ts';
import type { Keyring } from '@freshet/core/secrets';
import type { Sealed } from '@freshet/db';
import { basicAuthorizationOf, isReservedHeader } from '@freshet/net';

/** The addresses to try for one feed, in order. */
export type Addresses = [Address, ...Address[]];

/** A colon that a port or a password follows is not a scheme's. */
const SCHEME = /^(?:([a-z][a-z\d+.-]*):\/\/|(https?|mailto|javascript|data|file|urn|about):)/i;

function parseAddress(keyring: Keyring, text: string, typed: string, requestHeaders: Sealed | null): Address {
  const url = URL.parse(text);
  const isHostLike = /^\[|^localhost$|\./.test(url?.hostname ?? '') || SCHEME.test(typed) || url?.port;
  if (!url || !isHostLike) throw invalid('url', `${quote(withoutCredentials(typed))} is not a URL`);
  const authorization = keyring.seal(basicAuthorizationOf(url));
  url.username = url.password = url.hash = '';
  checkLength('url', url.href, MAX_URL_LENGTH);
  return { url: url.href, host: url.hostname, authorization, requestHeaders };
}

/** What someone may have meant by `typed`, in the order to try: https and then http, when it names neither. */
export function addressesOf(keyring: Keyring, typed: string, requestHeaders: Sealed | null = null): Addresses {
  const trimmed = typed.trim();
  if (!trimmed) throw invalid('url', 'is empty');
  const text = trimmed.replace(/^feed:(\/\/)?|^\/\//i, '');
  const [, withSlashes, bare] = text.match(SCHEME) ?? [];
  const scheme = (withSlashes ?? bare)?.toLowerCase();
  if (scheme === 'http' || scheme === 'https') return [parseAddress(keyring, text, trimmed, requestHeaders)];
  if (scheme) throw invalid('url', `must be http or https, not ${quote(scheme)}`);
  if (/^[/\\]/.test(text)) throw invalid('url', `${quote(withoutCredentials(trimmed))} is not a URL: it has no host`);
  const https = parseAddress(keyring, `https://${text}`, trimmed, requestHeaders);
  // Whoever can break the https attempt must not thereby get a secret in the clear.
  return https.authorization || requestHeaders
    ? [https]
    : [https, parseAddress(keyring, `http://${text}`, trimmed, null)];
}

const MAX_HEADERS = 20;
const MAX_HEADERS_SIZE = 8192;

function readHeaderName(given: string): string {
  const name = given.trim().toLowerCase();
  try {
    validateHeaderName(name);
  } catch {
    // Someone who typed a whole header line has put its secret in the name.
    throw invalid('request_headers', 'has a name with characters that a header name cannot hold');
  }
  if (isReservedHeader(name)) throw invalid('request_headers', `may not set ${quote(name)}`);
  return name;
}

/** A request's headers as they are stored; null when it gives none. An error never repeats a value. */
export function readRequestHeaders(keyring: Keyring, given: Record<string, string>): Sealed | null {
  const headers = Object.entries(given).map(([name, value]) => [readHeaderName(name), value.trim()] as const);
  if (headers.length === 0) return null;
  checkCount('request_headers', headers, MAX_HEADERS);
  const [unsendable] = headers.find(([, value]) => /[^\t -~]/.test(value)) ?? [];
  if (unsendable) throw invalid('request_headers', `has a value for ${quote(unsendable)} that is not printable ASCII`);
  checkLength('request_headers', headers.flat().join(''), MAX_HEADERS_SIZE);
  return keyring.seal(JSON.stringify(Object.fromEntries(headers.sort())));
}
