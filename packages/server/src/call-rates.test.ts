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
