import { timestampMs } from '@bufbuild/protobuf/wkt';
import type { FeedLink } from '@freshet/proto';

/** `postponed` is by its publisher's Retry-After, and `waiting` is for its first poll. */
export type LinkStatus = 'paused' | 'disabled' | 'postponed' | 'waiting' | 'failing' | 'healthy';

export function statusOfLink({ availability, overrides }: FeedLink): LinkStatus {
  if (overrides?.paused) return 'paused';
  if (availability && !availability.isActive) return 'disabled';
  if (availability?.retryAt) return 'postponed';
  if (!availability?.lastCheckedAt) return 'waiting';
  // The times tell, where the error would not: restoring clears it, and someone who may only read is not shown it.
  const { lastCheckedAt, lastSuccessAt, lastError } = availability;
  const hasSucceeded = lastSuccessAt && timestampMs(lastSuccessAt) >= timestampMs(lastCheckedAt);
  return hasSucceeded && !lastError ? 'healthy' : 'failing';
}
