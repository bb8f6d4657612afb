import { expect, test } from 'vitest';
import { downloadBudget } from './download-budget.ts';

const megabytes = (count) => ({ length: count * 2 ** 20 });

test('the download that takes its account past its share ends and gives its bytes back, and others still have room', () => {
  const { open } = downloadBudget(5 * 2 ** 20);
  const [first, second, others] = [open(1), open(1), open(2)];

  expect([first.take(megabytes(191)), second.take(megabytes(2))]).toEqual([false, true]);
  second.release();
  expect([first.take(megabytes(1)), others.take(megabytes(40))]).toEqual([false, false]);
  expect(open(3).take(megabytes(25))).toBe(true);
});
