import FeedParser from 'feedparser';
import { parseDate } from '../../dates/parse-date.ts';
import { htmlToText } from '../../html/index.ts';
import { combinedKey, fingerprintOf } from '../../keys.ts';
import { type Attachment, type Draft, entryOf } from '../details.ts';
import { type Feed, NotAFeedError, PARSER_VERSION } from '../entry.ts';
import { markedBaseOf } from '../feed-path.ts';
import { guidField, languageField, line, MAX_LENGTH, urlField } from '../fields.ts';
import { DATES, mendChannel, mendEntry, type Source } from './mend.ts';
import { attribute, childrenNamed, firstValue, type XmlElement } from './scanner.ts';
import { splitFeed } from './split.ts';
import { decodeEntities } from './tags.ts';
import { htmlOf, textOf } from './text.ts';

// The document is split, and its channel and each entry that is asked for are mended. Their fields are then what
// feedparser finds in them.

const MAX_TTL_MINUTES = 525_600;

type Parsed = FeedParser.Item | FeedParser.Meta;

/** An element in feedparser's output: its text, and its attributes. */
interface ParsedElement {
  '#'?: string;
  '@': Record<string, string | undefined>;
}

/** Reads RSS 0.9x, 1.0 and 2.0, and Atom 0.3 and 1.0, from UTF-8. */
export function readXmlFeed(utf8: Buffer, feedUrl: string): Feed {
  const base = markedBaseOf(feedUrl);
  const { root, isAtom, entries, cutShort } = splitFeed(utf8, base);
  const [channel = root] = childrenNamed(root, 'channel');
  if (root.name.endsWith('rdf') && channel === root && entries.length === 0 && !cutShort) {
    throw new NotAFeedError('the body is RDF with no channel, not a feed');
  }
  const source = { isAtom, base };
  const { xml, descriptions, nextUrl } = mendChannel(channel, source, feedUrl);
  const { meta } = openFeedparser(xml);
  const absolute = (url?: string | null) => urlField(url ?? '', base);
  const defaults = {
    authors: authorsOf(meta),
    language: languageField(meta.language, attribute(channel, 'xml:lang'), attribute(root, 'xml:lang')),
    coverUrl: absolute(elementsOf(meta, 'itunes:image')[0]?.['@'].href),
    logoUrl: absolute(meta.image.url),
  };
  const feedKey = fingerprintOf(JSON.stringify([PARSER_VERSION, source, defaults]));
  const readItem = itemReader();
  return {
    title: firstText(meta, 'title'),
    siteUrl: firstText(meta, 'link'),
    description: line(firstValue(descriptions, (it) => htmlToText(htmlOf(it, isAtom))) ?? '', MAX_LENGTH.description),
    language: defaults.language,
    iconUrl: absolute(meta.favicon) || defaults.logoUrl,
    hubUrl: absolute(meta.cloud.href),
    selfUrl: absolute(meta.xmlurl),
    newFeedUrl: urlField(firstText(meta, 'itunes:new-feed-url')),
    nextUrl,
    ttlMinutes: wholeNumbers(textsOf(meta, 'ttl'), MAX_TTL_MINUTES).find(Boolean),
    skipHours: [...new Set(wholeNumbers(textsOf(meta, 'hour'), 24).map((hour) => hour % 24))],
    cutShort,
    entries: entries.map(({ sourceKey, scan }) => ({
      sourceKey: sourceKey && combinedKey(sourceKey, feedKey),
      read: () => entryOf(draftOf(scan(), source, readItem), defaults),
    })),
    deletions: childrenNamed(channel, 'at:deleted-entry').map((tombstone) => ({
      guid: guidField(attribute(tombstone, 'ref')),
      at: parseDate(attribute(tombstone, 'when')),
    })),
  };
}

/** feedparser's stream does no I/O, so what is written to it can be read at once. */
function openFeedparser(channelXml: string): FeedParser {
  const stream = new FeedParser({ addmeta: false });
  // A fault shows as a missing item. Without a listener it would end the thread as well.
  stream.on('error', () => {});
  // Entries may follow the channel, as in RSS 1.0.
  stream.write(`<rss><channel>${channelXml}</channel>`);
  return stream;
}

