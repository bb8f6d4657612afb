import { type Timestamp, timestampMs } from '@bufbuild/protobuf/wkt';
import { DAY, HOUR, MINUTE, SECOND, systemClock } from '@freshet/base/clock';
import { CONTROLS } from '@freshet/base/text';
import stringWidth from 'string-width';

/** Makes anyone's text safe to print on one line. */
export function printable(text: string): string {
  return text.replace(CONTROLS, (character) => (/\s/.test(character) ? ' ' : ''));
}

let graphemes: Intl.Segmenter | undefined;

/** Cuts `text` to at most `width` terminal cells, between characters. */
export function truncate(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  graphemes ??= new Intl.Segmenter();
  let kept = '';
  let used = 0;
  for (const { segment } of graphemes.segment(text)) {
    used += stringWidth(segment);
    if (used >= width) break;
    kept += segment;
  }
  return `${kept.trimEnd()}…`;
}

/** An enum's value in words, such as `not modified`. A newer server may send one that has none here. */
export const inWords = (name = 'unknown'): string => name.toLowerCase().replace('_', ' ');

/** How far `time` is from now, as `5m ago` or `in 2h`. */
export function fromNow(time: Timestamp | undefined): string {
  if (!time) return '-';
  const ms = timestampMs(time) - systemClock.now();
  return ms > 0 ? `in ${span(ms)}` : `${span(-ms)} ago`;
}

function span(ms: number): string {
  if (ms < MINUTE) return `${Math.floor(ms / SECOND)}s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)}m`;
  return ms < 2 * DAY ? `${Math.floor(ms / HOUR)}h` : `${Math.floor(ms / DAY)}d`;
}
