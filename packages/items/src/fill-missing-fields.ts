import { type Database, type ItemRow, isOneOf, items } from '@freshet/db';
import { lockFeedLinks } from '@freshet/links';
import type { Settings } from '@freshet/settings';
import { and, eq, isNull, or, type SQL, sql } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import { appendChanges } from './change-log/append.ts';
import { searchVector } from './search/index.ts';
import { queueWarming } from './tasks.ts';

// What is learnt about items after they were saved. It never overwrites a value that the feed gave.

type ItemRef = Pick<ItemRow, 'id' | 'feedLinkId'>;

interface Fill {
  /** Checked again under the lock. */
  isMissing: SQL | undefined;
  set: PgUpdateSetSource<typeof items>;
  warmsImage?: boolean;
}

function fillWhereMissing(db: Database, refs: ItemRef[], { isMissing, set, warmsImage = false }: Fill): Promise<void> {
  const ids = refs.map((item) => item.id);
  const linkIds = refs.map((item) => item.feedLinkId);
  return db.transaction(async (tx) => {
    await lockFeedLinks(tx, linkIds);
    const changed = await tx
      .update(items)
      .set(set)
      .where(and(isOneOf(items.id, ids), isMissing))
      .returning({ id: items.id, time: items.time, ogImageUrl: items.ogImageUrl });
    if (warmsImage) await queueWarming(tx, changed);
    await appendChanges(
      tx,
      [],
      changed.map((item) => item.id),
      { keepsWords: !set.search },
    );
  });
}

/** Gives items the image or description that they lack. */
export async function fillItems(
  { db, settings }: { db: Database; settings: Pick<Settings, 'enrich'> },
  refs: ItemRef[],
  { imageUrl = '', description = '' },
): Promise<void> {
  if (refs.length === 0 || (!imageUrl && !description)) return;
  const isMissing = or(
    imageUrl ? eq(items.ogImageUrl, '') : undefined,
    description ? eq(items.description, '') : undefined,
  );
  const terms = sql`${items.search} || ${searchVector({ description })}::tsvector`;
  const set = {
    ogImageUrl: sql`coalesce(nullif(${items.ogImageUrl}, ''), ${imageUrl})`,
    description: sql`coalesce(nullif(${items.description}, ''), ${description})`,
    search: description ? sql`case when ${items.description} = '' then ${terms} else ${items.search} end` : undefined,
  };
  await fillWhereMissing(db, refs, { isMissing, set, warmsImage: imageUrl !== '' && settings.enrich !== 'off' });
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
  await fillWhereMissing(db, refs, { isMissing, set: { thumbnailWidth: width, thumbnailHeight: height, thumbhash } });
}
