import { HOUR } from '@freshet/base/clock';
import type { StoryHeadline as Headline } from '@freshet/db';
import { ENOUGH_EVIDENCE, evidenceIn, isNumber, marksSeries, type Term, termsOf, tokensOf } from './terms.ts';

// Headlines that are made from one pattern share most of their words, yet report different events.

const LOCALES = ['en', 'de', 'es', 'fr', 'it', 'ja', 'ko', 'nl', 'pt', 'ru', 'zh'];

function namesInLocales(options: Intl.DateTimeFormatOptions, dates: number[]): string {
  const formats = LOCALES.map((locale) => new Intl.DateTimeFormat(locale, { ...options, timeZone: 'UTC' }));
  const names = formats.flatMap((format) => dates.map((date) => format.format(date)));
  return names.filter((name) => !/\d/.test(name)).join('|');
}

const firstDays = (count: number) => Array.from({ length: count }, (_, n) => Date.UTC(2024, 0, n + 1));
const firstMonths = (count: number) => Array.from({ length: count }, (_, n) => Date.UTC(2024, n));
const WEEKDAYS = namesInLocales({ weekday: 'long' }, firstDays(7));
const MONTHS = `${namesInLocales({ month: 'long' }, firstMonths(12))}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec`;

/** What numbers the members of a series. Each match gives its value in one group. */
const SERIAL_MARKS = [
  new RegExp(`(${WEEKDAYS}|[月火水木金土日]曜|[周週][一二三四五六日])`, 'giu'),
  new RegExp(
    String.raw`\b(?:${MONTHS})\.? (\d\d?)(?!\d)|\b(\d\d?)(?:\.|st|nd|rd|th| de)? (?:${MONTHS})\b|(\d\d?)[日일]|\b\d{4}[-/]\d\d?[-/](\d\d?)\b`,
    'giu',
  ),
  /(?:\b(?:episode|ep|part|vol|issue|no|chapter|week|day|folge|teil)\.? ?|#|第|\bs\d+e)([\d一二三四五六七八九十百]+)/giu,
];

const VERSION =
  /(?<![\d.])(?:v(\d+(?:\.\d+)+)|(\d+(?:\.\d+){2,})|(\d+\.\d+)(?=$|:| ?(?:released?|is out|(?:is )?(?:now )?available|を?リリース|正?式?发布)))/i;
const NUMBERED_WORD = /(^|\p{L}+)[^\p{L}\d]*(\d+(?:[.,]\d+)*)/gu;
const LABEL_SEPARATOR = /: | ?\| ?| [-–—] |[\]】]|:(?=[^\0-\x7f])/;
const SITE_NAME = / [-–—|] [^-–—|]{1,30}$/;
/** Between feeds, a longer part in common is the headline itself, beside each site's name. */
const SHORT_LABEL = 2;
/** What a feed says again this much later is its next daily post. */
const NEXT_DAY = 20 * HOUR;
/** The most terms that fill one blank of a pattern. */
const MAX_BLANK = 3;
/** A description of fewer terms, such as "Comments", says nothing. */
const MIN_CONTEXT = 3;
/** This many shared words in another order, with no other name, are one headline reworded. */
const MIN_REWORDED = 4;

/** Both name a weekday, a date or an episode, and not the same one. */
function haveOtherSerials(a: string, b: string): boolean {
  return SERIAL_MARKS.some((mark) => {
    if (a.search(mark) < 0 || b.search(mark) < 0) return false;
    const valuesIn = (title: string) =>
      [...title.matchAll(mark)].map((match) => match.slice(1).join('').toLowerCase().replace(/^0+/, ''));
    const [ours, theirs] = [valuesIn(a), valuesIn(b)];
    return !ours.some((value) => theirs.includes(value));
  });
}

function releaseIn(title: string) {
  const match = VERSION.exec(title);
  if (!match) return undefined;
  const product = termsOf(title.slice(0, match.index)).findLast((term) => term.evidence > 0);
  const version = match.slice(1).join('');
  return { version: version.replace(/(\.0)+$/, ''), product: product?.text };
}

