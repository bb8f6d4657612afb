import { DAY, isWholeDay } from '@freshet/base/clock';

export interface Window {
  /** Entries dated before this are left out. */
  cutoff: number;
  maxCount: number;
}

/** The most pages of one feed that an archive collects. */
export const MAX_PAGES = 100;

/** Whether these limits let every entry in, as an archive's do. */
export const collectsAll = (limits: { itemCutoff: number; itemMaxCount: number }): boolean =>
  limits.itemCutoff === Infinity && limits.itemMaxCount === Infinity;

/** The cutoff is never later than the last success, so an outage drops nothing that the feed still lists. */
export function windowOf(
  limits: { itemCutoff: number; itemMaxCount: number },
  lastSuccessAt: Date | null,
  now: number,
): Window {
  return { cutoff: Math.min(now - limits.itemCutoff, +(lastSuccessAt ?? now)), maxCount: limits.itemMaxCount };
}

/** An item's time. An undated entry is as new as its first sighting, and a future date makes none newer. */
export const timeOf = (publishedAt: Date | null, now: number): number => Math.min(+(publishedAt ?? now), now);

/** Whether a date names only a day, which may have lasted until the last poll in some time zone. */
export const mayMeanToday = (publishedAt: Date | null, now: number): boolean =>
  publishedAt !== null && isWholeDay(+publishedAt) && now - +publishedAt < 2 * DAY;

/**
 * The entries to keep, newest first and ties in document order, and how many each limit left out. Those without a date
 * rank as if it were `undatedAt`.
 */
export function applyWindow<Entry extends { publishedAt: Date | null }>(
  entries: Entry[],
  window: Window,
  now: number,
  undatedAt = now,
) {
  const rankOf = ({ publishedAt }: Entry) => (publishedAt ? timeOf(publishedAt, now) : undatedAt);
  const recent = entries
    .filter((entry) => timeOf(entry.publishedAt, now) >= window.cutoff)
    .sort((a, b) => rankOf(b) - rankOf(a));
  const kept = recent.slice(0, window.maxCount);
  return { kept, tooOld: entries.length - recent.length, tooMany: recent.length - kept.length };
}
