import { expect, test } from 'vitest';
import { createLookup } from './lookup.ts';

const FOUND = [{ address: '127.0.0.1', family: 4 }];
const failWith = (code) => Promise.reject(Object.assign(new Error(code), { code }));

/** A machine whose system resolver hangs on names that start with "dead", until `giveUp` is called. */
function machine({ dnsAnswers }) {
  const hanging = [];
  const lookup = createLookup({
    systemLookup: async (name) =>
      name.startsWith('dead')
        ? new Promise((resolve) => hanging.push(resolve)).then(() => failWith('EAI_AGAIN'))
        : FOUND,
    query: async (name) => dnsAnswers.includes(name) || failWith('ETIMEOUT'),
    readHostsFile: async () => '127.0.0.1\tlocalhost NAS.test # dead-1.test\n',
  });
  return { lookup, hanging, giveUp: () => hanging.shift()() };
}

test('dead domains share one thread, and hold up neither a living name nor one in the hosts file', async () => {
  const { lookup, hanging, giveUp } = machine({ dnsAnswers: ['alive.test'] });
  const dead = [0, 1, 2].map((n) => lookup(`dead-${n}.test`).catch((error) => error));

  expect(await lookup('alive.test')).toEqual(FOUND);
  expect(await lookup('nas.test')).toEqual(FOUND);
  for (const failure of dead) {
    await expect.poll(() => hanging, { interval: 1 }).toHaveLength(1);
    giveUp();
    expect(await failure).toMatchObject({
      reason: 'PUBLISHER_UNREACHABLE',
      message: expect.stringMatching(/dead-\d.test.*EAI_AGAIN/),
    });
  }
});

test('the system resolver decides, even when plain DNS queries get no answer', async () => {
  const { lookup } = machine({ dnsAnswers: [] });
  expect(await Promise.all(['a.test', 'b.test'].map(lookup))).toEqual([FOUND, FOUND]);
});

test('only so many names wait behind a dead domain', async () => {
  const { lookup } = machine({ dnsAnswers: [] });
  const lookups = Array.from({ length: 18 }, (_, n) => lookup(`dead-${n}.test`));
  await expect(lookups[17]).rejects.toThrow(/dead-17.test.*ETIMEOUT/);
});
