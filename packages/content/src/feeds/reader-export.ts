import { MB } from '@freshet/base/bytes';
import { inMilliseconds } from '@freshet/base/clock';
import { JSONParser, TokenType } from '@streamparser/json';
import { decodeHTMLStrict } from 'entities';
import { decodePieces } from '../charset.ts';
import { parseDate } from '../dates/parse-date.ts';
import { storable } from '../html/characters.ts';
import { MAX_URL_LENGTH } from '../html/url.ts';
import { isObject, type JsonObject, listOf, objectsIn, textOf } from '../json.ts';
import { type Draft, entryOf, NO_DEFAULTS } from './details.ts';
import type { Entry } from './entry.ts';
import { guidField, line, MAX_LENGTH, textToHtml, urlField } from './fields.ts';

// What FreshRSS, Inoreader, Feedly, Miniflux and Freshet export of a person's items. Their names for things do not
// clash, so one reader takes whichever it finds. A member of the wrong type counts as absent.

/** The message completes a sentence about the file. */
export class NotAnExportError extends Error {}

export interface ExportedEntry {
  entry: Entry;
  /** Empty if the file does not say. */
  feedUrl: string;
  /** Whether the file shows that it came from behind a login. */
  isPrivate: boolean;
  /** Its place in a timeline, if the file says. */
  time: number | undefined;
  state: { read: boolean; saved: boolean; labels: string[]; note: string };
}

/** Marks our own files, whose text is plain and whose entries each stand for exactly one item. */
export const GENERATOR = 'Freshet';

// How Google Reader's form, in files and in its API, spells states, labels and items.
export const STATE_PREFIX = 'user/-/state/com.google/';
export const ITEM_PREFIX = 'tag:google.com,2005:reader/item/';
export const labelStream = (name: string): string => `user/-/label/${name}`;
export const longItemId = (id: string | number): string => ITEM_PREFIX + Number(id).toString(16).padStart(16, '0');
const MAX_ENTRIES = 500_000;
const MAX_ENTRY_SIZE = 16 * MB;
const MAX_DEPTH = 64;

const KINDS = 'an export of FreshRSS, Inoreader, Feedly, Miniflux or Freshet';
const YEAR_10000 = Date.UTC(10_000, 0);

const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});
const firstText = (...values: unknown[]) => values.map(textOf).find(Boolean) ?? '';
/** Inoreader gives the time of starring. */
const isTrue = (value: unknown) => value === 'true' || Number(value) > 0;

/** FreshRSS writes its text as it stores it, escaped for HTML. */
const plainText = (value: unknown, isOurs: boolean) => (isOurs ? textOf(value) : decodeHTMLStrict(textOf(value)));

/** A date, or a number of seconds, milliseconds or microseconds. */
function timeOf(value: unknown): number | undefined {
  const count = Number(textOf(value));
  if (Number.isNaN(count)) return parseDate(textOf(value));
  const time = Math.round(inMilliseconds(count));
  return time > 0 && time < YEAR_10000 ? time : undefined;
}

function stateOf(item: JsonObject, streams: string[]): ExportedEntry['state'] {
  const has = (name: string) => streams.some((stream) => stream.endsWith(`/state/com.google/${name}`));
  const tags = objectsIn(item.tags).map(({ id, label }) => {
    const name = /\/tag\/(.*)/s.exec(textOf(id))?.[1] ?? '';
    return name.startsWith('global.') ? { system: name } : { label: textOf(label) || name };
  });
  const labels = [
    ...streams.map((stream) => /^user\/[^/]*\/label\/(.*)/s.exec(stream)?.[1] ?? ''),
    ...tags.map((tag) => tag.label ?? ''),
  ].map((label) =>
    storable(label)
      .replace(/\p{Cc}+/gu, ' ')
      .trim(),
  );
  const comments = objectsIn(item.annotations).map(({ note, comment }) => firstText(note, comment));
  return {
    read: has('read') || item.unread === false || textOf(item.status).toLowerCase() === 'read',
    saved: has('starred') || isTrue(item.starred) || tags.some((tag) => tag.system === 'global.saved'),
    labels: [...new Set(labels.filter(Boolean))].sort(),
    note: storable(typeof item.note === 'string' ? item.note : comments.filter(Boolean).join('\n\n')),
  };
}

function draftOf(item: JsonObject, categories: string[], feedUrl: string, isOurs: boolean): Draft {
  // A feed's path may hold a key, so no URL inherits it.
  const base =
    urlField(firstText(objectOf(item.origin).htmlUrl, objectOf(item.feed).site_url)) || urlField('/', feedUrl);
  const guid = guidField(firstText(item.guid, item.originId));
  const links = objectsIn(item.canonical, item.alternate).map((link) => link.href);
  // Many kinds of file have a `url`. Only Miniflux's has a status beside it.
  const minifluxUrl = 'status' in item || 'starred' in item ? item.url : '';
  const urls = [...links, item.canonicalUrl, minifluxUrl].map((url) => urlField(textOf(url), base || undefined));
  const url = urls.find(Boolean) ?? (isOurs ? '' : urlField(guid));
  const html = firstText(
    item.fullContent,
    objectOf(item.content).content,
    item.content,
    objectOf(item.summary).content,
  );
  const attachments = objectsIn(item.enclosure, item.enclosures).map((file) => ({
    url: firstText(file.href, file.url),
    type: firstText(file.type, file.mime_type),
    size: firstText(file.length, file.size),
    duration: textOf(file.duration),
  }));
  // Feedly writes "none" where there is no picture.
  const image = { url: urlField(textOf(objectOf(item.visual).url)), type: 'image' };
  return {
    guid,
    url,
    title: line(plainText(item.title, isOurs), MAX_LENGTH.title),
    publishedAt: timeOf(item.published ?? item.published_at),
    rawText: html,
    summaryHtml: textToHtml(textOf(item.description)),
    contentHtml: html,
    contentBase: url,
    base: base || url,
    authors: listOf(item.authors ?? item.author)
      // Older versions of FreshRSS begin their list of authors with its separator.
      .map((author) => plainText(author, isOurs).replace(/^;/, ''))
      .filter(Boolean),
    categories: [...categories, ...[item.keywords, item.tags].flatMap(listOf).map(textOf)],
    language: textOf(item.language),
    updated: '',
    commentsUrl: firstText(item.comments_url, item.commentsUrl),
    attachments,
    imageCandidates: [image, ...attachments],
  };
}

