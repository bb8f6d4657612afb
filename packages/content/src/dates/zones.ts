/** A name such as `Europe/Berlin` or `Etc/GMT+2`, in lower case, perhaps in brackets. */
export const ZONE_NAME =
  /[([]?\b((?:africa|america|antarctica|arctic|asia|atlantic|australia|brazil|canada|etc|europe|indian|pacific|us)\/(?:gmt[+-]\d\d?|[a-z_]+(?:[/-][a-z_]+)*))[)\]]?/;

/** Only real zones are kept, so it holds some 600 at most. */
const formats = new Map<string, Intl.DateTimeFormat>();

function formatIn(timeZone: string): Intl.DateTimeFormat | undefined {
  try {
    const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
    formats.set(timeZone, format);
    return format;
  } catch {
    return undefined;
  }
}

/** Minutes east of UTC, from a match of a sign, hours and minutes. */
export function numericOffset([, sign, hours = '', minutes = '']: string[]): number {
  return +hours > 23 ? 0 : (sign === '-' ? -1 : 1) * (+hours * 60 + +minutes);
}

/** Minutes east of UTC in a named zone when its clocks show `wallTime`; undefined for an unknown name. */
export function zoneOffset(zone: string, wallTime: number): number | undefined {
  const format = formatIn(zone);
  if (!format) return undefined;
  const offsetAt = (time: number) => numericOffset(/GMT([+-])(\d\d):(\d\d)/.exec(format.format(time)) ?? []);
  // The first guess is off by the offset itself, which matters in the hours around a change of the clocks.
  return offsetAt(wallTime - offsetAt(wallTime) * 60_000);
}
