import { parseDate } from '../../dates/parse-date.ts';
import { type FeedDefaults, finishDetails } from '../details.ts';
import type { Entry, EntryDetails } from '../entry.ts';
import { fingerprintOf, guidField, storable, urlField } from '../fields.ts';
import { decodedTextOf, hasText, htmlOf, textOf, titleOf, urlOf } from './constructs.ts';
import { attribute, childrenNamed, firstValue, type XmlElement } from './element.ts';
import type { Feedparser } from './feedparser.ts';
import { enclosuresIn, fileUrlOf, mediaIn } from './files.ts';
import { detailsOfItem } from './item-details.ts';
import { pageUrlOf } from './links.ts';
import { isMended, mendEntry } from './mend.ts';

// Every poll needs what identifies each entry, to skip those that are unchanged or outside the window. That is read
// here. The entries that remain are mended and go through feedparser, with their bodies lifted out.

// Each list is best first.
const GUIDS = ['guid', 'id', 'atom:id'];
const TITLES = ['title', 'atom:title', 'dc:title', 'itunes:title', 'media:title'];
const PUBLISHED = [
  'pubdate',
  'published',
  'atom:published',
  'issued',
  'dcterms:issued',
  'dc:date',
  'prism:publicationdate',
];
const OTHER_DATES = ['updated', 'atom:updated', 'modified', 'created', 'dcterms:created', 'dcterms:modified', 'date'];
const CONTENTS = ['content:encoded', 'content', 'atom:content', 'xhtml:body', 'fullitem'];
const SUMMARIES = ['description', 'summary', 'atom:summary', 'dc:description', 'itunes:summary', 'itunes:subtitle'];

/** What an entry needs to know of its feed. */
export interface FeedContext {
  url: string;
  isAtom: boolean;
  defaults: FeedDefaults;
  feedparser: Feedparser;
}

/** The elements of an entry that both its fingerprint and its details draw on. */
interface Parts {
  entry: XmlElement;
  content: XmlElement | undefined;
  summary: XmlElement | undefined;
  media: XmlElement[];
  enclosures: XmlElement[];
}

export function readEntry(entry: XmlElement, feed: FeedContext): Entry {
  const guid = guidField(firstValue(childrenNamed(entry, ...GUIDS), textOf) ?? aboutOf(entry));
  const url = pageUrlOf(entry, feed.url) || standInUrl(entry, feed.url);
  const title = firstValue(childrenNamed(entry, ...TITLES), (element) => titleOf(element, feed.isAtom)) ?? '';
  const publishedAt = firstValue(childrenNamed(entry, ...PUBLISHED, ...OTHER_DATES), (date) => parseDate(textOf(date)));
  const parts = partsOf(entry);
  const body = parts.content ?? parts.summary;
  return {
    guid,
    url,
    title,
    publishedAt,
    get rawText() {
      return storable(body ? textOf(body) : (firstValue([...parts.enclosures, ...parts.media], fileUrlOf) ?? ''));
    },
    fingerprint: fingerprintOf([
      guid,
      url,
      title,
      publishedAt,
      ...Object.values(feed.defaults),
      ...sourcesOfDetails(parts),
    ]),
    details: () => detailsOf(parts, feed, url),
  };
}

/** For an entry with no link: its original address, or an id that is a URL and does not deny being a permalink. */
function standInUrl(entry: XmlElement, feedUrl: string): string {
  const ids = childrenNamed(entry, ...GUIDS).filter((id) => !/false/i.test(attribute(id, 'ispermalink')));
  const permalink = (id: XmlElement) =>
    /true/i.test(attribute(id, 'ispermalink')) && textOf(id).startsWith('/')
      ? urlOf(id, feedUrl)
      : urlField(decodedTextOf(id));
  const standIns = [...childrenNamed(entry, 'feedburner:origlink'), ...ids];
  return firstValue(standIns, permalink) ?? urlField(aboutOf(entry));
}

/** RSS 1.0's `rdf:about`, under any prefix. */
function aboutOf({ attributes }: XmlElement): string {
  return [...attributes].find(([name]) => /(^|:)about$/.test(name))?.[1] ?? '';
}

function partsOf(entry: XmlElement): Parts {
  const media = mediaIn(entry);
  const summaries = [
    ...childrenNamed(entry, ...SUMMARIES),
    ...media.filter(({ name }) => name === 'media:description'),
  ];
  return {
    entry,
    content: childrenNamed(entry, ...CONTENTS).find((element) => isReadable(element) && hasText(element)),
    summary: summaries.find(hasText),
    media,
    enclosures: enclosuresIn(entry),
  };
}

/** Atom content may be a file in base64. */
function isReadable(content: XmlElement): boolean {
  return !/^(image|audio|video|application)\/(?!xhtml|xml)/i.test(attribute(content, 'type'));
}

/** The entry's own language, which Atom may also state on its text. */
function languageOf({ entry, content, summary }: Parts): string {
  return firstValue([content, summary, entry], (element) => element && attribute(element, 'xml:lang')) ?? '';
}

/** An element as written, without the count of replies that Atom puts on a link. */
function sourceOf({ name, base, attributes, children, inner }: XmlElement): string {
  let source = `${name} ${base}`;
  for (const [key, value] of attributes) if (!key.startsWith('thr:')) source += ` ${key}=${value}`;
  return children.length > 0 ? source : `${source} ${inner}`;
}

function sourcesOfDetails(parts: Parts): string[] {
  const { entry, content, summary, media, enclosures } = parts;
  const sources = [content, summary, ...media, ...enclosures].map((element) => (element ? sourceOf(element) : ''));
  const add = (element: XmlElement) => {
    sources.push(sourceOf(element));
    element.children.forEach(add);
  };
  entry.children.filter(isMended).forEach(add);
  return [languageOf(parts), ...sources];
}

function detailsOf(parts: Parts, feed: FeedContext, url: string): EntryDetails {
  const found = detailsOfItem(feed.feedparser.readItem(mendEntry(parts.entry, feed.url)));
  const html = (element?: XmlElement) => (element ? htmlOf(element, feed.isAtom) : '');
  const draft = {
    ...found,
    url,
    language: languageOf(parts) || found.language,
    summaryHtml: html(parts.summary),
    contentHtml: html(parts.content),
    contentBase: (parts.content ?? parts.summary)?.base || url || feed.url,
    base: feed.url,
  };
  return finishDetails(draft, feed.defaults);
}
