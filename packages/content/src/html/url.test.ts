import { expect, test } from 'vitest';
import { httpUrl, isRealImage } from './index.ts';

const BASE = 'https://blog.example/posts/1';

test.each([
  [' ../a b.png ', 'https://blog.example/a%20b.png'],
  ['//cdn.example/a', 'https://cdn.example/a'],
  ['HTTP://CDN.example/a%2Fb%2c?sig=x%3D+y', 'http://cdn.example/a%2Fb%2c?sig=x%3D+y'],
])('%j resolves to %s', (value, url) => {
  expect(httpUrl(value, BASE)).toBe(url);
});

test.each(['', ' ', 'javascript:a()', 'data:,', 'file:///a', 'http://', `/${'a'.repeat(4090)}`])(
  'what is not a usable http URL gives nothing (%#)',
  (value) => {
    expect(httpUrl(value, BASE)).toBe('');
  },
);

test('a relative URL needs a base, and an absolute one does not', () => {
  expect(httpUrl('/a')).toBe('');
  expect(httpUrl(BASE, 'not a URL')).toBe(BASE);
});

test.each([
  ['https://cdn.example/images/emoji/72/a.png', false],
  ['https://cdn.example/72x72/1f30a.png', false],
  ['https://pixel.cdn.example/a?b', false],
  ['https://cdn.example/b.gif?page=1', false],
  ['https://cdn.example/_/stat?event=view', false],
  ['https://cdn.example/pixel-phone-review.jpg', true],
  ['https://cdn.example/new-emoji-2024.png', true],
  ['https://cdn.example/track/cover.jpg', true],
  ['https://pixel.example/art.png', true],
])('whether %s is a real image is %s', (url, expected) => {
  expect(isRealImage(url)).toBe(expected);
});
