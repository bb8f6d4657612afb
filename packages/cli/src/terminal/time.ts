import { type Timestamp, timestampMs } from '@bufbuild/protobuf/wkt';
import { DAY, HOUR, MINUTE, SECOND, systemClock } from '@freshet/base/clock';

/** How far `time` is from now, as `5m ago` or `in 2h`. */
export function fromNow(time: Timestamp | undefined, now = systemClock.now()): string {
  if (!time) return '-';
  const ms = timestampMs(time) - now;
  return ms > 0 ? `in ${span(ms)}` : `${span(-ms)} ago`;
}

function span(ms: number): string {
  if (ms < MINUTE) return `${Math.floor(ms / SECOND)}s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)}m`;
  return ms < 2 * DAY ? `${Math.floor(ms / HOUR)}h` : `${Math.floor(ms / DAY)}d`;
}
