import { rss } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { parseDocument } from './document.ts';

const now = Date.UTC(2026, 3, 10);
const post = (day) => ({ title: `Post ${day}`, link: `http://127.0.0.1/${day}`, date: Date.UTC(2026, 3, day) });

const parse = (entries, { knownFingerprints = [], entryKeys } = {}, maxCount = 3) =>
  parseDocument({
    bytes: Buffer.from(rss(entries).body),
    url: 'http://127.0.0.1/feed',
    contentType: undefined,
    window: { cutoff: 0, maxCount },
    now,
    knownFingerprints,
    entryKeys,
  });

test('the entry keys of the last document change nothing in what the next one gives', () => {
  const last = parse([{ title: 'Undated' }, post(3), post(2), post(1), post(1)]);
  const entries = [post(4), { title: 'Undated' }, { ...post(3), title: 'Edited' }, post(2), post(1), post(1)];

  const document = parse(entries, last, 5);

  expect(document.changedEntries.map(({ title }) => title)).toEqual(['Post 1', 'Edited', 'Post 4']);
  expect(document).toEqual(parse(entries, { knownFingerprints: last.knownFingerprints }, 5));
});

test('an entry whose bytes were seen is not read again', () => {
  const keys = Buffer.from(parse([post(1)]).entryKeys, 'base64');
  // The second key is the fingerprint, which reading the entry would put right.
  keys.writeDoubleLE(7, 8);

  expect(parse([post(2), post(1)], { entryKeys: keys.toString('base64') }).listed[1].fingerprint).toBe(7);
});
