import { HOUR } from '@freshet/base/clock';
import { detailOf } from '@freshet/base/errors';
import { expect, test } from 'vitest';
import { CallRates } from './call-rates.ts';

test("two seconds' worth of calls may come at once, and then one for each interval", () => {
  let now = 0;
  const rates = new CallRates({ now: () => now });
  function callUntilRefused() {
    for (let calls = 0; ; calls++) {
      try {
        rates.count({ accountId: 2, callsPerSecond: 5 });
      } catch (error) {
        return { calls, wait: detailOf(error).retryAfter.nanos / 1e6 };
      }
    }
  }
  expect(callUntilRefused()).toEqual({ calls: 10, wait: 200 });
  now += 500;
  expect(callUntilRefused()).toEqual({ calls: 2, wait: 100 });
  now += 60_000;
  expect(callUntilRefused()).toEqual({ calls: 10, wait: 200 });
});

test('a raised limit holds at once, and a clock that is set back locks nobody out', () => {
  let now = 10 * HOUR;
  const rates = new CallRates({ now: () => now });
  const call = (callsPerSecond) => () => rates.count({ accountId: 2, callsPerSecond });
  call(0.01)();
  expect(call(0.01)).toThrow('limit of 0.01 calls');
  for (let calls = 0; calls < 6; calls++) call(3)();
  expect(call(3)).toThrow('limit of 3 calls');
  now -= HOUR;
  expect(call(3)).not.toThrow();
});
