import type { Settings } from '@freshet/base/settings';
import { arrayOf, type Database, isOneOf, itemFindings, items, itemThumbnails, type Transaction } from '@freshet/db';
import { sql } from 'drizzle-orm';
import { searchVector } from '../search/index.ts';
import { appendChanges } from './change-log/append.ts';
import { shownImageUrl } from './find-items.ts';
import { queueArticles, queueWarming } from './tasks.ts';

// What is learnt about items after they were saved. It never hides a value that the feed gave, and locks no link.

/** What was found for an item. Any text may be empty. */
export interface Finding {
  id: number;
  imageUrl: string;
  description: string;
  title?: string;
}

/**
 * Runs `write` on those of the items that are still stored, while they can be neither edited nor deleted. An item that
 * is in use is waited for alone, so that this never deadlocks with a poll or with pruning.
 */
async function whileHeld(db: Database, ids: number[], write: (tx: Transaction, ids: number[]) => Promise<void>) {
  const hold = (wanted: number[]) =>
    db.transaction(async (tx) => {
      const rows = await tx
        .select({ id: items.id })
        .from(items)
        .where(isOneOf(items.id, wanted))
        .for('share', wanted.length > 1 ? { skipLocked: true } : {});
      const held = rows.map((row) => row.id);
      if (held.length > 0) await write(tx, held);
      return new Set(held);
    });
  if (ids.length === 0) return;
  const done = await hold(ids);
  for (const id of ids) if (!done.has(id)) await hold([id]);
}

/** Gives items the image, description or title that they lack. */
export async function saveFindings(
  { db, settings }: { db: Database; settings: Pick<Settings, 'enrich'> },
  given: Finding[],
): Promise<void> {
  const findings = given.filter((finding) => finding.imageUrl || finding.description || finding.title);
  const ids = findings.map((finding) => finding.id);
  const texts = (textOf: (finding: Finding) => string) => arrayOf(findings.map(textOf), 'text');
  const incoming = sql`unnest(
    ${arrayOf(ids, 'bigint')}, ${texts((it) => it.imageUrl)}, ${texts((it) => it.description)},
    ${texts((it) => it.title ?? '')},
    ${texts(({ title = '', description }) => (title || description) && searchVector({ title, description }))}
  ) as incoming(found_id, image, summary, headline, terms)`;

  await whileHeld(db, ids, async (tx, held) => {
    const rows = await tx.execute<{ id: string; time: string; image_url: string; is_described: boolean }>(sql`
      with saved as (
        insert into ${itemFindings} as known (item_id, image_url, description, title, description_terms, search)
        select distinct on (id) id, case when og_image_url = '' then image else '' end, summary, headline,
          nullif(terms, '')::tsvector, search || nullif(terms, '')::tsvector
        from ${incoming} join ${items} on id = found_id
        where ${isOneOf(items.id, held)} and (og_image_url = '' and image <> '' or description = '' and summary || headline <> '')
        order by id, summary desc, image desc
        on conflict (item_id) do update set
          image_url = coalesce(nullif(known.image_url, ''), excluded.image_url),
          description = coalesce(nullif(known.description, ''), excluded.description),
          title = coalesce(nullif(known.title, ''), excluded.title),
          description_terms = coalesce(known.description_terms, excluded.description_terms),
          search = coalesce(known.search, excluded.search)
        where known.image_url = '' and excluded.image_url <> '' or known.description = '' and excluded.description <> ''
          or known.title = '' and excluded.title <> ''
        returning item_id, image_url, (description <> '' or title <> '') as is_described
      )
      select id, to_json(time) as time, image_url, is_described from saved join ${items} on id = item_id`);
    const changed = rows.map((row) => ({ id: Number(row.id), time: new Date(row.time), ogImageUrl: row.image_url }));
    const described = rows.filter((row) => row.is_described).map((row) => Number(row.id));
    if (settings.enrich !== 'off') await queueWarming(tx, changed);
    // An article's vector holds the description too.
    if (described.length > 0) await queueArticles(tx, isOneOf(items.id, described));
    const changedIds = changed.map((item) => item.id);
    await appendChanges(tx, [], changedIds, { keepsWords: described.length === 0 });
  });
}

/** Gives a thumbnail's size and ThumbHash to the items that show its source. */
export async function recordThumbnail(
  db: Database,
  source: string,
  { width, height, thumbhash }: { width: number; height: number; thumbhash: Buffer },
): Promise<void> {
  const lacking = await db.execute<{ id: string }>(sql`
    select id from (
      select id from ${items} where md5(og_image_url) = md5(${source}) and og_image_url <> ''
      union all select item_id from ${itemFindings} join ${items} on id = item_id
      where md5(image_url) = md5(${source}) and image_url <> '' and og_image_url = ''
    ) showing where not exists (select from ${itemThumbnails} where item_id = id offset 0)`);
  const ids = lacking.map((row) => Number(row.id));
  await whileHeld(db, ids, async (tx, held) => {
    const saved = await tx.execute<{ item_id: string }>(sql`
      insert into ${itemThumbnails} (item_id, width, height, thumbhash)
      select id, ${width}, ${height}, ${thumbhash} from ${items} left join ${itemFindings} on item_id = id
      where ${isOneOf(items.id, held)} and ${shownImageUrl} = ${source} order by id
      on conflict do nothing returning item_id`);
    const savedIds = saved.map((row) => Number(row.item_id));
    await appendChanges(tx, [], savedIds, { keepsWords: true });
  });
}
