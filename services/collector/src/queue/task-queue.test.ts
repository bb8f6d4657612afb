import { HOUR, MINUTE, SECOND } from '@freshet/base/clock';
import { FetchError } from '@freshet/net';
import { expect, test } from 'vitest';
import { nextAttemptAt } from './task-queue.ts';

test('a failed task waits 30 s, then four times as long each time, and ends after five attempts', () => {
  const waits = [1, 2, 3, 4, 5].map((attempts) => nextAttemptAt(new Error('a fault of ours'), attempts, 0));
  expect(waits).toEqual([30 * SECOND, 2 * MINUTE, 8 * MINUTE, 32 * MINUTE, undefined]);
});

test('Retry-After puts an attempt off, and a refusal ends the task', () => {
  expect(nextAttemptAt(FetchError.ofStatus('', 503, HOUR), 1, 0)).toBe(HOUR);
  expect(nextAttemptAt(new FetchError('ROBOTS', ''), 1, 0)).toBeUndefined();
});
