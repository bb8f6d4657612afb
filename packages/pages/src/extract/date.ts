const NUMERIC =
  /^(\d{4})[-/.年]?(\d{1,2})[-/.月]?(\d{1,2})日?(?:[T\s]*(\d{1,2}):(\d\d)(?::(\d\d)(\.\d+)?)?\s*(?:(?:Z|UTC|GMT)?([+-]\d\d):?(\d\d)?|Z|UTC|GMT)?)?$/i;
const MONTH_NAME = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;
const ZONE = /\b(?:UTC?|GMT|[ECMP][SD]T)\b|:\d\d\s*(?:Z|[+-]\d\d:?\d\d)/i;
/** Templates that have no date print year 1 or 1970. */
const EARLIEST = Date.UTC(1971, 0);

/** Milliseconds since the epoch. A date with no zone is UTC, whatever the server's zone. */
export function parseDate(text: string): number | undefined {
  const time = parseNumeric(text) ?? parseEnglish(text);
  return time >= EARLIEST ? time : undefined;
}

function parseNumeric(text: string): number | undefined {
  const match = NUMERIC.exec(text);
  if (!match) return undefined;
  const [, year, month = '', day = '', hour = '', minute = '00', second = '00', fraction = '', zoneHour, zoneMinute] =
    match;
  const two = (digits: string) => digits.padStart(2, '0');
  const zone = zoneHour ? `${zoneHour}:${zoneMinute ?? '00'}` : 'Z';
  return Date.parse(`${year}-${two(month)}-${two(day)}T${two(hour)}:${minute}:${second}${fraction}${zone}`);
}

function parseEnglish(text: string): number {
  if (!MONTH_NAME.test(text) || !/\d{4}/.test(text)) return Number.NaN;
  return Date.parse(ZONE.test(text) ? text : `${text} UTC`);
}
