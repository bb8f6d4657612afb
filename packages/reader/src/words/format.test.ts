import { expect, test, vi } from 'vitest';
import { ago, dateAndTime } from './format.ts';

test('a post that is dated only by its day shows that day west of Greenwich too, and no hour', () => {
  vi.stubEnv('TZ', 'America/Chicago');
  const day = Date.UTC(2026, 2, 14);
  const written = new Date(2026, 2, 14).toLocaleDateString(undefined, { dateStyle: 'medium' });
  expect([dateAndTime(day), ago(day, Date.UTC(2027, 0))]).toEqual([written, written]);
  expect(dateAndTime(day + 1000)).toContain(':');
});
