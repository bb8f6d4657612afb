import { type Feed, NotAFeedError } from '../entry.ts';
import { textOf, titleOf } from './constructs.ts';
import { childrenNamed, firstValue, type XmlElement } from './element.ts';
import { pageUrlOf } from './links.ts';
import { normaliseFeedAuthor } from './normalise.ts';
import { fromRoot } from './prolog.ts';
import { scanFeed } from './scanner.ts';
import { readEntry } from './xml-entry.ts';

const MAX_TTL_MINUTES = 525_600;

/** Reads RSS 0.9x, 1.0 and 2.0, and Atom 0.3 and 1.0. */
export function readXmlFeed(text: string, feedUrl: string): Feed {
  const { root, isAtom, entries, cutShort } = scanFeed(fromRoot(text), feedUrl);
  const [channel = root] = childrenNamed(root, 'channel');
  if (root.name.endsWith('rdf') && channel === root && entries.length === 0 && !cutShort) {
    throw new NotAFeedError('the body is RDF with no channel, not a feed');
  }
  const context = { url: feedUrl, isAtom, author: normaliseFeedAuthor(channel) };
  const titles = childrenNamed(channel, 'title', 'atom:title', 'dc:title', 'itunes:title');
  const hours = childrenNamed(channel, 'skiphours').flatMap((list) => wholeNumbers(list, 'hour', 24));
  return {
    title: firstValue(titles, (title) => titleOf(title, isAtom)) ?? '',
    siteUrl: pageUrlOf(channel, feedUrl),
    ttlMinutes: wholeNumbers(channel, 'ttl', MAX_TTL_MINUTES).find(Boolean),
    skipHours: [...new Set(hours.map((hour) => hour % 24))],
    cutShort,
    entries: entries.map((entry) => readEntry(entry, context)),
  };
}

function wholeNumbers(parent: XmlElement, name: string, max: number): number[] {
  const texts = childrenNamed(parent, name).map(textOf);
  return texts.filter((text) => /^\d+$/.test(text) && Number(text) <= max).map(Number);
}
