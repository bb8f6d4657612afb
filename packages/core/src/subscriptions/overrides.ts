import { create, fromJson, type JsonValue } from '@bufbuild/protobuf';
import { durationFromMs } from '@bufbuild/protobuf/wkt';
import { DAY, formatDuration, SECOND } from '@freshet/base/clock';
import { MAX_TITLE_LENGTH } from '@freshet/base/contract';
import { invalid, quote } from '@freshet/base/errors';
import type { Settings } from '@freshet/base/settings';
import { isKnownCharset } from '@freshet/content/charset.ts';
import type { PageRule } from '@freshet/content/feeds/entry.ts';
import { selectorFault } from '@freshet/content/html/select.ts';
import { accounts, type FeedLinkRow, type Queryable, type SubscriptionRow } from '@freshet/db';
import { type FeedLinkOverrides, FeedLinkOverridesSchema } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import type { Caller } from '../access/index.ts';
import { readStoredQuery } from '../items/index.ts';
import { LIMIT_NAMES, limitsOf } from '../links/index.ts';
import { checkText, readDuration } from '../requests.ts';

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
export const OVERRIDE_NAMES = Object.keys(NO_OVERRIDES) as (keyof Overrides)[];

/** The overrides that are the link's, since they decide how the one copy is read. */
export type LinkOverrides = Pick<FeedLinkRow, 'charset' | 'pageRule'>;

/** What a request sets or clears. */
export type GivenOverrides = Partial<Overrides & LinkOverrides>;

const MAX_SELECTOR_LENGTH = 2000;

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

function readPageRule(given: PageRule): PageRule {
  const [item = '', link = '', title = '', date = ''] = (['item', 'link', 'title', 'date'] as const).map((name) => {
    const selector = given[name].trim();
    checkText(`page_rule.${name}`, selector, MAX_SELECTOR_LENGTH);
    const fault = selector && selectorFault(selector);
    if (fault) throw invalid(`page_rule.${name}`, `is not a CSS selector: ${quote(fault)}`);
    return selector;
  });
  if (!item) throw invalid('page_rule.item', 'is empty; give a CSS selector for each post');
  return { item, link, title, date };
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
    pollInterval: readDuration('poll_interval', given?.pollInterval),
    itemCutoff: readDuration('item_cutoff', given?.itemCutoff),
    itemMaxCount: given?.itemMaxCount,
    displayMaxAge: readDuration('display_max_age', given?.displayMaxAge),
    retention: readDuration('retention', given?.retention),
    fullText: given?.fullText,
    filter: given?.filter?.trim(),
    charset: given?.charset?.trim(),
    pageRule: given?.pageRule && readPageRule(given.pageRule),
  };
  checkText('title', set.title ?? '', MAX_TITLE_LENGTH);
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

/** The same for many links at once, where what is particular to one makes no sense. `problem` says so. */
export function readCommonOverrides(given: FeedLinkOverrides | undefined, rest: number, problem: string) {
  const overrides = readOverrides(given, rest);
  for (const name of ['title', 'charset'] as const) if (overrides[name]) throw invalid(name, problem);
  if (overrides.pageRule) throw invalid('page_rule', problem);
  return overrides;
}

/** Entries past the retention would be collected only to be pruned. */
export function checkLimits(overrides: Overrides, settings: Settings): void {
  const { itemCutoff, retention } = limitsOf(overrides, settings);
  if (itemCutoff <= retention) return;
  const cutoff = itemCutoff === Infinity ? 'no limit' : formatDuration(itemCutoff);
  throw invalid('item_cutoff', `(${cutoff}) is longer than retention (${formatDuration(retention)}); change either`);
}

/** Overrides as they apply, and which of them are the account's defaults. */
export type Applied = Overrides & Pick<SubscriptionRow, 'inherited'>;

export const defaultsToWire = (stored: unknown): FeedLinkOverrides | undefined =>
  stored ? fromJson(FeedLinkOverridesSchema, stored as JsonValue) : undefined;

export async function loadDefaults(db: Queryable, accountId: number): Promise<Partial<Overrides>> {
  const [account] = await db
    .select({ stored: accounts.defaultOverrides })
    .from(accounts)
    .where(eq(accounts.id, accountId));
  return readOverrides(defaultsToWire(account?.stored), 0);
}

/** What a subscription sets itself. */
function ownOverrides(subscription: Partial<Applied>): Overrides {
  const own = OVERRIDE_NAMES.map((name) => [
    name,
    subscription.inherited?.includes(name) ? null : (subscription[name] ?? null),
  ]);
  return Object.fromEntries(own);
}

/** A subscription's own overrides, changed by those that are `given`, and the account's defaults where it has none. */
export function applyOverrides(
  { defaults, settings }: { defaults: Partial<Overrides>; settings: Settings },
  subscription: Partial<Applied> = {},
  given: Partial<Overrides> = {},
): Applied {
  const own = ownOverrides({ ...ownOverrides(subscription), ...given });
  // Its own `archive` comes before the account's limits.
  const isOffered = (name: string) => !(own.archive && LIMIT_NAMES.some((limit) => limit === name));
  const taken: Partial<Overrides> = Object.fromEntries(
    Object.entries(defaults).filter(
      ([name, value]) => isOffered(name) && value !== null && own[name as keyof Overrides] === null,
    ),
  );
  // A default gives way where it would contradict the subscription's own limits.
  const { itemCutoff, retention } = limitsOf({ ...own, ...taken }, settings);
  if (itemCutoff > retention) {
    if (taken.retention !== undefined) taken.retention = itemCutoff === Infinity ? 0 : itemCutoff;
    else if (own.itemCutoff === null && (taken.archive || taken.itemCutoff !== undefined)) taken.itemCutoff = retention;
  }
  return { ...own, ...taken, inherited: Object.keys(taken) };
}

export function overridesToWire(
  subscription: Omit<Applied, 'filterTsquery'>,
  { charset, pageRule }: LinkOverrides,
): FeedLinkOverrides {
  const own = ownOverrides(subscription);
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
    pageRule: pageRule ?? undefined,
  });
}
