import { expect, test } from 'vitest';
import { addressPolicy } from './address-policy.ts';

test.each([
  '0.0.0.0',
  '10.1.2.3',
  '100.64.0.1',
  '127.0.0.1',
  '169.254.0.1',
  '172.16.0.1',
  '172.31.255.255',
  '192.0.2.1',
  '192.168.1.1',
  '198.18.0.1',
  '224.0.0.1',
  '240.0.0.1',
  '255.255.255.255',
  '::',
  '::1',
  '::a00:1',
  '::ffff:10.0.0.1',
  '64:ff9b::10.0.0.1',
  '2001::1',
  '2001:db8::1',
  '2002:a00:1::1',
  'fd00::1',
  'fe80::1',
  'ff02::1',
])('%s is not public', (address) => {
  expect(addressPolicy([])(address)).toBe(false);
});

test.each([
  '9.255.255.255',
  '11.0.0.0',
  '100.128.0.0',
  '172.32.0.0',
  '::ffff:11.0.0.1',
  '64:ff9b::11.0.0.1',
  '2a00::1',
])('%s is public', (address) => {
  expect(addressPolicy([])(address)).toBe(true);
});

test('an allowed network opens its own range and no more', () => {
  const isAllowed = addressPolicy(['10.1.0.0/16', '127.0.0.2', 'fd00::/64']);
  expect(['10.1.255.255', '::ffff:10.1.0.1', '127.0.0.2', 'fd00::5'].map(isAllowed)).toEqual([true, true, true, true]);
  expect(['10.2.0.0', '127.0.0.1', 'fd00:0:0:1::5'].map(isAllowed)).toEqual([false, false, false]);
});
