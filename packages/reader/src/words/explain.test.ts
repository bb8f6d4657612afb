import { Code, ConnectError, ErrorDetailSchema, ErrorReason } from '@freshet/client';
import { expect, test } from 'vitest';
import { explain } from './explain.ts';

const failure = (message, code, value) =>
  new ConnectError(message, code, undefined, [{ desc: ErrorDetailSchema, value }]);

test('a message for programmers is never shown, whatever the reason', () => {
  for (const reason of [...Object.values(ErrorReason).filter(Number.isInteger), 9999]) {
    const words = explain(failure('item_cutoff is longer than retention', Code.InvalidArgument, { reason }));
    expect(words).toMatch(/^[A-Z][^_]+\.$/);
  }
});

test("an account's limit and a publisher's 429 are told apart, though their code and text are the same", () => {
  const explained = (value) => explain(failure('too many', Code.ResourceExhausted, value));
  expect(explained({ reason: ErrorReason.ACCOUNT_LIMIT })).toBe('That is more than this account may have.');
  expect(explained({ reason: ErrorReason.PUBLISHER_RATE_LIMITED, publisherStatus: 429 })).toBe(
    'The site asks us to wait before trying again (429).',
  );
});

test('a limit that passes by itself is told apart from one on what the account holds', () => {
  const detail = { reason: ErrorReason.ACCOUNT_LIMIT, retryAfter: { seconds: 1n } };
  expect(explain(failure('too many', Code.ResourceExhausted, detail))).toMatch(/try again shortly/);
});
