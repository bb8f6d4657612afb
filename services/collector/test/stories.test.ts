import { DAY } from '@freshet/base/clock';
import { giveStories } from '@freshet/core/stories';
import { rss, startFreshet, startPublisher } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';

const ON = { FRESHET_STORIES: 'on' };
const FERRY = ['Norvik ferry runs aground in thick fog', 'Passengers rescued as ferry runs aground off Norvik'];

const publish = (freshet, site, title) =>
  freshet.add(site.serve(`/${site.requests.length}`, rss([{ title, description: 'Text' }])));

const storedItems = (freshet) =>
  freshet.db.execute(sql`select id::int, story_id from items left join item_stories on item_id = id order by id`);

/** The items' stories once all have one, numbered in the order in which they began. */
async function storiesIn(freshet) {
  await expect
    .poll(() => freshet.db.execute(sql`select id from items except select item_id from item_stories`))
    .toEqual([]);
  const ids = (await storedItems(freshet)).map((item) => item.story_id);
  return ids.map((id) => ids.indexOf(id));
}

test('reports of one event share a story, across a restart, and every other item has its own', async () => {
  const [first, site] = await Promise.all([startFreshet(ON), startPublisher()]);
  for (const title of [FERRY[0], 'Council approves the harbour budget', '']) await publish(first, site, title);
  expect(await storiesIn(first)).toEqual([0, 1, 2]);
  await first.stop();

  const freshet = await startFreshet(first.env);
  await publish(freshet, site, FERRY[1]);

  expect(await storiesIn(freshet)).toEqual([0, 1, 2, 0]);
});

test('a story id is logged as an update, and outlasts an edit and a repeated task', async () => {
  const [freshet, site] = await Promise.all([startFreshet(ON), startPublisher()]);
  await publish(freshet, site, FERRY[0]);
  const entry = { guid: '1', link: `${site.origin}/post`, title: 'Council approves the harbour budget' };
  const { id } = await freshet.add(site.serve('/feed', rss([entry])));
  expect(await storiesIn(freshet)).toEqual([0, 1]);
  expect(await freshet.db.execute(sql`select from item_changes where not is_new`)).toHaveLength(2);

  site.serve('/feed', rss([{ ...entry, title: FERRY[1] }]));
  expect((await freshet.collect(id)).itemsUpdated).toBe(1);
  await giveStories(
    freshet.db,
    (await storedItems(freshet)).map((item) => item.id),
    freshet.clock.now(),
  );

  expect(await storiesIn(freshet)).toEqual([0, 1]);
});

test('with stories off none is queued, and copies that then work at once agree on one', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  for (const title of [...FERRY, ...FERRY]) await publish(freshet, site, title);
  expect(await freshet.db.execute(sql`select from tasks`)).toEqual([]);

  await Promise.all((await storedItems(freshet)).map(({ id }) => giveStories(freshet.db, [id], freshet.clock.now())));

  expect(await storiesIn(freshet)).toEqual([0, 0, 0, 0]);
});

test('a shared item does not join the story of a private link', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const { id } = await publish(freshet, site, FERRY[0]);
  await publish(freshet, site, FERRY[1]);
  await freshet.db.execute(
    sql`update feed_links set owner_account_id = (select min(id) from accounts) where id = ${id}`,
  );

  for (const item of await storedItems(freshet)) await giveStories(freshet.db, [item.id], freshet.clock.now());

  expect(await storiesIn(freshet)).toEqual([0, 1]);
});

test('an item whose story cannot be stored holds up no other in its batch', async () => {
  const [freshet, site] = await Promise.all([startFreshet(ON), startPublisher()]);
  await freshet.db.execute(sql`alter table stories add constraint no_story check (profile::text not like '%Bad%')`);
  await freshet.add(site.serve('/feed', rss([{ title: 'Bad harvest in Kent' }, { title: 'Good' }])));

  await expect
    .poll(() => freshet.db.execute(sql`select last_error from tasks`))
    .toMatchObject([{ last_error: expect.any(String) }]);

  expect(await freshet.db.execute(sql`select title from items join item_stories on item_id = id`)).toEqual([
    { title: 'Good' },
  ]);
  expect(freshet.logs.splice(0).filter((line) => line.level === 'error')).toHaveLength(1);
});

test('the index forgets a story after a week, and its items keep the id', async () => {
  const [freshet, site] = await Promise.all([startFreshet({ ...ON, FRESHET_RETENTION: 'off' }), startPublisher()]);
  for (const title of FERRY) await publish(freshet, site, title);
  expect(await storiesIn(freshet)).toEqual([0, 0]);

  await expect
    .poll(() => {
      freshet.clock.advance(8 * DAY);
      return freshet.db.execute(sql`select from stories union all select from story_terms`);
    })
    .toEqual([]);

  expect(await storiesIn(freshet)).toEqual([0, 0]);
});
