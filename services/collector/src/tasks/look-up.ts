import { shownColumns } from '@freshet/core/items';
import { createOgpLookup } from '@freshet/core/pages';
import { isOneOf, itemFindings, items } from '@freshet/db';
import { and, eq, or } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import type { WakeableJob } from '../queue/job.ts';
import { startFetchingTasks } from '../queue/task-workers.ts';

/** Finds the image, description or title that an item lacks on its page, after saving and out of collection's way. */
export function startLookUps(context: CollectorOptions, onImage: () => void): WakeableJob {
  const { db, settings, backgroundLane } = context;
  const lookUp = createOgpLookup(context, { lane: backgroundLane });
  const { id, url, fetchedAt, title, wordCount, ogImageUrl, description } = shownColumns;
  return startFetchingTasks(context, {
    kind: 'look_up',
    capacity: settings.lookUpConcurrency,
    load: (ids) =>
      db
        .select({ id, url, fetchedAt, title, wordCount, ogImageUrl, description })
        .from(items)
        .leftJoin(itemFindings, eq(itemFindings.itemId, id))
        .where(and(isOneOf(id, ids), or(eq(ogImageUrl, ''), eq(description, '')))),
    async work(item) {
      const { imageUrl, failure } = await lookUp(item);
      if (imageUrl) onImage();
      if (failure) throw failure;
    },
  });
}
