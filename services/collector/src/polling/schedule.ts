import { backOff } from '@freshet/base/back-off';
import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import type { AvailabilityRow } from '@freshet/db';
import { FetchError } from '@freshet/net';
import type { PollOutcome, SuccessfulPoll } from './fetch-feed.ts';

// A link's health and next check, as pure functions of how its poll ended.

interface PollTiming {
  now: number;
  /** The link's own poll interval, which quietness does not stretch. */
  ownInterval: number | null;
  /** The server's; Infinity when it polls only on request. */
  interval: number;
  displayMaxAge: number;
  /** The end of a hub's lease, if its pushes have missed nothing. */
  pushedUntil?: number;
  /** From 0 to 1. */
  jitter: number;
}

const DEFAULT_INTERVAL = 30 * MINUTE;
const FAILURES_TO_DISABLE = 5;
/** Some publishers, YouTube among them, answer 404 for hours at a time. With jitter, the first wait is within the hour. */
const WHILE_DISABLED = { first: 45 * MINUTE, longest: DAY };
const PERSISTENT_STATUSES = [400, 404, 410];
/** Jitter only ever adds, so that no publisher is asked sooner than it allows. */
const MAX_JITTER = 0.1;

/** Only these may disable a link. A 403 is not one: a firewall's mood must not switch feeds off. */
const isPersistent = ({ isNotAFeed, status = 0 }: FetchError) => isNotAFeed || PERSISTENT_STATUSES.includes(status);

const baseInterval = ({ ownInterval, interval }: PollTiming) =>
  ownInterval ?? (interval === Infinity ? DEFAULT_INTERVAL : interval);

const after = (delay: number, timing: PollTiming) => timing.now + delay * (1 + MAX_JITTER * timing.jitter);

function outsideSkipHours(time: number, skipHours: number[], timing: PollTiming): number {
  if (skipHours.length === 0) return time;
  const hour = Math.floor(time / HOUR);
  const skipped = Array.from({ length: 24 }, (_, i) => skipHours.includes((hour + i) % 24)).indexOf(false);
  // -1 is a feed that skips every hour, which cannot be meant.
  return skipped <= 0 ? time : (hour + skipped) * HOUR + timing.jitter * 10 * MINUTE;
}

/** All ways of slowing down stop well short of the display age, so no item can pass it unseen. */
function nextAfterSuccess({ freshFor, remembered }: SuccessfulPoll, quietFor: number, timing: PollTiming): number {
  const pushedFor = (timing.pushedUntil ?? 0) - timing.now;
  const quiet = timing.ownInterval
    ? 0
    : Math.min(Math.max(quietFor / 24, pushedFor), 6 * HOUR, timing.displayMaxAge / 4);
  const asked = Math.max(freshFor, (remembered.ttlMinutes ?? 0) * MINUTE);
  const delay = Math.max(baseInterval(timing), quiet, Math.min(asked, 12 * HOUR, timing.displayMaxAge / 2));
  return outsideSkipHours(after(delay, timing), remembered.skipHours, timing);
}

/**
 * Doubles with each transient failure, up to eight intervals. A host that was never reached feels no load, and
 * the fault may be our own network's, so there the doubling starts lower and stops at one interval.
 */
function waitAfterFailure({ reason }: FetchError, transientFailures: number, timing: PollTiming): number {
  const interval = baseInterval(timing);
  if (reason === 'PUBLISHER_UNREACHABLE') return backOff(transientFailures, { first: interval / 4, longest: interval });
  const longest = Math.max(interval, Math.min(8 * interval, timing.displayMaxAge / 4));
  return backOff(transientFailures, { first: interval, longest });
}

/** What a link with no failure has. */
export const HEALTHY = {
  isActive: true,
  consecutiveFailures: 0,
  transientFailures: 0,
  lastError: '',
  reason: null,
  publisherStatus: null,
};

export function healthAfter(
  before: Pick<AvailabilityRow, 'consecutiveFailures' | 'transientFailures' | 'lastSuccessAt' | 'lastNewItemAt'>,
  outcome: PollOutcome,
  hasNewItems: boolean,
  timing: PollTiming,
) {
  const now = new Date(timing.now);
  if (!(outcome instanceof FetchError)) {
    const lastNewItemAt = hasNewItems ? now : (before.lastNewItemAt ?? now);
    return {
      lastCheckedAt: now,
      lastSuccessAt: now,
      lastNewItemAt,
      nextCheckAt: new Date(nextAfterSuccess(outcome, timing.now - +lastNewItemAt, timing)),
      retryAt: null,
      ...HEALTHY,
    };
  }

  const persistent = isPersistent(outcome);
  const consecutiveFailures = before.consecutiveFailures + (persistent ? 1 : 0);
  const transientFailures = persistent ? 0 : before.transientFailures + 1;
  const isActive = consecutiveFailures < FAILURES_TO_DISABLE;
  const delay = isActive
    ? waitAfterFailure(outcome, transientFailures, timing)
    : backOff(consecutiveFailures - FAILURES_TO_DISABLE + 1 + transientFailures, WHILE_DISABLED);
  return {
    isActive,
    consecutiveFailures,
    transientFailures,
    lastError: outcome.message,
    reason: outcome.reason,
    publisherStatus: outcome.status ?? null,
    lastCheckedAt: now,
    lastSuccessAt: before.lastSuccessAt,
    lastNewItemAt: before.lastNewItemAt,
    nextCheckAt: new Date(Math.max(after(delay, timing), outcome.retryAt ?? 0)),
    retryAt: outcome.retryAt ? new Date(outcome.retryAt) : null,
  };
}
