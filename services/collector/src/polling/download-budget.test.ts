import { expect, test } from 'vitest';
import { downloadBudget } from './download-budget.ts';

test('the download that passes 256 MB held ends, and gives its bytes back', () => {
  const megabytes = (count) => ({ length: count * 2 ** 20 });
  const open = downloadBudget(5 * 2 ** 20);
  const [first, second] = [open(), open()];

  expect([first.take(megabytes(255)), second.take(megabytes(2))]).toEqual([false, true]);
  second.release();
  expect(first.take(megabytes(1))).toBe(false);
});
