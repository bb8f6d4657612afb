import type { CollectorOptions } from '../options.ts';
import { together, type WakeableJob } from '../queue/job.ts';
import { startFullText } from './full-text.ts';
import { startIcons } from './icon.ts';
import { startLookUps } from './look-up.ts';
import { startStories } from './story.ts';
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
