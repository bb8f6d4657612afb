import { inMilliseconds } from '@freshet/base/clock';
import { invalid, quote, refusal } from '@freshet/base/errors';
import { ITEM_PREFIX, STATE_PREFIX } from '@freshet/content/feeds/reader-export.ts';
import { checkCount, parseId } from '@freshet/core/requests.ts';
import { MAX_ARRIVALS } from '../operations/list-arrivals.ts';

// How the protocol spells streams, item ids, times and titles.

export const READING_LIST = `${STATE_PREFIX}reading-list`;
export const READ = `${STATE_PREFIX}read`;
export const STARRED = `${STATE_PREFIX}starred`;

export const feedStream = (feedLinkId: string): string => `feed/${feedLinkId}`;

/** The values of a parameter that may repeat. Apps send an empty one for none. */
export const valuesOf = (params: URLSearchParams, field: string) => params.getAll(field).filter(Boolean);

/** A feed's name is its id or its URL. A label is a channel, or else a label of items. */
interface Stream {
  kind: 'feed' | 'label' | 'state';
  name: string;
}

export const unknownStream = (field: string, text: string) =>
  refusal('NOT_FOUND', `${field} names no stream: ${quote(text)}`, { field });

export function parseStream(field: string, text: string): Stream {
  const [, feed, label, state] =
    /^(?:feed\/(.+)|user\/[^/]+\/(?:label\/(.*)|state\/com\.google\/(.+)))$/s.exec(text) ?? [];
  if (feed) return { kind: 'feed', name: feed };
  if (state) return { kind: 'state', name: state };
  if (label === undefined) throw unknownStream(field, text);
  return { kind: 'label', name: label.trim() };
}

/** The name in a stream that must be of one kind. */
export function parseName(field: string, kind: Stream['kind'], text: string): string {
  const stream = parseStream(field, text);
  if (stream.kind !== kind) throw invalid(field, `must name a ${kind}, which ${quote(text)} does not`);
  return stream.name;
}

export type Flags = { read?: boolean; saved?: boolean };

const STATES = new Map<string, { flag: keyof Flags; value: boolean }>([
  ['read', { flag: 'read', value: true }],
  ['kept-unread', { flag: 'read', value: false }],
  ['unread', { flag: 'read', value: false }],
  ['starred', { flag: 'saved', value: true }],
]);

/** What it means that an item has a state, or lacks it. */
export function flagsOf(field: string, state: string, hasIt: boolean): Flags {
  if (state === 'reading-list' && hasIt) return {};
  const meaning = STATES.get(state);
  if (!meaning) throw unknownStream(field, STATE_PREFIX + state);
  return { [meaning.flag]: meaning.value === hasIt };
}

/** An id that no item can have is 0. */
function parseItemId(text: string): number {
  const isLong = text.startsWith(ITEM_PREFIX);
  const digits = isLong ? text.slice(ITEM_PREFIX.length) : text;
  // Freshet's ids are too short to be taken for the other base: a decimal never has 16 digits, or a leading zero.
  const isHex = isLong || digits.length === 16 || digits.startsWith('0');
  if (!(isHex ? /^[\da-f]{1,16}$/i : /^-?\d{1,20}$/).test(digits)) throw invalid('i', `is no item id: ${quote(text)}`);
  return parseId(isHex ? String(Number.parseInt(digits, 16)) : digits);
}

export function parseItemIds(params: URLSearchParams): number[] {
  const texts = params.getAll('i');
  checkCount('i', texts, MAX_ARRIVALS);
  return [...new Set(texts.map(parseItemId))];
}

/** In milliseconds; 0 is no time. Apps disagree on the unit, which the size gives away for any date since 1974. */
export function parseTime(params: URLSearchParams, field: string): number | undefined {
  const text = params.get(field) || '0';
  if (!/^\d{1,17}(\.\d+)?$/.test(text)) throw invalid(field, `is no time since 1970: ${quote(text)}`);
  return inMilliseconds(Number(text)) || undefined;
}

/** Some apps take a title for HTML and others for text. With full-width signs where markup would start, both show text. */
export const withoutMarkup = (text: string): string =>
  text.replace(/<(?=[a-z/!?])|&(?=#?\w+;)/gi, (sign) => (sign === '<' ? '＜' : '＆'));
