import { hash } from 'node:crypto';
import { escapeText } from 'entities';
import { singleSpaced, startOf, storable } from '../html/characters.ts';
import { httpUrl } from '../html/url.ts';

/** The most characters that a field holds. */
export const MAX_LENGTH = { title: 1000, description: 2000, author: 300, category: 200, guid: 1000 };
/** The most values that an entry keeps. */
export const MAX_COUNT = { authors: 50, categories: 50, enclosures: 50 };

const MAX_DURATION_SECONDS = 365 * 86_400;
const LANGUAGE_TAG = /^[a-z]{2,3}(-[a-z\d]{1,8}){0,6}$/i;
const CLOCK_DURATION = /^(?:(?:(\d+):)?(\d+):)?(\d+(?:\.\d+)?)$/;
const WORDED_DURATION = /^(?:pt)?(?:(\d+) ?h[a-z]* ?)?(?:(\d+) ?m(?:in[a-z]*)? ?)?(?:(\d+) ?s[a-z]*)?$/i;
/** How far back from the cap a cut may move to fall between words. */
const WORD_REACH = 40;

/** One line of storable text. Past `maxLength` it is cut, between words if possible, and ends in an ellipsis. */
export function line(text: string, maxLength: number): string {
  const whole = singleSpaced(storable(text)).trim();
  if (whole.length <= maxLength) return whole;
  const kept = startOf(whole, maxLength - 1);
  const lastSpace = kept.lastIndexOf(' ');
  return `${lastSpace > maxLength - WORD_REACH ? kept.slice(0, lastSpace) : kept}…`;
}

/** A guid past the cap becomes its digest, since cutting it could make two equal. */
export function guidField(text: string): string {
  const guid = storable(text).trim();
  return guid.length <= MAX_LENGTH.guid ? guid : hash('sha256', guid);
}

/** An absolute http(s) URL within its cap, or ''. With no base, only an absolute value is accepted. */
export const urlField = (value: string, base?: string): string => httpUrl(storable(value).trim(), base);

/** Plain text as HTML that keeps its paragraphs and line breaks. */
export function textToHtml(text: string): string {
  const paragraphs = escapeText(text)
    .replace(/\r\n?/g, '\n')
    .split(/\n[ \t]*\n/)
    .map((paragraph) => paragraph.trim())
    .filter(Boolean);
  return paragraphs.map((paragraph) => `<p>${paragraph.replaceAll('\n', '<br>')}</p>`).join('');
}

/** The first value that is a BCP 47 tag, in its usual spelling; '' when none is. */
export function languageField(...values: (string | null)[]): string {
  const tags = values.map((value) => value?.trim().replaceAll('_', '-') ?? '');
  const tag = tags.find((value) => LANGUAGE_TAG.test(value)) ?? '';
  return tag.toLowerCase().replace(/(?<=-)[a-z]{2}\b|(?<=-)[a-z](?=[a-z]{3}\b)/g, (letters) => letters.toUpperCase());
}

/** Milliseconds from seconds, `MM:SS`, `H:MM:SS` or `1h 5m`; 0 for anything else, or more than a year. */
export function durationField(text: string): number {
  const [, hours = 0, minutes = 0, seconds = 0] = CLOCK_DURATION.exec(text) ?? WORDED_DURATION.exec(text) ?? [];
  const total = (+hours * 60 + +minutes) * 60 + +seconds;
  return total <= MAX_DURATION_SECONDS ? Math.round(total * 1000) : 0;
}

/** A whole number that fits an int32; 0 for anything else. */
export const ordinalField = (text: string): number => (/^\d{1,9}$/.test(text) ? Number(text) : 0);
