import { Code, ConnectError } from '@freshet/client';
import { expect, test } from 'vitest';
import { explain, leftOutIn } from './explain.ts';

test.each([
  'item_cutoff (48h) is longer than retention (24h); change either',
  'page_token is not one that this RPC gave out',
  'FetchFeeds needs another token',
  'feed link 12 is busy',
  'API keys work only once FRESHET_ADMIN_TOKEN is set',
])('a message for programmers that has no rewording is never shown: %s', (message) => {
  expect(explain(new ConnectError(message, Code.InvalidArgument))).toBe(
    'The server could not accept that. Please check what you entered.',
  );
});

test('a plain message becomes a sentence', () => {
  const error = new ConnectError('could not get a feed from url: the body is empty', Code.FailedPrecondition);
  expect(explain(error)).toBe('The body is empty.');
});

test('entries that were left out for their age and for their number add up', () => {
  expect(leftOutIn('Of 90 entries, left out 7 older than 48h (item_cutoff) and 33 beyond the newest 50.')).toBe(40);
});
