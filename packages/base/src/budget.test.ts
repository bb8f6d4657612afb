import { setImmediate } from 'node:timers/promises';
import { Code } from '@connectrpc/connect';
import { TestClock } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { Budget } from './budget.ts';

function startBudget(limits = {}) {
  const clock = new TestClock();
  const budget = new Budget(clock, { size: 32, share: 32, maxWaiting: 10, longestWait: 60_000, ...limits });
  const [started, refused, releases] = [[], [], []];
  const ask = (owner, cost, signal) =>
    void budget.take({ owner, signal }, cost).then(
      (release) => started.push(owner) && releases.push(release),
      (error) => refused.push([owner, error.code]),
    );
  async function finishOne() {
    await setImmediate();
    releases.shift()();
    await setImmediate();
  }
  return { clock, started, refused, ask, finishOne };
}

test('owners take turns, and one piece that is larger than the budget runs alone', async () => {
  const { started, ask, finishOne } = startBudget();
  for (const owner of 'aaaabc') ask(owner, 100);
  for (let n = 0; n < 4; n++) await finishOne();
  expect(started.join('')).toBe('aabca');
});

test('an owner at its share leaves room, and only small pieces pass a large one', async () => {
  const { started, ask } = startBudget({ share: 16 });
  for (const [owner, cost] of [
    ['a', 16],
    ['a', 1],
    ['b', 4],
    ['c', 20],
    ['d', 4],
    ['e', 2],
  ])
    ask(owner, cost);
  await setImmediate();
  expect(started.join('')).toBe('abe');
});

test('a full queue sheds its greediest owner, and a wait ends with its caller or its time', async () => {
  const { clock, started, refused, ask, finishOne } = startBudget({ maxWaiting: 3 });
  const leaving = new AbortController();
  for (const owner of 'aaa') ask(owner, 32);
  ask('b', 32, leaving.signal);
  ask('c', 32);
  leaving.abort({ code: Code.Canceled });
  await finishOne();
  clock.advance(60_000);
  expect(started.join('')).toBe('aa');
  await expect
    .poll(() => refused)
    .toEqual([
      ['a', Code.ResourceExhausted],
      ['b', Code.Canceled],
      ['c', Code.ResourceExhausted],
    ]);
});
