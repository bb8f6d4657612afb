import { type Duration, durationMs, type Timestamp } from '@bufbuild/protobuf/wkt';
import { DAY } from '@freshet/base/clock';
import { MAX_NAME_LENGTH, MAX_PAGE_SIZE } from '@freshet/base/contract';
import { invalid } from '@freshet/base/errors';

// Checks on request fields. A value past a limit is refused, never cut.

const DEFAULT_PAGE_SIZE = 50;

/** A century: longer than anything means, and short enough for date arithmetic. */
const MAX_DURATION = 36_500 * DAY;

/** The row id behind a wire id. Anything malformed is 0, which no row has. */
export const parseId = (id: string): number => (/^[1-9]\d{0,14}$/.test(id) ? Number(id) : 0);

export function checkCount(field: string, values: unknown[], max: number): void {
  if (values.length > max) throw invalid(field, `has ${values.length} values; the limit is ${max}`);
}

export function checkLength(field: string, text: string, maxLength: number): void {
  if (text.length > maxLength) throw invalid(field, `has ${text.length} characters; the limit is ${maxLength}`);
}

export function checkText(field: string, text: string, maxLength: number): void {
  checkLength(field, text, maxLength);
  if (/\p{Cc}|\p{Cs}/u.test(text)) throw invalid(field, 'must not hold control characters');
}

/** A request's `url`, when that names a page. */
export function readPageUrl(text: string): URL {
  checkText('url', text, 4096);
  const url = URL.parse(text);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    throw invalid('url', 'must be an absolute http or https URL');
  return url;
}

/** The name of a channel or a label. */
export function readName(field: string, text: string): string {
  const name = text.trim();
  if (!name) throw invalid(field, 'must not be an empty name');
  checkText(field, name, MAX_NAME_LENGTH);
  return name;
}

export function readNames(field: string, names: string[], max: number): string[] {
  checkCount(field, names, max);
  return names.map((name) => readName(field, name));
}

export function pageSizeOf(pageSize: number, unset: number): number {
  if (pageSize < 0 || pageSize > MAX_PAGE_SIZE) throw invalid('page_size', `must be from 1 to ${MAX_PAGE_SIZE}`);
  return pageSize || unset;
}

/** In milliseconds, rounded up so that a tiny duration does not turn into 0, which means no limit. */
export function readDuration(field: string, duration: Duration | undefined): number | undefined {
  if (!duration) return undefined;
  const ms = durationMs(duration);
  if (ms < 0 || duration.nanos < 0 || ms > MAX_DURATION) throw invalid(field, 'must be from 0s to 100 years');
  return duration.nanos > 0 ? Math.max(ms, 1) : ms;
}

/** The start of the year 1. PostgreSQL reads no earlier time in ISO form. */
export const EARLIEST_TIME = Date.parse('0001-01-01T00:00:00Z');
const LATEST_TIME = Date.parse('9999-12-31T23:59:59.999Z');

/** In milliseconds, as stored times are. It is rounded up, which changes neither `>=` nor `<` for any of those. */
export function readTime(field: string, time: Timestamp | undefined): number | undefined {
  if (!time) return undefined;
  const second = Number(time.seconds) * 1000;
  if (second < EARLIEST_TIME || second > LATEST_TIME || time.nanos < 0 || time.nanos >= 1e9)
    throw invalid(field, 'must be a time in the years 1 to 9999');
  return Math.min(second + Math.ceil(time.nanos / 1e6), LATEST_TIME);
}

export const notOurToken = (field: string) => invalid(field, 'is not one that this RPC gave out');

/** An opaque token that holds whole numbers. Its kind keeps one RPC's token from passing for another's. */
export function tokenFormat<const Name extends string>(kind: string, field: string, names: Name[]) {
  const write = (values: Record<Name, number>) =>
    Buffer.from([kind, ...names.map((name) => values[name])].join()).toString('base64url');

  function read(token: string): Record<Name, number> {
    const numbers = Buffer.from(token, 'base64url').toString().split(',').slice(1).map(Number);
    const values = Object.fromEntries(names.map((name, i) => [name, numbers[i]])) as Record<Name, number>;
    const isSound = names.every((name) => Number.isInteger(values[name]) && Math.abs(values[name]) < 1e14);
    if (!isSound || write(values) !== token) throw notOurToken(field);
    return values;
  }

  const isKindOf = (token: string) => Buffer.from(token, 'base64url').toString().startsWith(`${kind},`);

  return { read, write, isKindOf };
}

/** `rows` has one more than the page's size when the list goes on. */
function pageOf<Row>(rows: Row[], size: number, tokenAfter: (last: Row) => string) {
  const page = rows.slice(0, size);
  const last = page.at(-1);
  return { page, nextPageToken: last && rows.length > size ? tokenAfter(last) : '' };
}

/** One page of a list in the order of its ids. `select` gives at most `limit` rows past `afterId`. */
export async function pageById<Row extends { id: number }>(
  kind: string,
  request: { pageSize: number; pageToken: string },
  select: (afterId: number, limit: number) => Promise<Row[]>,
): Promise<{ page: Row[]; nextPageToken: string }> {
  const token = tokenFormat(kind, 'page_token', ['id']);
  const size = pageSizeOf(request.pageSize, DEFAULT_PAGE_SIZE);
  const rows = await select(request.pageToken ? token.read(request.pageToken).id : 0, size + 1);
  return pageOf(rows, size, token.write);
}

/** The same for a list in the order of its names, which is by code point whatever the database's locale. */
export async function pageByName<Row extends { name: string }>(
  kind: string,
  { pageSize, pageToken }: { pageSize: number; pageToken: string },
  select: (afterName: string, limit: number) => Promise<Row[]>,
): Promise<{ page: Row[]; nextPageToken: string }> {
  const tokenAfter = (name: string) => Buffer.from(`${kind},${name}`).toString('base64url');
  const size = pageSizeOf(pageSize, MAX_PAGE_SIZE);
  const after = Buffer.from(pageToken, 'base64url').toString().slice(`${kind},`.length);
  if (pageToken && (tokenAfter(after) !== pageToken || after.includes('\0'))) throw notOurToken('page_token');
  return pageOf(await select(after, size + 1), size, (last) => tokenAfter(last.name));
}
