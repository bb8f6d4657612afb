import { DAY, HOUR, isWholeDay, MINUTE } from '@freshet/base/clock';

function span(ms: number): string {
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} min`;
  return ms < 2 * DAY ? `${Math.floor(ms / HOUR)} h` : `${Math.floor(ms / DAY)} days`;
}

/** `5 min ago`, `23 h ago`, then days, then the date. */
export function ago(time: number, now: number): string {
  const age = now - time;
  if (age < MINUTE) return 'just now';
  return age < 30 * DAY ? `${span(age)} ago` : dateOf(time);
}

/** `shortly`, `in 5 min`, `in 24 h`. It is rounded, since a wait of two hours is at once a little less. */
export function fromNow(time: number, now: number): string {
  const wait = time - now;
  if (wait < MINUTE) return 'shortly';
  const unit = wait < HOUR ? MINUTE : HOUR;
  return `in ${span(Math.round(wait / unit) * unit)}`;
}

export function dateAndTime(time: number): string {
  if (isWholeDay(time)) return dateOf(time);
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** When a day such as `2026-03-14` begins where the reader is, or one `later` days on. Undefined if it is no day. */
export function startOfDay(day: string, later = 0): number | undefined {
  const start = new Date(`${day}T00:00`);
  const time = start.setDate(start.getDate() + later);
  return Number.isNaN(time) ? undefined : time;
}

export const dateOf = (time: number) =>
  new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium', timeZone: isWholeDay(time) ? 'UTC' : undefined });

/** `0:07`, `42:10`, `1:02:03`. */
export function playingTime(seconds: number): string {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (part: number) => String(part).padStart(2, '0');
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

/** The host of a URL without `www.`, or nothing. */
export function siteOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname.replace(/^www\./, '') : '';
}

/** What to call an item. A short post may have no title. */
export function headlineOf({ title, description }: { title: string; description: string }): string {
  return title || description || 'Untitled';
}
