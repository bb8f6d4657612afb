import { SECOND } from '@freshet/base/clock';
import { expect, test } from 'vitest';
import { HostLimiter } from './host-limiter.ts';

function startLimiter(limits) {
  const clock = { time: 1e6, now: () => clock.time };
  return { clock, hosts: new HostLimiter(clock, limits) };
}

test('a host gets a burst and then its rate, and a pause is told from a lack of tokens', () => {
  const { clock, hosts } = startLimiter({ rate: { interval: SECOND, burst: 2 } });
  const delay = { until: clock.time + SECOND, isPaused: false };
  expect(['a', 'a', 'a', 'b'].map((host) => hosts.takeToken(host))).toEqual([undefined, undefined, delay, undefined]);
  clock.time += SECOND;
  expect(hosts.takeToken('a')).toBeUndefined();
  hosts.pause('b', clock.time + 5);
  expect(hosts.takeToken('b')).toEqual({ until: clock.time + 5, isPaused: true });
});

test('a stalled host takes its own places and leaves the rest', async () => {
  const { hosts } = startLimiter({ perHost: 2 });
  const started = [];
  for (const host of ['a', 'a', 'a', 'b', 'c']) hosts.run(host, () => new Promise(() => started.push(host)));
  await new Promise(setImmediate);
  expect(started).toEqual(['a', 'a', 'b', 'c']);
});

test('a silent host rests, longer each time, and gets one request at a time until it answers', () => {
  const { clock, hosts } = startLimiter({ perHost: 8 });
  const release = hosts.hold('b');
  for (let n = 0; n < 5; n++) hosts.recordSilence('a');
  expect(Object.fromEntries(hosts.narrowed())).toEqual({ a: 0, b: 7 });
  clock.time += 30 * SECOND;
  expect(hosts.spare('a')).toBe(1);
  hosts.recordSilence('a');
  clock.time += 59 * SECOND;
  expect(hosts.spare('a')).toBe(0);
  hosts.recordAnswer('a');
  release();
  expect(hosts.narrowed().size).toBe(0);
});
