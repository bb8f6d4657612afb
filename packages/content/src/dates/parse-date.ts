import { MINUTE } from '@freshet/base/clock';
import { monthNamed, ZONE_OFFSETS } from './names.ts';
import { numericOffset, ZONE_NAME, zoneOffset } from './zones.ts';

const MAX_DATE_LENGTH = 120;
const EARLIEST = Date.UTC(1900, 0);
const LATEST = Date.UTC(10_000, 0) - 1;

const CLOCK = /(?<![\d+])(\d{1,2})[:h](\d{1,2})(?::(\d{1,2})(?:[.,:](\d+))?)?/;
const HALF_DAY = /(?<![a-z])([ap])\.? ?m(?![a-z])\.?/;
const OFFSET = /^[\sa-z]*([+-]) ?(\d{1,2}):?(\d\d)?(?::00|:0)?(?![\d:])/;
const WORD = /[\p{L}\p{M}]{3,}/gu;

/** Rewrites that bring other spellings to the two that are read: "2026-04-01 09:30" and "1 apr 2026 9:30 pm". */
const RESPELLINGS: [RegExp, string][] = [
  [/\([^()]*\)|\[[^[\]]*\]/g, ' '],
  [/[\u2010-\u2015\u2212]/g, '-'],
  [/^(\d{4})-?(\d\d)-?(\d\d)t?(\d\d)(\d\d)(\d\d)?/, '$1-$2-$3 $4:$5:$6'],
  [/^(\d{4})(\d\d)(\d\d)(?!\d)/, '$1-$2-$3'],
  [/^(\d{4}-\d\d-\d\d)(z|[+-]\d\d:\d\d)$/, '$1 0:00$2'],
  [/^\d{4}$/, '$&-01'],
  [/^\d{4}-\d\d$/, '$&-01'],
  [/(\d) ?[時时시] ?(\d+) ?[分분] ?(\d*)/, '$1:$2:$3'],
  [/(\d[t ])(\d\d)\.(\d\d)\.(\d\d)(?!\d)/, '$1$2:$3:$4'],
  [/(?<![\d:.])(\d{1,2}) ?([ap]m)\b/, '$1:00 $2'],
  [/(\d):(?!\d)/, '$1'],
  [/午前|上午|오전/, ' am '],
  [/午後|下午|오후/, ' pm '],
];

type Day = [year: number, month: number, day: number];

/**
 * Milliseconds since the epoch, or undefined when the text cannot be read or could mean two days.
 * A time with no zone, or an unknown one, is UTC.
 */
export function parseDate(written: string): number | undefined {
  const text = written.trim();
  if (!text || text.length > MAX_DATE_LENGTH) return undefined;
  const time = unixTime(text) ?? calendarTime(text.normalize('NFKC').toLowerCase());
  return time !== undefined && time >= EARLIEST && time <= LATEST ? time : undefined;
}

function unixTime(text: string): number | undefined {
  if (/^\d{13}$/.test(text)) return Number(text);
  return /^\d{10}(\.\d+)?$/.test(text) ? Math.floor(Number(text) * 1000) : undefined;
}

function respell(text: string): string {
  return RESPELLINGS.reduce((spelled, [pattern, replacement]) => spelled.replace(pattern, replacement), text);
}

function calendarTime(folded: string): number | undefined {
  const zone = folded.includes('/') ? ZONE_NAME.exec(folded) : null;
  const text = respell(zone ? folded.replace(zone[0], ' ').trim() : folded);
  const halfDay = HALF_DAY.exec(text)?.[1];
  const clock = CLOCK.exec(text);
  const before = text.slice(0, clock?.index);
  const after = clock ? text.slice(clock.index + clock[0].length).replace(HALF_DAY, '') : '';
  const offset = OFFSET.exec(after);

  // The day nearly always comes first, but ctime puts the year last and a few put the clock first.
  const day = dayOf(before, Boolean(halfDay)) ?? dayOf(`${before} ${after.replace(OFFSET, '')}`, Boolean(halfDay));
  const midnight = day && midnightOf(day);
  const sinceMidnight = clock ? timeOfDay(clock, halfDay) : 0;
  if (midnight === undefined || sinceMidnight === undefined) return undefined;
  const wallTime = midnight + sinceMidnight;
  const statedOffset = offset ? numericOffset(offset) : abbreviatedOffset(after);
  return wallTime - (statedOffset ?? (zone?.[1] ? zoneOffset(zone[1], wallTime) : 0) ?? 0) * MINUTE;
}

function dayOf(text: string, hasHalfDay: boolean): Day | undefined {
  const numbers = text.match(/\d+/g) ?? [];
  const [first = '', second = '', third = ''] = numbers;
  if (numbers.length === 2) {
    // The last such word, since a weekday comes first and "mar" is Tuesday in three languages.
    const name = text.match(WORD)?.findLast((word) => monthNamed(word));
    const month = name && monthNamed(name);
    if (!month) return undefined;
    return first.length === 4 ? [+first, month, +second] : [fullYear(second), month, +first];
  }
  if (numbers.length !== 3) return undefined;
  if (first.length === 4) return [+first, +second, +third];

  const dayFirst: Day = [fullYear(third), +second, +first];
  if (/\d\. ?\d+\./.test(text) && +second <= 12) return dayFirst;
  if (third.length !== 4 && !text.includes('/')) return undefined;
  if (+first > 12 || +first === +second) return dayFirst;
  // 01/02/2026 could be either; a 12-hour clock marks it as American.
  return +second > 12 || hasHalfDay ? [fullYear(third), +first, +second] : undefined;
}

function fullYear(digits: string): number {
  if (digits.length !== 2) return +digits;
  return +digits + (+digits < 69 ? 2000 : 1900);
}

function midnightOf([year, month, day]: Day): number | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1;
  return exists ? date.getTime() : undefined;
}

function timeOfDay([, hours = '', minutes = '', seconds = '', fraction = '']: string[], halfDay?: string) {
  if (+hours > 24 || +minutes > 59 || +seconds > 60) return undefined;
  const hour = halfDay && +hours <= 12 ? (+hours % 12) + (halfDay === 'p' ? 12 : 0) : +hours;
  return (hour * 60 + +minutes) * MINUTE + +seconds * 1000 + +fraction.slice(0, 3).padEnd(3, '0');
}

function abbreviatedOffset(text: string): number | undefined {
  if (/^\s*(z|ut|utc|gmt)\b/.test(text)) return 0;
  const name = text.match(WORD)?.find((word) => ZONE_OFFSETS.has(word));
  return ZONE_OFFSETS.get(name ?? '');
}
