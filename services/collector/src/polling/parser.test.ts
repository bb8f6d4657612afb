import { SECOND } from '@freshet/base/clock';
import { TestClock } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { parse, parseFeed } from './parser.ts';

test('a parse that runs long is ended, and the next document is read', async () => {
  const clock = new TestClock();
  const opml = (count) =>
    parse(clock, 'opml', { bytes: Buffer.from(`<opml>${'<outline xmlUrl="a"/>'.repeat(count)}</opml>`) });

  const overdue = opml(20_000);
  await new Promise(setImmediate);
  clock.advance(20 * SECOND);
  const next = opml(1);

  await expect(overdue).rejects.toThrow('took more than 20s');
  expect(await next).toMatchObject({ value: { outlines: [{ url: 'a' }] } });
});

test('feeds that are read together each get their own answer, and one that throws fails alone', async () => {
  const clock = new TestClock();
  const read = (text, url = 'http://127.0.0.1/') =>
    parseFeed(clock, {
      bytes: Buffer.from(text),
      url,
      window: { cutoff: 0, maxCount: 50 },
      now: 0,
      knownFingerprints: [],
    });
  const feed = (title) => `<rss><channel><title>${title}</title></channel></rss>`;

  const results = await Promise.allSettled([
    read(feed('A')),
    read(feed('B'), 'no URL'),
    read('Hello'),
    read(feed('C')),
  ]);

  expect(results).toMatchObject([
    { value: { value: { title: 'A' } } },
    { status: 'rejected' },
    { value: { reason: 'NO_FEED' } },
    { value: { value: { title: 'C' } } },
  ]);
});
