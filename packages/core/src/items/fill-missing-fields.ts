import type { Settings } from '@freshet/base/settings';
import { arrayOf, type Database, type ItemRow, isOneOf, items } from '@freshet/db';
import { and, type Column, isNull, sql } from 'drizzle-orm';
import { lockFeedLinks } from '../links/index.ts';
import { searchVector } from '../search/index.ts';
import { appendChanges } from './change-log/append.ts';
import { queueWarming } from './tasks.ts';

// What is learnt about items after they were saved. It never overwrites a value that the feed gave.

type ItemRef = Pick<ItemRow, 'id' | 'feedLinkId'>;

type FillContext = { db: Database; settings: Pick<Settings, 'enrich'> };

/** What was found for an item. Either text may be empty. */
type Fill = ItemRef & { imageUrl: string; description: string };

const linkIdsOf = (refs: ItemRef[]) => refs.map((item) => item.feedLinkId);
const idsOf = (rows: { id: number }[]) => rows.map((row) => row.id);

function saveFills({ db, settings }: FillContext, fills: Fill[]): Promise<void> {
  const texts = (textOf: (fill: Fill) => string) => arrayOf(fills.map(textOf), 'text');
  const found = sql`unnest(
    ${arrayOf(idsOf(fills), 'bigint')}, ${texts((fill) => fill.imageUrl)}, ${texts((fill) => fill.description)},
    ${texts(({ description }) => searchVector({ description }))}
  ) as found(item_id, image, summary, terms)`;
  const gainsImage = sql`${items.ogImageUrl} = '' and found.image <> ''`;
  const gainsDescription = sql`${items.description} = '' and found.summary <> ''`;
  const withTerms = (vector: Column) =>
    sql`case when ${gainsDescription} then ${vector} || found.terms::tsvector else ${vector} end`;
  const withImage = new Set(idsOf(fills.filter((fill) => fill.imageUrl && settings.enrich !== 'off')));

  return db.transaction(async (tx) => {
    await lockFeedLinks(tx, linkIdsOf(fills));
    const changed = await tx
      .update(items)
      .set({
        ogImageUrl: sql`case when ${gainsImage} then found.image else ${items.ogImageUrl} end`,
        description: sql`case when ${gainsDescription} then found.summary else ${items.description} end`,
        search: withTerms(items.search),
        feedSearch: withTerms(items.feedSearch),
      })
      .from(found)
      .where(sql`${items.id} = found.item_id and (${gainsImage} or ${gainsDescription})`)
      .returning({ id: items.id, time: items.time, ogImageUrl: items.ogImageUrl });
    const toWarm = changed.filter((item) => withImage.has(item.id));
    await queueWarming(tx, toWarm);
    await appendChanges(tx, [], idsOf(changed), { keepsWords: fills.every((fill) => !fill.description) });
  });
}

/** Gives items the image or description that they lack. */
export async function fillItems(
  context: FillContext,
  refs: ItemRef[],
  { imageUrl = '', description = '' },
): Promise<void> {
  if (refs.length === 0 || (!imageUrl && !description)) return;
  await saveFills(
    context,
    refs.map((ref) => ({ ...ref, imageUrl, description })),
  );
}

/** Gives a function that fills one item. Those that come during a transaction share the next, which costs far less. */
export function fillInBatches(context: FillContext): (fill: Fill) => Promise<void> {
  const waiting: Fill[] = [];
  let saved = Promise.resolve();
  return async (fill) => {
    if (!fill.imageUrl && !fill.description) return;
    const saveWaiting = () => saveFills(context, waiting.splice(0));
    if (waiting.push(fill) === 1) saved = saved.then(saveWaiting, saveWaiting);
    return saved;
  };
}

/** Puts a thumbnail's size and ThumbHash on the items that show its source, where they outlive the cached bytes. */
export async function recordThumbnail(
  db: Database,
  source: string,
  { width, height, thumbhash }: { width: number; height: number; thumbhash: Buffer },
): Promise<void> {
  const isMissing = and(
    sql`md5(${items.ogImageUrl}) = md5(${source})`,
    isNull(items.thumbhash),
    sql`${items.ogImageUrl} <> ''`,
  );
  const refs = await db.select({ id: items.id, feedLinkId: items.feedLinkId }).from(items).where(isMissing);
  if (refs.length === 0) return;
  await db.transaction(async (tx) => {
    await lockFeedLinks(tx, linkIdsOf(refs));
    const changed = await tx
      .update(items)
      .set({ thumbnailWidth: width, thumbnailHeight: height, thumbhash })
      .where(and(isOneOf(items.id, idsOf(refs)), isMissing))
      .returning({ id: items.id });
    await appendChanges(tx, [], idsOf(changed), { keepsWords: true });
  });
}
