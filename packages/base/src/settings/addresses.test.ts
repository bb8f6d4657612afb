import { expect, test } from 'vitest';
import { dialableUrl } from './addresses.ts';

test.each([
  ['0.0.0.0', 'http://127.0.0.1:8080'],
  ['::', 'http://127.0.0.1:8080'],
  ['::1', 'http://[::1]:8080'],
  ['localhost', 'http://localhost:8080'],
])('a service bound to %s is dialled at %s', (host, url) => {
  expect(dialableUrl(host, 8080)).toBe(url);
});