/** Undefined for an entry that has neither a URL nor a guid, unless it is ours. */
function readEntry(item: JsonObject, isOurs: boolean): ExportedEntry | undefined {
  const categories = listOf(item.categories).map((category) => plainText(category, isOurs));
  const isStream = (category: string) => category.startsWith('user/');
  const origin = objectOf(item.origin);
  const feedUrl = firstText(
    origin.feedUrl,
    objectOf(item.feed).feed_url,
    /^feed\/(\w+:.*)/.exec(textOf(origin.streamId))?.[1],
  );
  const topics = categories.filter((it) => !isStream(it));
  const draft = draftOf(item, topics, feedUrl, isOurs);
  const entry = (draft.url || draft.guid || isOurs) && entryOf(draft, NO_DEFAULTS);
  if (!entry) return undefined;
  // What read-only callers were not shown of an exported item, they are not shown of its copy.
  const secretPrefix = line(textOf(item.secretPrefix), MAX_URL_LENGTH);
  const { details } = entry;
  if (secretPrefix) entry.details = () => ({ ...details(), secretPrefix });
  const arrivedAt = timeOf(item.timestampUsec ?? item.crawlTimeMsec ?? item.crawled ?? item.created_at);
  const time = isOurs ? arrivedAt : (entry.publishedAt ?? arrivedAt);
  const address = URL.parse(feedUrl);
  const isPrivate = Boolean(item.isPrivate === true || address?.username || address?.password);
  return { entry, feedUrl, isPrivate, time, state: stateOf(item, categories.filter(isStream)) };
}

/** What a file says of itself. */
export interface ExportHead {
  isOurs: boolean;
  /** Older lists of starred items say so only once, at the top. */
  isOfStarred: boolean;
}

/** The file's entries as they are parsed. Only one piece of it, and one entry, are in memory at a time. */
function* listedItems(pieces: Iterable<Uint8Array>, head: ExportHead): Generator<unknown> {
  let parser: JSONParser | undefined;
  let [hasList, depth, sinceLastItem] = [false, 0, 0];
  const items: unknown[] = [];

  function parserFor(text: string): JSONParser {
    if (!/^\s*[{[]/.test(text)) throw new NotAnExportError(`is not JSON, so it is not ${KINDS}`);
    const paths = /^\s*\[/.test(text) ? ['$.*'] : ['$.items.*', '$.entries.*', '$.generator', '$.id'];
    const made = new JSONParser({ paths, keepStack: false });
    let member: unknown = 'items';
    made.onToken = ({ token, value }) => {
      if (token === TokenType.STRING && depth === 1) member = value;
      if (token === TokenType.LEFT_BRACKET && depth <= 1) hasList ||= member === 'items' || member === 'entries';
      if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++;
      if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
      if (depth > MAX_DEPTH) throw new NotAnExportError(`is nested over ${MAX_DEPTH} deep`);
    };
    made.onValue = ({ value, parent, key }) => {
      if (Array.isArray(parent)) items.push(value);
      else if (depth === 1 && key === 'generator') head.isOurs = value === GENERATOR;
      else if (depth === 1) head.isOfStarred = /\/(starred|global\.saved)$/.test(textOf(value));
    };
    return made;
  }

  for (const text of decodePieces(pieces)) {
    if (text.trim()) parser ??= parserFor(text);
    try {
      parser?.write(text);
    } catch (error) {
      if (error instanceof NotAnExportError) throw error;
      throw new NotAnExportError(`is cut short or malformed (${line(String(error), 200)})`);
    }
    sinceLastItem = items.length > 0 ? 0 : sinceLastItem + text.length;
    if (sinceLastItem > MAX_ENTRY_SIZE) throw new NotAnExportError(`has an entry of over ${MAX_ENTRY_SIZE / MB} MB`);
    yield* items.splice(0);
  }
  if (!parser) throw new NotAnExportError('is empty');
  if (!parser.isEnded) throw new NotAnExportError('is cut short');
  if (!hasList) throw new NotAnExportError(`has no list of items or entries, so it is not ${KINDS}`);
}

/**
 * Gives a file's entries in order, with undefined for each that nothing identifies, and fills in its `head`.
 * @throws {NotAnExportError | CharsetError} perhaps after the last entry
 */
export function* parseReaderExport(pieces: Iterable<Uint8Array>, head: ExportHead) {
  let [count, hasEntry] = [0, false];
  for (const item of listedItems(pieces, head)) {
    if (++count > MAX_ENTRIES) throw new NotAnExportError(`has over ${MAX_ENTRIES} entries; split the file`);
    const entry = readEntry(objectOf(item), head.isOurs);
    hasEntry ||= entry !== undefined;
    yield entry;
  }
  if (count > 0 && !hasEntry) throw new NotAnExportError(`has no entry with a link or a guid, so it is not ${KINDS}`);
}
