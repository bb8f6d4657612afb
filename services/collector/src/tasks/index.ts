import type { CollectorOptions } from '../options.ts';
import type { WakeableJob } from '../queue/job.ts';
import { startLookUps } from './look-up.ts';
import { startStories } from './story.ts';
import { startWarming } from './warm.ts';

/** Starts the kinds of task that the settings ask for. */
export function startTasks(context: CollectorOptions): WakeableJob {
  const { enrich, stories } = context.settings;
  const warming = enrich === 'off' ? undefined : startWarming(context);
  const lookUps = enrich === 'on' ? startLookUps(context, () => warming?.wake()) : undefined;
  const grouping = stories === 'on' ? startStories(context) : undefined;
  const kinds = [warming, lookUps, grouping].filter((kind) => kind !== undefined);
  return {
    wake() {
      for (const kind of kinds) kind.wake();
    },
    async stop() {
      await Promise.all(kinds.map((kind) => kind.stop()));
    },
  };
}
