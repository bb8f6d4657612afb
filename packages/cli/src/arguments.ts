import { type Duration, durationFromMs } from '@bufbuild/protobuf/wkt';
import { InvalidArgumentError } from '@commander-js/extra-typings';
import { durationFormat } from '@freshet/base/settings';

const LARGEST_COUNT = 2 ** 31 - 1;

export function duration(text: string): Duration {
  const ms = durationFormat.read(text);
  if (ms) return durationFromMs(ms);
  throw new InvalidArgumentError('Write a duration such as 90s, 30m, 48h or 7d.');
}

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= LARGEST_COUNT) return Number(text);
  throw new InvalidArgumentError('Write a whole number above zero.');
}

// Settings spell "no limit" as `off`, and the API as zero.
export const durationOrOff = (text: string) => (text === 'off' ? durationFromMs(0) : duration(text));
export const countOrOff = (text: string) => (text === 'off' ? 0 : count(text));

/** For an option that may be given several times. */
export const repeatable = (text: string, earlier: string[] = []) => [...earlier, text];

/** Two opposite flags as one value, which is undefined when neither was given. */
export const eitherOr = (yes: true | undefined, no: true | undefined) => (no ? false : yes);

/** The end of a help page. Each example is what follows `freshet`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  freshet ${line}`).join('\n')}`;
}
