/** Where two languages spell different months alike, the earlier one wins. */
const LANGUAGES = 'en de de-AT fr es pt it nl sv da nb fi pl cs ro hu tr ru uk el id ca ar he hi'.split(' ');

/** Hours east of UTC. A name that several zones share means the one that feeds use most. */
const ZONES_BY_OFFSET: [number, string][] = [
  [-10, 'hst'],
  [-9, 'akst'],
  [-8, 'pst akdt'],
  [-7, 'mst pdt'],
  [-6, 'cst mdt'],
  [-5, 'est cdt'],
  [-4, 'ast edt'],
  [-3.5, 'nst'],
  [-3, 'adt art brt'],
  [-2.5, 'ndt'],
  [-2, 'brst'],
  [1, 'bst cet met mez wat west'],
  [2, 'cest mest mesz eet sast cat'],
  [3, 'eest msk eat trt idt'],
  [4, 'msd'],
  [5, 'pkt'],
  [5.5, 'ist'],
  [7, 'ict wib'],
  [8, 'hkt sgt pht myt awst'],
  [9, 'jst kst'],
  [9.5, 'acst'],
  [10, 'aest'],
  [10.5, 'acdt'],
  [11, 'aedt'],
  [12, 'nzst'],
  [13, 'nzdt'],
];

/** Minutes east of UTC, by lower-case abbreviation. */
export const ZONE_OFFSETS = new Map(
  ZONES_BY_OFFSET.flatMap(([hours, names]) => names.split(' ').map((name) => [name, hours * 60] as const)),
);

const ENGLISH_MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
let monthsByName: Map<string, number> | undefined;

/** The month, from 1, that a lower-case word names or abbreviates. */
export function monthNamed(word: string): number | undefined {
  if (ENGLISH_MONTHS.includes(word)) return ENGLISH_MONTHS.indexOf(word) + 1;
  // Loading the languages takes tens of milliseconds, and most feeds never need them.
  monthsByName ??= loadMonthNames();
  return monthsByName.get(withoutAccents(word));
}

function withoutAccents(word: string): string {
  return word.normalize('NFD').replace(/\p{M}/gu, '');
}

function loadMonthNames(): Map<string, number> {
  const names = LANGUAGES.flatMap(monthNamesIn);
  const prefixes = names.flatMap(([name, month]) => [3, 4].map((length) => [name.slice(0, length), month] as const));
  return new Map([...names, ...prefixes].reverse());
}

/** Long and short names, alone and as inflected after a day. */
function monthNamesIn(language: string): (readonly [string, number])[] {
  const styles = [{ month: 'long' }, { month: 'long', day: 'numeric' }, { month: 'short' }] as const;
  return styles.flatMap((style) => {
    const format = new Intl.DateTimeFormat(language, { ...style, calendar: 'gregory', timeZone: 'UTC' });
    return ENGLISH_MONTHS.map((_, index) => {
      const part = format.formatToParts(Date.UTC(2001, index)).find(({ type }) => type === 'month');
      const name = /\p{L}{3,}/u.exec(withoutAccents(part?.value.toLowerCase() ?? ''))?.[0] ?? '';
      return [name, index + 1] as const;
    });
  });
}
