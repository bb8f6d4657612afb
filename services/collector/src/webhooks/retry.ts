import { DAY, HOUR, SECOND } from '@freshet/base/clock';
import type { WebhookRow } from '@freshet/db';

const FIRST_WAIT = 3 * SECOND;
const GROWTH = 3;
const LONGEST_WAIT = 6 * HOUR;
const GIVE_UP_AFTER = 3 * DAY;
/** Up to this share is added to a wait, so that the webhooks of one receiver do not all come back together. */
const JITTER = 0.2;

export interface FailedAttempt {
  message: string;
  status?: number;
  /** What Retry-After named. */
  retryAt?: number;
}

/** When a webhook tries again after a failure, or that it pauses. */
export function afterFailure(
  before: Pick<WebhookRow, 'failureCount' | 'failingSince'>,
  { message, status, retryAt = 0 }: FailedAttempt,
  now: number,
) {
  const failingSince = before.failingSince ?? new Date(now);
  const wait = Math.min(FIRST_WAIT * GROWTH ** before.failureCount, LONGEST_WAIT) * (1 + JITTER * Math.random());
  const hasGivenUp = now - +failingSince >= GIVE_UP_AFTER;
  return {
    failingSince,
    failureCount: before.failureCount + 1,
    dueAt: new Date(Math.max(now + wait, retryAt)),
    lastError: hasGivenUp ? `${message}; paused after three days of failures` : message,
    pauses: hasGivenUp || status === 410,
  };
}
