import { parseDate } from '@freshet/dates';
import { type Attachment, finishDetails } from '../details.ts';
import type { Entry, EntryDetails } from '../entry.ts';
import { fingerprintOf, guidField, storable, urlField } from '../fields.ts';
import { decodedTextOf, hasText, htmlOf, textOf, titleOf, urlOf } from './constructs.ts';
import { attribute, childrenNamed, firstValue, type XmlElement } from './element.ts';
import { pageUrlOf } from './links.ts';
import { enclosureElements, fileUrlOf, normaliseEntry } from './normalise.ts';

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

/** The children, besides bodies and files, that details are made from. */
const DETAIL_NAMES = /(^|:)(author|creator|category|subject|image|imageurl)$/;
const MEDIA_NAMES = new Set(['media:content', 'media:thumbnail', 'media:description']);

/** What an entry needs to know of its feed. */
export interface FeedContext {
  url: string;
  isAtom: boolean;
  author: string;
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
    fingerprint: fingerprintOf([guid, url, title, publishedAt, feed.author, ...sourcesOfDetails(parts)]),
    details: () => detailsOf(parts, feed, body?.base || url || feed.url),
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
    enclosures: enclosureElements(entry),
  };
}

/** Atom content may be a file in base64. */
function isReadable(content: XmlElement): boolean {
  return !/^(image|audio|video|application)\/(?!xhtml|xml)/i.test(attribute(content, 'type'));
}

/** Media RSS elements, the entry's own before those inside groups. */
function mediaIn(parent: XmlElement): XmlElement[] {
  const own = parent.children.filter(({ name }) => MEDIA_NAMES.has(name));
  return [...own, ...childrenNamed(parent, 'media:group', 'media:content').flatMap(mediaIn)];
}

function sourcesOfDetails({ entry, content, summary, media, enclosures }: Parts): string[] {
  const others = entry.children.filter(({ name }) => DETAIL_NAMES.test(name));
  const sourceOf = ({ name, base, attributes, children, inner }: XmlElement): string =>
    `${name} ${base} ${[...attributes.values()]} ${children.length > 0 ? '' : inner}`;
  return [content, summary, ...media, ...enclosures, ...others, ...others.flatMap(({ children }) => children)].map(
    (element) => (element ? sourceOf(element) : ''),
  );
}

function detailsOf(parts: Parts, feed: FeedContext, contentBase: string): EntryDetails {
  const { author, categories, attachments } = normaliseEntry(parts.entry, parts.media);
  const html = (element?: XmlElement) => (element ? htmlOf(element, feed.isAtom) : '');
  return finishDetails({
    summaryHtml: html(parts.summary),
    contentHtml: html(parts.content),
    contentBase,
    author: author || feed.author,
    categories,
    attachments,
    imageCandidates: imageCandidatesOf(parts),
    base: feed.url,
  });
}

function imageCandidatesOf({ entry, media, enclosures }: Parts): Attachment[] {
  const image = (element: XmlElement) => ({
    url: fileUrlOf(childrenNamed(element, 'url')[0] ?? element),
    type: 'image',
  });
  const file = (element: XmlElement) => ({
    url: fileUrlOf(element),
    type: attribute(element, 'medium', 'type', 'enc:type'),
  });
  return [
    ...childrenNamed(entry, 'image', 'itunes:image').map(image),
    ...media.filter(({ name }) => name === 'media:thumbnail').map(image),
    ...media.filter(({ name }) => name === 'media:content').map(file),
    ...enclosures.map(file),
    ...childrenNamed(entry, 'hatena:imageurl').map(image),
  ];
}
