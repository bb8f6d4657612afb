import { type Duration, durationFromMs, type Timestamp, timestampFromMs } from '@bufbuild/protobuf/wkt';
import { InvalidArgumentError } from '@commander-js/extra-typings';
import { durationFormat, rateFormat, sizeFormat } from '@freshet/base/settings';

const LARGEST_COUNT = 2 ** 31 - 1;

export function duration(text: string): Duration {
  const ms = durationFormat.read(text);
  if (ms) return durationFromMs(ms);
  throw new InvalidArgumentError('Write a duration such as 90s, 30m, 48h or 7d.');
}

/** A date is its start in UTC, and a duration is that long ago. */
export function time(text: string): Timestamp {
  const day = /^\d{4}-\d\d-\d\d(?=T|$)/.exec(text)?.[0];
  // Date.parse alone would take the 30th of February for a day in March.
  const ms = day ? Date.parse(text) : Date.now() - (durationFormat.read(text) || Number.NaN);
  if (!Number.isNaN(ms) && (!day || new Date(day).toISOString().startsWith(day))) return timestampFromMs(ms);
  throw new InvalidArgumentError('Write a time such as 2026-03-01, 2026-03-01T12:00Z, or 48h for that long ago.');
}

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= LARGEST_COUNT) return Number(text);
  throw new InvalidArgumentError('Write a whole number above zero.');
}

// Settings spell "no limit" as `off`, and the API as zero.
export const durationOrOff = (text: string) => (text === 'off' ? durationFromMs(0) : duration(text));
export const countOrOff = (text: string) => (text === 'off' ? 0 : count(text));
export const sizeOrOff = (text: string) => BigInt(readOrOff(sizeFormat, text));
export const rateOrOff = (text: string) => readOrOff(rateFormat, text);

function readOrOff({ expected, read }: typeof sizeFormat, text: string): number {
  const value = text === 'off' ? 0 : read(text);
  if (value !== undefined) return value;
  throw new InvalidArgumentError(`Write ${expected}, or off.`);
}

/** For an option that may be given several times. */
export const repeatable = (text: string, earlier: string[] = []) => [...earlier, text];

/** Two opposite flags as one value, which is undefined when neither was given. */
export const eitherOr = (yes: true | undefined, no: true | undefined) => (no ? false : yes);

/** The end of a help page. Each example is what follows `freshet`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  freshet ${line}`).join('\n')}`;
}