/** Both name a version, but not the same one of the same product. */
function areOtherReleases(a: string, b: string): boolean {
  const [ours, theirs] = [releaseIn(a), releaseIn(b)];
  if (!ours || !theirs) return false;
  const names = (title: string, product?: string) => termsOf(title).some((term) => term.text === product);
  return ours.version !== theirs.version || !(names(b, ours.product) || names(a, theirs.product));
}

/** The word or two, or the few characters, in which two titles differ that are otherwise the same. */
function swappedParts(a: string, b: string) {
  const partsOf = (title: string) => tokensOf(title.replace(/[\p{sc=Han}\p{sc=Hira}]|[\p{sc=Kana}ー]+/gu, ' $& '));
  const [left, right] = [partsOf(a), partsOf(b)];
  const matchAt = (i: number) => left.at(i)?.toLowerCase() === right.at(i)?.toLowerCase();
  const shorter = Math.min(left.length, right.length);
  let [start, end] = [0, 0];
  while (start < shorter && matchAt(start)) start++;
  while (start + end < shorter && matchAt(-1 - end)) end++;
  const [ours, theirs] = [left.slice(start, left.length - end), right.slice(start, right.length - end)];
  const isSwap =
    start + end < shorter &&
    start + end >= 2 &&
    [ours, theirs].every((parts) => parts.length <= (/^\p{Lo}/u.test(parts[0] ?? '') ? 4 : 2)) &&
    !ours.some((part) => theirs.includes(part));
  return isSwap ? { parts: [...ours, ...theirs], isAtStart: start === 0 } : undefined;
}

/** They are the same but for a name: "Quake hits Chile" and "Quake hits Japan". */
function haveOtherSubjects(a: string, b: string): boolean {
  const swap = swappedParts(a.replace(SITE_NAME, ''), b.replace(SITE_NAME, ''));
  if (!swap || swap.parts.some(isNumber)) return false;
  // Where capitals do not mark names, the subject is known only by coming first.
  const isSubject = swap.isAtStart || (capitalsMarkNames(a) && capitalsMarkNames(b));
  return isSubject && swap.parts.every((part) => !/^\p{Ll}+$/u.test(part));
}

const isIn = (terms: Term[]) => (term: Term) => terms.some(({ text }) => text === term.text);

/** Whether capitals show which of a title's words are names. In Title Case they do not. */
const capitalsMarkNames = (title: string): boolean => /\s\p{Ll}{4}/u.test(title);

/**
 * For titles whose shared terms stand in one order, as when both fill in one pattern: the terms that each has of its
 * own before, between and after those.
 */
function blanksOf(ours: Term[], theirs: Term[]): [Term[], Term[]][] | undefined {
  const split = (terms: Term[], others: Term[]) => {
    const shared: string[] = [];
    const blanks: Term[][] = [[]];
    for (const term of terms) {
      if (isIn(others)(term)) blanks[shared.push(term.text)] = [];
      else if (term.evidence > 0) blanks.at(-1)?.push(term);
    }
    return { order: shared.join(), blanks };
  };
  const [left, right] = [split(ours, theirs), split(theirs, ours)];
  return left.order === right.order ? left.blanks.map((blank, i) => [blank, right.blanks[i] ?? []]) : undefined;
}

/** They fill in one pattern with different names: "Bank of England holds rates" and "Bank of Japan raises rates". */
function fillInOtherNames(a: string, b: string): boolean {
  if (!capitalsMarkNames(a) || !capitalsMarkNames(b)) return false;
  const [ours, theirs] = [termsOf(a.replace(SITE_NAME, '')), termsOf(b.replace(SITE_NAME, ''))];
  const blanks = blanksOf(ours, theirs) ?? [];
  const differing = blanks.filter((sides) => sides.some((side) => side.length > 0));
  const isFilledIn = differing.every((sides) => sides.every((side) => side.length > 0 && side.length <= MAX_BLANK));
  return isFilledIn && differing.some((sides) => sides.every((side) => side[0]?.mayBeName));
}

/** A headline, with the terms that its description adds. */
interface Described {
  title: string;
  context: string[];
}

