import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cacheLifetime, retryAtOf } from './http-time.ts';

const NOW = Date.UTC(2026, 10, 6, 8);
const inHours = (hours) => new Date(NOW + hours * HOUR).toUTCString();

test.each([
  [{ 'cache-control': 'private, Max-Age="7200"' }, 2 * HOUR],
  [{ 'cache-control': 'max-age=60, s-maxage=9000, stale-while-revalidate=9000' }, MINUTE],
  [{ 'cache-control': 'max-age=0', expires: inHours(9) }, 0],
  [{ 'cache-control': 'no-cache, max-age=7200' }, 0],
  [{ 'cache-control': 'No-Store', expires: inHours(9) }, 0],
  [{ 'cache-control': 'max-age=7200', age: '5400' }, 30 * MINUTE],
  [{ 'cache-control': 'max-age=7200', age: '9000' }, 0],
  [{ 'cache-control': 'max-age=7200', age: '-9000' }, 2 * HOUR],
  [{ 'cache-control': 'immutable', 'last-modified': inHours(-900) }, 0],
  [{ expires: inHours(3) }, 3 * HOUR],
  [{ expires: inHours(3), date: inHours(2) }, HOUR],
  [{ expires: '3600' }, 0],
  [{ expires: '-1' }, 0],
  [{}, 0],
])('a response with %j stays fresh for %i ms', (headers, expected) => {
  expect(cacheLifetime(headers, NOW)).toBe(expected);
});

test("each of HTTP's date formats is UTC, wherever the server is", () => {
  vi.stubEnv('TZ', 'America/New_York');
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const date of ['Fri, 06 Nov 2026 09:00:00 GMT', 'Friday, 06-Nov-26 09:00:00 GMT', 'Fri Nov  6 09:00:00 2026']) {
    expect(retryAtOf({ 'retry-after': date }, NOW), date).toBe(NOW + HOUR);
    expect(cacheLifetime({ expires: date }, NOW), date).toBe(HOUR);
  }
});

test('Retry-After may be seconds, reaches a day at most, and is ignored when it is neither', () => {
  const read = (header) => retryAtOf({ 'retry-after': header }, NOW);
  expect(['120', '9999999', 'soon', '1.5', undefined].map(read)).toEqual([
    NOW + 2 * MINUTE,
    NOW + DAY,
    undefined,
    undefined,
    undefined,
  ]);
});
