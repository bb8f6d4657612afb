import { type Database, type ItemRow, isOneOf, items } from '@freshet/db';
import type { Settings } from '@freshet/settings';
import { and, eq, isNull, or, type SQL, sql } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import { appendChanges, lockFeedLinks } from './change-log.ts';
import { searchVector } from './search/index.ts';
import { queueTasks } from './tasks.ts';

// What is learnt about items after they were saved. Each finding fills a gap, and replaces nothing.

type Target = Pick<ItemRow, 'id' | 'feedLinkId'>;

function updateItems(
  db: Database,
  targets: Target[],
  gap: SQL | undefined,
  set: PgUpdateSetSource<typeof items>,
  warm = false,
) {
  return db.transaction(async (tx) => {
    await lockFeedLinks(
      tx,
      targets.map((item) => item.feedLinkId),
    );
    const changed = await tx
      .update(items)
      .set(set)
      .where(
        and(
          isOneOf(
            items.id,
            targets.map((item) => item.id),
          ),
          gap,
        ),
      )
      .returning({ id: items.id, time: items.time, url: items.url, ogImageUrl: items.ogImageUrl });
    if (warm) await queueTasks(tx, 'warm', changed);
    await appendChanges(
      tx,
      [],
      changed.map((item) => item.id),
    );
  });
}

/** Gives items the image or description that they lack. */
export async function fillItems(
  { db, settings }: { db: Database; settings: Pick<Settings, 'enrich'> },
  targets: Target[],
  { imageUrl = '', description = '' },
): Promise<void> {
  if (targets.length === 0 || (!imageUrl && !description)) return;
  const gap = or(imageUrl ? eq(items.ogImageUrl, '') : undefined, description ? eq(items.description, '') : undefined);
  const terms = sql`${items.search} || ${searchVector({ description })}::tsvector`;
  const set = {
    ogImageUrl: sql`coalesce(nullif(${items.ogImageUrl}, ''), ${imageUrl})`,
    description: sql`coalesce(nullif(${items.description}, ''), ${description})`,
    search: description ? sql`case when ${items.description} = '' then ${terms} else ${items.search} end` : undefined,
  };
  await updateItems(db, targets, gap, set, imageUrl !== '' && settings.enrich !== 'off');
}

/** Puts a thumbnail's size and ThumbHash on the items that show its source, where they outlive the cached bytes. */
export async function recordThumbnail(
  db: Database,
  source: string,
  { width, height, thumbhash }: { width: number; height: number; thumbhash: Buffer },
): Promise<void> {
  const gap = and(
    sql`md5(${items.ogImageUrl}) = md5(${source})`,
    isNull(items.thumbhash),
    sql`${items.ogImageUrl} <> ''`,
  );
  const targets = await db.select({ id: items.id, feedLinkId: items.feedLinkId }).from(items).where(gap);
  if (targets.length > 0)
    await updateItems(db, targets, gap, { thumbnailWidth: width, thumbnailHeight: height, thumbhash });
}