/** Each title has words of its own, and the descriptions show no sign that those are about the same thing. */
export function describeOtherThings(a: Described, b: Described): boolean {
  if (Math.min(a.context.length, b.context.length) < MIN_CONTEXT) return false;
  const [ours, theirs] = [termsOf(a.title), termsOf(b.title)];
  const ownWords = (terms: Term[], others: Term[]) => terms.filter((term) => term.evidence > 0 && !isIn(others)(term));
  const [ourOwn, theirOwn] = [ownWords(ours, theirs), ownWords(theirs, ours)];
  if (ourOwn.length === 0 || theirOwn.length === 0) return false;

  const mentions = (context: string[], terms: Term[]) => terms.some(({ text }) => context.includes(text));
  if (mentions(a.context, theirOwn) || mentions(b.context, ourOwn)) return false;
  if (a.context.filter((text) => b.context.includes(text)).length >= ENOUGH_EVIDENCE) return false;
  // A description may be boilerplate, so the titles count for more, unless they follow one pattern.
  if (blanksOf(ours, theirs)) return true;
  const hasOwnName = [...ourOwn, ...theirOwn].some((term) => term.mayBeName);
  if (!hasOwnName && evidenceIn(ours.filter(isIn(theirs))) >= MIN_REWORDED) return false;
  const namesIn = (title: string, terms: Term[]) =>
    capitalsMarkNames(title) ? terms.slice(1).filter((term) => term.mayBeName) : [];
  const sharesName = namesIn(a.title, ours).some(isIn(theirs)) || namesIn(b.title, theirs).some(isIn(ours));
  return !sharesName;
}

/** They share a column's or a site's name of up to `maxWords`, such as "Show HN:", and little else. */
function shareOnlyLabel(a: string, b: string, maxWords: number): boolean {
  const [ours, theirs] = [a.split(LABEL_SEPARATOR), b.split(LABEL_SEPARATOR)];
  const labels = ours.filter((part) => part && theirs.includes(part));
  if (labels.length === 0 || labels.length >= Math.min(ours.length, theirs.length)) return false;
  if (evidenceIn(termsOf(labels.join(' '))) > maxWords) return false;
  const rest = (parts: string[]) => termsOf(parts.filter((part) => !labels.includes(part)).join(' '));
  return evidenceIn(rest(ours).filter(isIn(rest(theirs)))) < ENOUGH_EVIDENCE;
}

/** The same word, or the start of the title, is followed by different numbers. */
function haveOtherNumbers(a: string, b: string): boolean {
  const numbersIn = (title: string) =>
    new Map(Array.from(title.toLowerCase().matchAll(NUMBERED_WORD), ([, word, number]) => [word, number]));
  const theirs = numbersIn(b);
  return [...numbersIn(a)].some(([word, number]) => (theirs.get(word) ?? number) !== number);
}

/** Whether two headlines of one feed are posts of a series. */
function areInSeries(a: Headline, b: Headline): boolean {
  if (a.title === b.title) return Math.abs(a.time - b.time) >= NEXT_DAY;
  const [ours, theirs] = [termsOf(a.title), termsOf(b.title)];
  const wordsIn = (terms: Term[]) =>
    terms.flatMap(({ text, evidence }) => (evidence && !isNumber(text) ? text : [])).join();
  return (
    (wordsIn(ours) === wordsIn(theirs) && /\d/.test(a.title + b.title)) ||
    ours.some((term) => marksSeries(term) && isIn(theirs)(term)) ||
    haveOtherNumbers(a.title, b.title) ||
    shareOnlyLabel(a.title, b.title, Infinity) ||
    swappedParts(a.title, b.title) !== undefined
  );
}

const followOnePattern = (a: string, b: string) =>
  haveOtherSerials(a, b) ||
  areOtherReleases(a, b) ||
  haveOtherSubjects(a, b) ||
  fillInOtherNames(a, b) ||
  shareOnlyLabel(a, b, SHORT_LABEL);

/** Whether a headline that shares words with a story's is nonetheless about another event. */
export function onlyLooksAlike(headline: Headline, story: Headline[]): boolean {
  if (story.some((other) => followOnePattern(headline.title, other.title))) return true;
  const own = story.filter((other) => other.feedLinkId === headline.feedLinkId);
  // What another outlet reports in words of its own is news, and a feed may follow that up as it likes.
  const isNews = story.some((other) => !own.some(({ title }) => other.title.includes(title)));
  return !isNews && own.some((other) => areInSeries(headline, other));
}
