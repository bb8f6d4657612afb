import { validateHeaderName } from 'node:http';
import { invalid, quote } from '@freshet/base/errors';
import { checkCount } from '@freshet/core/requests.ts';
import type { Keyring } from '@freshet/core/secrets';
import type { Sealed } from '@freshet/db';
import { isReservedHeader } from '@freshet/net';

const MAX_HEADERS = 20;
const MAX_SIZE = 8192;

function readName(given: string): string {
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
  const headers = Object.entries(given).map(([name, value]) => [readName(name), value.trim()] as const);
  if (headers.length === 0) return null;
  checkCount('request_headers', headers, MAX_HEADERS);
  const [unsendable] = headers.find(([, value]) => /[^\t -~]/.test(value)) ?? [];
  if (unsendable) throw invalid('request_headers', `has a value for ${quote(unsendable)} that is not printable ASCII`);
  const size = headers.flat().join('').length;
  if (size > MAX_SIZE) throw invalid('request_headers', `has ${size} characters; the limit is ${MAX_SIZE}`);
  return keyring.seal(JSON.stringify(Object.fromEntries(headers.sort())));
}
