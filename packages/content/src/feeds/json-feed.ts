import { decodeHTMLStrict } from 'entities';
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { parseDate } from '../dates/parse-date.ts';
import { isObject, type JsonObject, listOf, objectsIn, textOf } from '../json.ts';
import { combinedKey, fingerprintOf } from '../keys.ts';
import { type Draft, entryOf } from './details.ts';
import { BARE_FEED, type Feed, NotAFeedError, PARSER_VERSION } from './entry.ts';
import { markedBaseOf } from './feed-path.ts';
import { guidField, languageField, line, MAX_LENGTH, textToHtml, urlField } from './fields.ts';

type Json = { value: unknown; cutShort: boolean };

/** Reads JSON Feed 1 and 1.1. A member of the wrong type counts as absent. */
export function readJsonFeed(text: string, feedUrl: string): Feed {
  try {
    return feedOf(readJson(text), feedUrl);
  } catch (error) {
    if (error instanceof RangeError) throw new NotAFeedError('the JSON is too deeply nested, or too long');
    throw error;
  }
}

function feedOf({ value: feed, cutShort }: Json, feedUrl: string): Feed {
  if (!isObject(feed) || !isJsonFeed(feed)) throw new NotAFeedError('the body is JSON, but not a JSON Feed');
  const base = markedBaseOf(feedUrl);
  const absolute = (url: unknown) => urlField(textOf(url), base);
  const defaults = {
    authors: authorsOf(feed),
    language: languageField(textOf(feed.language)),
    coverUrl: '',
    logoUrl: absolute(feed.icon),
  };
  const feedKey = fingerprintOf(JSON.stringify([PARSER_VERSION, base, defaults]));
  const hub = objectsIn(feed.hubs).find(({ type }) => /websub|pubsubhubbub/i.test(textOf(type)));
  return {
    ...BARE_FEED,
    title: titleOf(feed),
    siteUrl: absolute(feed.home_page_url),
    description: line(textOf(feed.description), MAX_LENGTH.description),
    language: defaults.language,
    iconUrl: absolute(feed.icon) || absolute(feed.favicon),
    hubUrl: urlField(textOf(hub?.url), feedUrl),
    selfUrl: urlField(textOf(feed.feed_url), feedUrl),
    nextUrl: urlField(textOf(feed.next_url), feedUrl),
    cutShort,
    entries: objectsIn(feed.items).map((item) => ({
      sourceKey: combinedKey(fingerprintOf(JSON.stringify(item)), feedKey),
      read: () => entryOf(draftOf(item, base), defaults),
    })),
  };
}

function isJsonFeed(feed: JsonObject): boolean {
  return textOf(feed.version).includes('jsonfeed.org') || (Array.isArray(feed.items) && typeof feed.title === 'string');
}

/** Titles are meant to be plain, but blog engines leave character references in them. */
function titleOf({ title }: JsonObject): string {
  return line(decodeHTMLStrict(textOf(title)), MAX_LENGTH.title);
}

function authorsOf({ authors, author }: JsonObject): string[] {
  const namesOf = (people: unknown) =>
    listOf(people)
      .map((person) => textOf(isObject(person) ? person.name : person))
      .filter(Boolean);
  const names = namesOf(authors);
  return names.length > 0 ? names : namesOf(author);
}

function draftOf(item: JsonObject, base: string): Draft {
  const guid = guidField(textOf(item.id));
  const url = urlField(textOf(item.url), base) || urlField(textOf(item.external_url), base) || urlField(guid);
  const [html = '', text = '', summary = ''] = [item.content_html, item.content_text, item.summary].map(textOf);
  const attachments = objectsIn(item.attachments).map((file) => ({
    url: textOf(file.url),
    type: textOf(file.mime_type),
    size: textOf(file.size_in_bytes),
    duration: textOf(file.duration_in_seconds),
  }));
  const images = [item.image, item.banner_image].map((image) => ({ url: textOf(image), type: 'image' }));
  return {
    guid,
    url,
    title: titleOf(item),
    publishedAt: parseDate(textOf(item.date_published)) ?? parseDate(textOf(item.date_modified)),
    rawText: html || text || summary || (attachments[0]?.url ?? ''),
    summaryHtml: textToHtml(summary),
    contentHtml: html || textToHtml(text),
    contentBase: url,
    base,
    authors: authorsOf(item),
    language: textOf(item.language),
    updated: textOf(item.date_modified),
    externalUrl: textOf(item.external_url),
    categories: listOf(item.tags).map(textOf),
    attachments,
    imageCandidates: [...images, ...attachments],
  };
}

/** Mending takes many times as long, so it is only for JSON that needs it. */
function readJson(text: string): Json {
  try {
    return { value: JSON.parse(text), cutShort: false };
  } catch {
    return readBrokenJson(text.replace(STRING, escapeLineEnds));
  }
}

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"?/gs;

const endOf = ({ offset, length }: Node) => offset + length;

/** Servers paste text into strings without escaping its line ends, at which the parser would end the string. */
const escapeLineEnds = (string: string) => string.replaceAll('\r', '').replaceAll('\n', '\\n');

/**
 * Reads JSON that may have control characters in strings, trailing commas, comments, junk after it, or no end.
 * A document with no end keeps the whole members of its `items`.
 */
function readBrokenJson(json: string): Json {
  const errors: ParseError[] = [];
  // A value that is never closed takes in the added space, which is how it is known.
  const root = parseTree(`${json} `, errors, { allowTrailingComma: true });
  if (!root) throw new NotAFeedError('the body is malformed JSON');
  const isWhole = (node: Node) => endOf(node) <= json.length;
  const cutShort = !isWhole(root);

  const items = root.children?.find(({ children }) => children?.[0]?.value === 'items')?.children?.[1]?.children ?? [];
  if (!items.every(isWhole)) items.pop();
  const lastRead = cutShort ? items.at(-1) : root;
  if (!lastRead) throw new NotAFeedError('the JSON is malformed, or cut short before its first whole entry');
  // The parser recovers from any fault, but from most by dropping text.
  const fault = errors.find(
    ({ error, offset }) => offset < endOf(lastRead) && printParseErrorCode(error) !== 'InvalidCharacter',
  );
  if (fault) throw new NotAFeedError(`the body is malformed JSON (${printParseErrorCode(fault.error)})`);
  return { value: getNodeValue(root), cutShort };
}
