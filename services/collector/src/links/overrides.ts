import { create } from '@bufbuild/protobuf';
import { durationFromMs } from '@bufbuild/protobuf/wkt';
import { DAY, formatDuration, SECOND } from '@freshet/clock';
import type { FeedLinkRow } from '@freshet/db';
import { limitsOf } from '@freshet/links';
import { type FeedLinkOverrides, FeedLinkOverridesSchema } from '@freshet/proto';
import { checkText, durationOf, invalid, quote } from '@freshet/requests';
import type { Settings } from '@freshet/settings';

export const NO_OVERRIDES = {
  title: null,
  paused: null,
  archive: null,
  pollInterval: null,
  itemCutoff: null,
  itemMaxCount: null,
  displayMaxAge: null,
  retention: null,
} satisfies Partial<FeedLinkRow>;

export type Overrides = Pick<FeedLinkRow, keyof typeof NO_OVERRIDES>;

/** The columns that a request sets or clears. */
export function readOverrides(given: FeedLinkOverrides | undefined, clear: string[] = []): Partial<Overrides> {
  const set = {
    title: given?.title?.trim(),
    paused: given?.paused,
    archive: given?.archive,
    pollInterval: durationOf('poll_interval', given?.pollInterval),
    itemCutoff: durationOf('item_cutoff', given?.itemCutoff),
    itemMaxCount: given?.itemMaxCount,
    displayMaxAge: durationOf('display_max_age', given?.displayMaxAge),
    retention: durationOf('retention', given?.retention),
  };
  checkText('title', set.title ?? '', 1000);
  if (set.pollInterval !== undefined && (set.pollInterval < SECOND || set.pollInterval > 30 * DAY)) {
    throw invalid('poll_interval must be from 1 second to 30 days; to stop polling, set paused');
  }
  if ((set.itemMaxCount ?? 0) < 0) throw invalid('item_max_count must not be negative');

  const cleared = clear.map((name) => {
    const field = FeedLinkOverridesSchema.fields.find((it) => it.name === name || it.jsonName === name);
    if (!field) throw invalid(`clear_overrides names ${quote(name)}, which is not an override`);
    return [field.localName, null];
  });
  // An empty title would only hide the feed's own.
  const assigned = Object.entries(set).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, value === '' ? null : value]],
  );
  return Object.fromEntries([...cleared, ...assigned]);
}

/** Entries past the retention would be collected only to be pruned. */
export function checkLimits(overrides: Overrides, settings: Settings): void {
  const { itemCutoff, retention } = limitsOf(overrides, settings);
  if (itemCutoff <= retention) return;
  const cutoff = itemCutoff === Infinity ? 'no limit' : formatDuration(itemCutoff);
  throw invalid(`item_cutoff (${cutoff}) is longer than retention (${formatDuration(retention)}); change either`);
}

export function overridesToWire(link: Overrides): FeedLinkOverrides {
  const duration = (ms: number | null) => (ms === null ? undefined : durationFromMs(ms));
  return create(FeedLinkOverridesSchema, {
    title: link.title ?? undefined,
    paused: link.paused ?? undefined,
    archive: link.archive ?? undefined,
    pollInterval: duration(link.pollInterval),
    itemCutoff: duration(link.itemCutoff),
    itemMaxCount: link.itemMaxCount ?? undefined,
    displayMaxAge: duration(link.displayMaxAge),
    retention: duration(link.retention),
  });
}
