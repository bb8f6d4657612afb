import { expect, test } from 'vitest';
import { batcher } from './batcher.ts';

function doubler(failure = 'bad input') {
  const batches: number[][] = [];
  const double = batcher({
    maxWeight: 3,
    isOutage: (error) => error === 'outage',
    async run(inputs: number[]) {
      batches.push(inputs);
      if (inputs.includes(0)) throw failure;
      return inputs.map((input) => input * 2);
    },
  });
  return { batches, all: (inputs) => Promise.all(inputs.map((input) => double(input).catch((error) => error))) };
}

test('inputs share batches up to the limit, and each gets its own output', async () => {
  const { batches, all } = doubler();
  expect(await all([1, 2, 3, 4])).toEqual([2, 4, 6, 8]);
  expect(batches).toEqual([[1, 2, 3], [4]]);
});

test('a bad input fails alone, and an outage fails the batch with no second try', async () => {
  expect(await doubler().all([1, 0, 3])).toEqual([2, 'bad input', 6]);
  const { batches, all } = doubler('outage');
  expect(await all([1, 0])).toEqual(['outage', 'outage']);
  expect(batches).toHaveLength(1);
});
