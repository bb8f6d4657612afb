import { setImmediate } from 'node:timers/promises';
import { Code } from '@connectrpc/connect';
import { TestClock } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { Budget } from './budget.ts';

function startBudget(limits = {}) {
  const clock = new TestClock();
  const budget = new Budget(clock, { size: 32, longestWait: 60_000, ...limits });
  const [started, refused, releases] = [[], [], []];
  function ask(owner, cost, signal) {
    const claim = budget.open({ owner, signal });
    claim.hold(cost).then(
      () => started.push(owner) && releases.push(claim.close),
      (error) => refused.push([owner, error.code]),
    );
  }
  async function finishOne() {
    await setImmediate();
    releases.shift()();
    await setImmediate();
  }
  return { budget, clock, started, refused, ask, finishOne };
}

test('owners take turns, and one piece that is larger than the budget runs alone', async () => {
  const { started, ask, finishOne } = startBudget();
  for (const owner of 'aaaabc') ask(owner, 100);
  for (let n = 0; n < 4; n++) await finishOne();
  expect(started.join('')).toBe('aabca');
});

test('an owner at its share leaves room, and only those who hold little pass a large piece', async () => {
  const { started, ask } = startBudget({ share: 16, reserve: 8 });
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
  expect(started.sort().join('')).toBe('abe');
});

test('claims that fill the budget and must all grow finish one after another', async () => {
  const { budget } = startBudget();
  const claims = [...'abcd'].map((owner) => budget.open({ owner }));
  expect(claims.map((claim) => claim.tryHold(8))).not.toContain(false);
  const peaks = await Promise.all(
    claims.map(async (claim) => {
      await claim.hold(30);
      const { held } = budget;
      claim.close();
      return held;
    }),
  );
  expect(Math.max(...peaks)).toBeLessThanOrEqual(32 + 30);
  expect(budget.held).toBe(0);
});

test('an owner that has filled the budget may grow one claim more, and the reserve is left for others', () => {
  const { budget } = startBudget({ reserve: 16 });
  const claims = [...'aaab'].map((owner) => budget.open({ owner }));
  expect(claims.map((claim, n) => claim.tryHold([20, 6, 6, 1][n]))).toEqual([true, true, true, true]);
  expect(claims.map((claim, n) => claim.tryHold([21, 28, 6, 4][n]))).toEqual([true, false, true, true]);
});

test('a full queue sheds its greediest owner, and a wait ends with its caller or its time', async () => {
  const { clock, started, refused, ask, finishOne } = startBudget({ maxWaiting: 3 * 32 });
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
