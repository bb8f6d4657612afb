import { expect, test } from 'vitest';
import { withoutAddresses } from './feed-path.ts';

test("an address with a key goes with whatever follows it, and a blog's posts stay", () => {
  const [paid, blog] = ['https://paid.example/feed/k3y9f8a7b6c5d4e3', 'https://site.example/engineering'];
  const texts = [`${paid}?utm_source=x`, `<a href="${paid}/comments">`, `${blog}/first-post`, blog];
  expect(withoutAddresses([paid, blog], texts)).toEqual(['', '<a href="">', `${blog}/first-post`, '']);
});
