import { SECOND } from '@freshet/base/clock';
import { TestClock } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { parse } from './parser.ts';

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
