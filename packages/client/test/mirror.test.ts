import 'fake-indexeddb/auto';
import { HOUR, SECOND } from '@freshet/base/clock';
import { scaled } from '@freshet/testkit';
import { IDBFactory } from 'fake-indexeddb';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createItemViews } from '../src/index.ts';
import { listenTo, startWithFeed } from './setting.ts';

const SELECTIONS = [{}, { read: false }, { read: true, oldestFirst: true }, { saved: true }, { query: 'heron' }];

const step = fc.record({
  action: fc.constantFrom(
    'publish',
    'publish',
    'publish',
    'markHere',
    'markElsewhere',
    'markAll',
    'filter',
    'page',
    'cut',
  ),
  pick: fc.nat(999),
  flag: fc.boolean(),
});

test("after random changes, every view is the start of the server's own listing", async () => {
  vi.stubGlobal('indexedDB', new IDBFactory());
  const { server, client, clock, network, publish, id } = await startWithFeed([{ title: 'first' }]);
  const views = createItemViews(client, { clock, pageSize: 2 });
  onTestFinished(views.forget);
  const shown = SELECTIONS.map((selection) => listenTo(views.view(selection)));
  const start = Date.now();
  const summary = (items) => items.map(({ title, read, saved }) => `${title} ${read} ${saved}`);

  async function act({ action, pick, flag }) {
    const items = await server.items();
    const itemIds = items.length > 0 ? [items[pick % items.length].id] : [];
    const { store } = shown[pick % shown.length];
    const guid = `${pick % 15}`;
    // Every fifth entry is past the display age.
    const date = start - (pick % 15) * HOUR - (pick % 5 === 0 ? 25 * HOUR : 0);
    if (action === 'publish') await publish({ guid, title: `${flag ? 'heron' : 'reeds'} ${guid}`, date });
    if (action === 'markHere' && items.length > 0) await views.updateItems(itemIds, { read: flag });
    if (action === 'markElsewhere' && items.length > 0) await server.feeds.updateItems({ itemIds, saved: flag });
    if (action === 'markAll') await store.markAllRead();
    if (action === 'filter')
      await server.collector.updateFeedLink({ feedLinkId: id, overrides: { filter: flag ? '-reeds' : '' } });
    if (action === 'page') await store.loadMore();
    if (action === 'cut') network.cut();
  }

  async function differences() {
    clock.advance(SECOND);
    const lists = await Promise.all(SELECTIONS.map((selection) => server.items({ ...selection, maxAge: undefined })));
    return shown.flatMap(({ snapshot: { items, hasMore } }, i) => {
      const [held, wanted] = [summary(items), summary(hasMore ? lists[i].slice(0, items.length) : lists[i])];
      return held.join() === wanted.join() ? [] : [{ selection: SELECTIONS[i], held, wanted }];
    });
  }

  for (const steps of fc.sample(fc.array(step, { minLength: 4, maxLength: 4 }), { seed: 1, numRuns: scaled(12) })) {
    for (const one of steps) await act(one);
    await expect.poll(differences, { message: JSON.stringify(steps) }).toEqual([]);
  }
});
