import { create } from '@bufbuild/protobuf';
import { durationFromMs } from '@bufbuild/protobuf/wkt';
import { DAY, formatDuration, SECOND } from '@freshet/base/clock';
import { invalid, quote } from '@freshet/base/errors';
import type { Settings } from '@freshet/base/settings';
import { isKnownCharset } from '@freshet/content/charset.ts';
import type { Caller } from '@freshet/core/access';
import { readStoredQuery } from '@freshet/core/items';
import { limitsOf } from '@freshet/core/links';
import { checkText, durationOf } from '@freshet/core/requests.ts';
import type { FeedLinkRow, SubscriptionRow } from '@freshet/db';
import { type FeedLinkOverrides, FeedLinkOverridesSchema } from '@freshet/proto';

export const NO_OVERRIDES = {
  title: null,
  paused: null,
  archive: null,
  pollInterval: null,
  itemCutoff: null,
  itemMaxCount: null,
  displayMaxAge: null,
  retention: null,
  fullText: null,
  filter: null,
  filterTsquery: null,
} satisfies Partial<SubscriptionRow>;

export type Overrides = Pick<SubscriptionRow, keyof typeof NO_OVERRIDES>;

/** What a request sets or clears. The charset is the link's, since it decides how the one copy is read. */
export type GivenOverrides = Partial<Overrides & Pick<FeedLinkRow, 'charset'>>;

/** How long a link rests between the polls that this caller causes. */
export const restFor = (caller: Caller, settings: Settings): number =>
  caller.isBounded ? settings.accountMinPollInterval : 0;

function checkPollInterval(interval: number, shortest: number): void {
  if (interval < SECOND || interval > 30 * DAY) {
    throw invalid('poll_interval', 'must be from 1 second to 30 days; to stop polling, set paused');
  }
  if (interval < shortest)
    throw invalid('poll_interval', `must be at least ${formatDuration(shortest)} for this account`);
}

export function readOverrides(
  given: FeedLinkOverrides | undefined,
  rest: number,
  clear: string[] = [],
): GivenOverrides {
  const set = {
    title: given?.title?.trim(),
    paused: given?.paused,
    archive: given?.archive,
    pollInterval: durationOf('poll_interval', given?.pollInterval),
    itemCutoff: durationOf('item_cutoff', given?.itemCutoff),
    itemMaxCount: given?.itemMaxCount,
    displayMaxAge: durationOf('display_max_age', given?.displayMaxAge),
    retention: durationOf('retention', given?.retention),
    fullText: given?.fullText,
    filter: given?.filter?.trim(),
    charset: given?.charset?.trim(),
  };
  checkText('title', set.title ?? '', 1000);
  if (set.pollInterval !== undefined) checkPollInterval(set.pollInterval, rest);
  if ((set.itemMaxCount ?? 0) < 0) throw invalid('item_max_count', 'must not be negative');
  if (set.charset && !isKnownCharset(set.charset)) {
    throw invalid('charset', `${quote(set.charset)} is not a known encoding; give one such as "shift_jis"`);
  }

  const cleared = clear.map((name) => {
    const field = FeedLinkOverridesSchema.fields.find((it) => it.name === name || it.jsonName === name);
    if (!field) throw invalid('clear_overrides', `names ${quote(name)}, which is not an override`);
    return [field.localName, null];
  });
  // Empty text overrides nothing, so it clears.
  const assigned = Object.entries(set).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, value === '' ? null : value]],
  );
  const overrides: GivenOverrides = Object.fromEntries([...cleared, ...assigned]);
  if (overrides.filter !== undefined) overrides.filterTsquery = readStoredQuery('filter', overrides.filter ?? '');
  return overrides;
}

/** Entries past the retention would be collected only to be pruned. */
export function checkLimits(overrides: Overrides, settings: Settings): void {
  const { itemCutoff, retention } = limitsOf(overrides, settings);
  if (itemCutoff <= retention) return;
  const cutoff = itemCutoff === Infinity ? 'no limit' : formatDuration(itemCutoff);
  throw invalid('item_cutoff', `(${cutoff}) is longer than retention (${formatDuration(retention)}); change either`);
}

export function overridesToWire(
  own: Omit<Overrides, 'filterTsquery'>,
  { charset }: Pick<FeedLinkRow, 'charset'>,
): FeedLinkOverrides {
  const duration = (ms: number | null) => (ms === null ? undefined : durationFromMs(ms));
  return create(FeedLinkOverridesSchema, {
    title: own.title ?? undefined,
    paused: own.paused ?? undefined,
    archive: own.archive ?? undefined,
    pollInterval: duration(own.pollInterval),
    itemCutoff: duration(own.itemCutoff),
    itemMaxCount: own.itemMaxCount ?? undefined,
    displayMaxAge: duration(own.displayMaxAge),
    retention: duration(own.retention),
    fullText: own.fullText ?? undefined,
    filter: own.filter ?? undefined,
    charset: charset ?? undefined,
  });
}