/** Entries get a stream apart from their channel's, from which feedparser would take a base URL and an author. */
function itemReader() {
  let stream: FeedParser | undefined;
  return (entryXml: string): FeedParser.Item => {
    // Until it has a title, feedparser reads the channel again for each entry.
    stream ??= openFeedparser('<title>-</title>');
    stream.write(`<item>${entryXml}</item>`);
    const item = stream.read();
    if (!item) throw new Error('feedparser gave no item for a mended entry');
    return item;
  };
}

function draftOf(entry: XmlElement, source: Source, readItem: (xml: string) => FeedParser.Item): Draft {
  const { xml, content, summary } = mendEntry(entry, source);
  const item = readItem(xml);
  const body = content ?? summary;
  const url = firstText(item, 'link') || standInUrl(item, entry.base || source.base);
  const files = (name: string, assumedType?: string): Attachment[] =>
    elementsOf(item, name).map(({ '@': { url = '', medium, type = '' } }) => ({
      url,
      type: assumedType ?? medium ?? type,
    }));
  return {
    guid: guidField(firstText(item, 'guid', 'about')),
    url,
    // feedparser's own `title` takes `Vec<T>` for HTML, and its own dates are only those that `Date` can read.
    title: firstText(item, 'title'),
    publishedAt: firstValue(textsOf(item, ...DATES), parseDate),
    updated: firstText(item, 'updated', 'atom:updated', 'modified', 'dcterms:modified'),
    rawText: body ? textOf(body) : item.enclosures[0]?.url || (files('media:thumbnail')[0]?.url ?? ''),
    summaryHtml: summary ? htmlOf(summary, source.isAtom) : '',
    contentHtml: content ? htmlOf(content, source.isAtom) : '',
    contentBase: body?.base || url,
    base: source.base,
    authors: authorsOf(item),
    categories: item.categories,
    commentsUrl: item.comments ?? '',
    language: firstText(item, 'lang', 'dc:language', 'language'),
    attachments: item.enclosures.map(attachmentOf),
    duration: firstText(item, 'itunes:duration'),
    episode: {
      season: firstText(item, 'itunes:season', 'podcast:season'),
      number: firstText(item, 'itunes:episode', 'podcast:episode'),
      transcriptUrl: files('podcast:transcript')[0]?.url ?? '',
      chaptersUrl: files('podcast:chapters')[0]?.url ?? '',
    },
    imageCandidates: [
      ...files('image', 'image'),
      ...files('itunes:image', 'image'),
      ...files('media:thumbnail', 'image'),
      ...files('media:content'),
      ...files('enclosure'),
      ...files('hatena:imageurl', 'image'),
    ],
  };
}

/** For an entry with no link: its original address, or an id that is a URL and does not deny being a permalink. */
function standInUrl(item: FeedParser.Item, base: string): string {
  const permalinkOf = ({ '#': id = '', '@': { ispermalink = '' } }: ParsedElement) => {
    if (/false/i.test(ispermalink)) return '';
    return urlField(decodeEntities(id), /true/i.test(ispermalink) && id.startsWith('/') ? base : undefined);
  };
  return (
    urlField(item.origlink ?? '') ||
    firstValue(elementsOf(item, 'guid'), permalinkOf) ||
    urlField(firstText(item, 'about'))
  );
}

/** feedparser's own `author` is only the first, but it reduces a mailbox to its name. */
function authorsOf(parsed: Parsed): string[] {
  const hasMailbox = firstText(parsed, 'author', 'managingeditor') !== '';
  return hasMailbox && parsed.author ? [parsed.author] : textsOf(parsed, 'dc:creator');
}

function attachmentOf({ url, type, length, duration }: FeedParser.Enclosure & { duration?: string }): Attachment {
  return { url: url ?? '', type: type ?? '', size: length, duration };
}

/** The elements of that name. feedparser gives RSS's own the prefix `rss:`. */
function elementsOf(parsed: Parsed, name: string): ParsedElement[] {
  const found = parsed[name.includes(':') ? name : `rss:${name}`] ?? [];
  return Array.isArray(found) ? found : [found];
}

/** The texts of the elements with any of these names, by the order of the names. */
function textsOf(parsed: Parsed, ...names: string[]): string[] {
  const texts: string[] = [];
  for (const name of names) for (const { '#': text } of elementsOf(parsed, name)) if (text) texts.push(text);
  return texts;
}

const firstText = (parsed: Parsed, ...names: string[]) => textsOf(parsed, ...names)[0] ?? '';

const wholeNumbers = (texts: string[], max: number) =>
  texts.filter((text) => /^\d+$/.test(text) && Number(text) <= max).map(Number);
