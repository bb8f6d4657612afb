import { createSocket } from 'node:dgram';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { guardedLookup } from './lookup.ts';

test('names whose DNS server is silent fail by themselves, and hold up no other name', async () => {
  const silent = createSocket('udp4').bind(0, '127.0.0.1');
  await once(silent, 'listening');
  onTestFinished(() => void silent.close());
  const resolver = new Resolver({ timeout: 500, tries: 1 });
  resolver.setServers([`127.0.0.1:${silent.address().port}`]);
  const lookup = promisify(guardedLookup((address) => address === '127.0.0.1', resolver));

  const dead = [1, 2, 3, 4, 5].map((n) => lookup(`dead-${n}.test`, { all: true }).catch((error) => error));

  expect(await Promise.race([...dead, lookup('localhost', { all: true })])).toEqual([
    { address: '127.0.0.1', family: 4 },
  ]);
  for (const error of await Promise.all(dead)) {
    expect(error).toMatchObject({
      kind: 'unreachable',
      message: expect.stringMatching(/DNS name dead-\d.test.*ETIMEOUT/),
    });
  }
});
