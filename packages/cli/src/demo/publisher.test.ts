import { expect, onTestFinished, test } from 'vitest';
import { startPublisher } from './publisher.ts';

test('the live feed gains an entry, dated now and with a page and a picture, each time it is told to', async () => {
  let now = Date.UTC(2030, 0, 1);
  const publisher = await startPublisher({ now: () => now });
  onTestFinished(publisher.close);
  const text = async (url) => (await fetch(url)).text();
  const { url } = publisher.feeds.find(({ isLive }) => isLive);

  for (let minute = 0; minute < 30; minute++) {
    now += 60_000;
    publisher.publishNext();
  }

  const entries = (await text(url)).split('<entry>').slice(1);
  expect(entries).toHaveLength(20);
  expect(entries[0]).toContain('2030-01-01T00:30:00');
  const [, picture] = /og:image" content="(.*?)"/.exec(await text(/<id>(.*?)</.exec(entries[0])[1]));
  expect((await fetch(picture)).headers.get('content-type')).toBe('image/jpeg');
  expect((await fetch(`${url}/missing`)).status).toBe(404);
});
