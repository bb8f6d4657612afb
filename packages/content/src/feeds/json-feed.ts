import { decodeHTMLStrict } from 'entities';
import { parseDate } from '../dates/parse-date.ts';
import { type Draft, type FeedDefaults, finishDetails } from './details.ts';
import { type Entry, type Feed, NotAFeedError } from './entry.ts';
import { fingerprintOf, guidField, languageField, line, MAX_LENGTH, storable, textToHtml, urlField } from './fields.ts';
import { readJson } from './json.ts';

type JsonObject = Record<string, unknown>;

const isObject = (value: unknown): value is JsonObject => typeof value === 'object' && value !== null;
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);
const textOf = (value: unknown) => (typeof value === 'string' || typeof value === 'number' ? `${value}`.trim() : '');

/** Reads JSON Feed 1 and 1.1. A member of the wrong type counts as absent. */
export function readJsonFeed(text: string, feedUrl: string): Feed {
  const { value: feed, cutShort } = readJson(text);
  if (!isObject(feed) || !isJsonFeed(feed)) throw new NotAFeedError('the body is JSON, but not a JSON Feed');
  const absolute = (url: unknown) => urlField(textOf(url), feedUrl);
  const defaults = {
    authors: authorsOf(feed),
    language: languageField(textOf(feed.language)),
    coverUrl: '',
    logoUrl: absolute(feed.icon),
  };
  const hub = listOf(feed.hubs)
    .filter(isObject)
    .find(({ type }) => /websub|pubsubhubbub/i.test(textOf(type)));
  return {
    title: titleOf(feed),
    siteUrl: absolute(feed.home_page_url),
    description: line(textOf(feed.description), MAX_LENGTH.description),
    language: defaults.language,
    iconUrl: absolute(feed.icon) || absolute(feed.favicon),
    hubUrl: absolute(hub?.url),
    selfUrl: absolute(feed.feed_url),
    newFeedUrl: '',
    skipHours: [],
    cutShort,
    entries: listOf(feed.items)
      .filter(isObject)
      .map((item) => entryOf(item, feedUrl, defaults)),
    deletions: [],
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

function entryOf(item: JsonObject, feedUrl: string, defaults: FeedDefaults): Entry {
  const guid = guidField(textOf(item.id));
  const url = urlField(textOf(item.url), feedUrl) || urlField(textOf(item.external_url), feedUrl) || urlField(guid);
  const title = titleOf(item);
  const publishedAt = parseDate(textOf(item.date_published)) ?? parseDate(textOf(item.date_modified));
  const [html = '', text = '', summary = ''] = [item.content_html, item.content_text, item.summary].map(textOf);
  const attachments = listOf(item.attachments)
    .filter(isObject)
    .map((file) => ({
      url: textOf(file.url),
      type: textOf(file.mime_type),
      size: textOf(file.size_in_bytes),
      duration: textOf(file.duration_in_seconds),
    }));
  const images = [item.image, item.banner_image].map((image) => ({ url: textOf(image), type: 'image' }));
  const extras = {
    authors: authorsOf(item),
    language: textOf(item.language),
    updated: textOf(item.date_modified),
    externalUrl: textOf(item.external_url),
    categories: listOf(item.tags).map(textOf),
    attachments,
    imageCandidates: [...images, ...attachments],
  } satisfies Partial<Draft>;

  return {
    guid,
    url,
    title,
    publishedAt,
    get rawText() {
      return storable(html || text || summary || (attachments[0]?.url ?? ''));
    },
    fingerprint: fingerprintOf([
      guid,
      url,
      title,
      publishedAt,
      html,
      text,
      summary,
      JSON.stringify([extras, defaults]),
    ]),
    details: () =>
      finishDetails(
        {
          ...extras,
          url,
          summaryHtml: textToHtml(summary),
          contentHtml: html || textToHtml(text),
          contentBase: url || feedUrl,
          base: feedUrl,
        },
        defaults,
      ),
  };
}
