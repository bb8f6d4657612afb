import { parseDate } from '../../dates/parse-date.ts';
import { htmlToText } from '../../html/index.ts';
import { type Feed, NotAFeedError } from '../entry.ts';
import { guidField, languageField, line, MAX_LENGTH, urlField } from '../fields.ts';
import { htmlOf, titleOf } from './constructs.ts';
import { attribute, childrenNamed, firstValue, type XmlElement } from './element.ts';
import { authorsOf, elementsOf, openFeedparser, textsOf } from './feedparser.ts';
import { pageUrlOf } from './links.ts';
import { mendChannel } from './mend.ts';
import { fromRoot } from './prolog.ts';
import { scanFeed } from './scanner.ts';
import { readEntry } from './xml-entry.ts';

const MAX_TTL_MINUTES = 525_600;
const TITLES = ['title', 'atom:title', 'dc:title', 'itunes:title'];
const DESCRIPTIONS = ['description', 'subtitle', 'tagline', 'itunes:summary', 'dc:description', 'itunes:subtitle'];

/** Reads RSS 0.9x, 1.0 and 2.0, and Atom 0.3 and 1.0. */
export function readXmlFeed(text: string, feedUrl: string): Feed {
  const { root, isAtom, entries, cutShort } = scanFeed(fromRoot(text), feedUrl);
  const [channel = root] = childrenNamed(root, 'channel');
  if (root.name.endsWith('rdf') && channel === root && entries.length === 0 && !cutShort) {
    throw new NotAFeedError('the body is RDF with no channel, not a feed');
  }
  const feedparser = openFeedparser(mendChannel(channel, feedUrl));
  const { meta } = feedparser;
  const absolute = (url?: string | null) => urlField(url ?? '', feedUrl);
  const language = languageField(meta.language, attribute(channel, 'xml:lang'), attribute(root, 'xml:lang'));
  const coverUrl = absolute(elementsOf(meta, 'itunes:image')[0]?.['@'].href);
  const logoUrl = absolute(meta.image.url);
  const context = {
    url: feedUrl,
    isAtom,
    feedparser,
    defaults: { authors: authorsOf(meta), language, coverUrl, logoUrl },
  };
  const description = firstValue(childrenNamed(channel, ...DESCRIPTIONS), (it) => htmlToText(htmlOf(it, isAtom)));
  return {
    title: firstValue(childrenNamed(channel, ...TITLES), (title) => titleOf(title, isAtom)) ?? '',
    siteUrl: pageUrlOf(channel, feedUrl),
    description: line(description ?? '', MAX_LENGTH.description),
    language,
    iconUrl: absolute(meta.favicon) || logoUrl,
    hubUrl: absolute(meta.cloud.href),
    selfUrl: absolute(meta.xmlurl),
    newFeedUrl: urlField(textsOf(meta, 'itunes:new-feed-url')[0] ?? ''),
    ttlMinutes: wholeNumbers(textsOf(meta, 'rss:ttl'), MAX_TTL_MINUTES).find(Boolean),
    skipHours: [...new Set(wholeNumbers(textsOf(meta, 'rss:hour'), 24).map((hour) => hour % 24))],
    cutShort,
    entries: entries.map((entry) => readEntry(entry, context)),
    deletions: childrenNamed(channel, 'at:deleted-entry').map(deletionOf),
  };
}

function wholeNumbers(texts: string[], max: number): number[] {
  return texts.filter((text) => /^\d+$/.test(text) && Number(text) <= max).map(Number);
}

function deletionOf(tombstone: XmlElement) {
  return { guid: guidField(attribute(tombstone, 'ref')), at: parseDate(attribute(tombstone, 'when')) };
}
