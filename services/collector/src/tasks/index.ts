import { shownColumns } from '@freshet/core/items';
import { createOgpLookup } from '@freshet/core/pages';
import { forgetOldStories, giveStories } from '@freshet/core/stories';
import { isOneOf, itemFindings, items } from '@freshet/db';
import { and, eq, or } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { every, together, type WakeableJob } from '../queue/job.ts';
import { startBatchTasks, startFetchingTasks } from '../queue/task-workers.ts';
import { startFullText } from './full-text.ts';
import { startIcons } from './icon.ts';
import { startWarming } from './warm.ts';

/** Starts the kinds of task that the settings ask for. */
export function startTasks(context: CollectorOptions): WakeableJob {
  const { enrich, stories } = context.settings;
  const warming = enrich === 'off' ? undefined : startWarming(context);
  const lookUps = enrich === 'on' ? startLookUps(context, () => warming?.wake()) : undefined;
  const grouping = stories === 'on' ? startStories(context) : undefined;
  const icons = enrich === 'on' ? startIcons(context) : undefined;
  return together(warming, lookUps, grouping, icons, startFullText(context));
}

/** Finds the image, description or title that an item lacks on its page, after saving and out of collection's way. */
function startLookUps(context: CollectorOptions, onImage: () => void): WakeableJob {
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

const STORY_BATCH_SIZE = 500;

/** Gives new items their stories, and keeps the index of stories to recent ones. */
function startStories(context: CollectorOptions): WakeableJob {
  const { db, clock, settings } = context;
  const giving = startBatchTasks(context, {
    kind: 'story',
    batchSize: STORY_BATCH_SIZE,
    work: (itemIds) => giveStories(db, itemIds, clock.now()),
  });
  const forgetting = every(context, 'story', settings.pruneInterval, async (signal) => {
    while (!signal.aborted && (await forgetOldStories(db, clock.now())));
  });
  return together(giving, forgetting);
}
