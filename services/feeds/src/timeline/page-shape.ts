import type { Selection } from '@freshet/core/items';
import type { Limits } from '@freshet/core/links';
import { arrayText, timeText } from '@freshet/db';
import { sql } from 'drizzle-orm';

/** An item's place in a ranking. */
export type Match = [score: number, time: number, id: number];

export interface PageRequest extends Selection {
  itemIds: number[];
  storyId: number | undefined;
  settings: Limits;
  now: number;
  /** Undefined: each subscription's display age. Infinity: everything. */
  maxAge: number | undefined;
  distinctUrls: boolean;
  groupByStory: boolean;
  /** Leaves out what was stored after this position in the change log. */
  arrivedBy: number | undefined;
  oldestFirst: boolean;
  since: number | undefined;
  until: number | undefined;
  after: { time: number; id: number } | undefined;
  limit: number;
  withTotal: boolean;
  /** Has the matches ranked, and lists those past `after`. */
  scoring?: { queries: string; averageLength: number; after: Match | undefined };
  /** Where the page's items are known already, and need only be checked. */
  candidateIds?: number[];
}

/** A request with placeholders for its values. A statement is built from this alone, so equal shapes can share one. */
export type PageShape = ReturnType<typeof splitRequest>['shape'];

/** Whether the account `followsLargeShare` of the store decides how its page is best found. */
export function splitRequest(request: PageRequest, followsLargeShare: boolean) {
  const { maxAge, ...rest } = request;
  const { linkIds, itemIds, channel, tsquery, label, storyId, arrivedBy, after, now, settings } = request;
  const { since, until, scoring, candidateIds } = request;
  const values: Record<string, string | number> = {};
  function later(name: string, value: string | number) {
    values[name] = value;
    return sql.placeholder(name);
  }
  const shape = {
    ...rest,
    followsLargeShare,
    accountId: later('accountId', request.accountId),
    linkIds: linkIds.length > 0 ? later('linkIds', arrayText(linkIds)) : [],
    itemIds: itemIds.length > 0 ? later('itemIds', arrayText(itemIds)) : undefined,
    channel: channel && {
      name: later('channel', channel.name),
      allLinks: channel.allLinks,
      tsquery: channel.tsquery && later('channelQuery', channel.tsquery),
    },
    tsquery: tsquery && later('tsquery', tsquery),
    label: label && later('label', label),
    storyId: storyId === undefined ? undefined : later('storyId', storyId),
    arrivedBy: arrivedBy === undefined ? undefined : later('arrivedBy', arrivedBy),
    after: after && { time: later('afterTime', timeText(after.time)), id: later('afterId', after.id) },
    since: since === undefined ? undefined : later('since', timeText(since)),
    until: until === undefined ? undefined : later('until', timeText(until)),
    scoring: scoring && {
      queries: later('scoredQueries', scoring.queries),
      averageLength: later('averageLength', scoring.averageLength),
      after: scoring.after?.map((value, index) => later(`afterMatch${index}`, value)),
    },
    candidateIds: candidateIds && later('candidateIds', arrayText(candidateIds)),
    settings: { displayMaxAge: settings.displayMaxAge },
    now: later('now', timeText(now)),
    displayCutoff: later('displayCutoff', timeText(now - settings.displayMaxAge)),
    ageLimit: ageLimitOf(maxAge),
    ageCutoff: later('ageCutoff', timeText(now - (maxAge ?? Infinity))),
  };
  return { shape, values };
}

function ageLimitOf(maxAge: number | undefined) {
  if (maxAge === undefined) return 'display age';
  return maxAge === Infinity ? 'none' : 'given';
}
