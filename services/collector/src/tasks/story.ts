import { forgetOldStories, giveStories } from '@freshet/core/stories';
import type { CollectorOptions } from '../options.ts';
import { every, together, type WakeableJob } from '../queue/job.ts';
import { startBatchTasks } from '../queue/task-workers.ts';

const BATCH_SIZE = 500;

/** Gives new items their stories, and keeps the index of stories to recent ones. */
export function startStories(context: CollectorOptions): WakeableJob {
  const { db, clock, settings } = context;
  const giving = startBatchTasks(context, {
    kind: 'story',
    batchSize: BATCH_SIZE,
    work: (itemIds) => giveStories(db, itemIds, clock.now()),
  });
  const forgetting = every(context, 'story', settings.pruneInterval, async (signal) => {
    while (!signal.aborted && (await forgetOldStories(db, clock.now())));
  });
  return together(giving, forgetting);
}
