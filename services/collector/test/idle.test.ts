import { setTimeout } from 'node:timers/promises';
import { hubLeases } from '@freshet/db';
import { startReceiver } from '@freshet/testkit';
import { expect, test, vi } from 'vitest';
import { entry, startSubscribed } from './websub-scene.ts';

test('with nothing due the collector makes one statement every 2 s, and still notices what another copy stores', async () => {
  const { freshet, publish } = await startSubscribed({ FRESHET_ENRICH: 'images', FRESHET_STORIES: 'on' });
  const receiver = await startReceiver();
  await freshet.webhooks.createWebhook({ url: receiver.url, fromStart: true });
  await expect.poll(receiver.titles).toEqual(['first']);
  await expect
    .poll(() => freshet.db.execute('select from tasks union all select from webhooks where due_at is not null'))
    .toEqual([]);

  const { clock, db } = freshet;
  const statements = vi.spyOn(db.$client, 'unsafe');
  const transactions = vi.spyOn(db.$client, 'begin');
  async function countOver(seconds) {
    const [start, before] = [clock.now(), statements.mock.calls.length + transactions.mock.calls.length];
    while (clock.now() - start < seconds * 1000) {
      clock.advance(250);
      await setTimeout(5);
    }
    return statements.mock.calls.length + transactions.mock.calls.length - before;
  }
  await countOver(15);
  expect(await countOver(30)).toBeLessThanOrEqual(18);

  publish([entry('second'), entry('first')]);
  await db.update(hubLeases).set({ wantsPoll: true });
  await expect.poll(receiver.titles).toEqual(['first', 'second']);
});
