import type FeedParser from 'feedparser';
import type { Attachment, Draft } from '../details.ts';
import { authorsOf, elementsOf, textsOf } from './feedparser.ts';

/** What feedparser found in an entry. */
export function detailsOfItem(item: FeedParser.Item) {
  const first = (...names: string[]) => textsOf(item, ...names)[0] ?? '';
  const urlIn = (name: string) => elementsOf(item, name)[0]?.['@'].url ?? '';
  return {
    authors: authorsOf(item),
    categories: item.categories,
    commentsUrl: item.comments ?? '',
    language: first('dc:language', 'rss:language'),
    updated: first('rss:updated', 'atom:updated', 'rss:modified', 'dcterms:modified'),
    attachments: item.enclosures.map(attachmentOf),
    duration: first('itunes:duration'),
    episode: {
      season: first('itunes:season', 'podcast:season'),
      number: first('itunes:episode', 'podcast:episode'),
      transcriptUrl: urlIn('podcast:transcript'),
      chaptersUrl: urlIn('podcast:chapters'),
    },
    imageCandidates: imageCandidatesOf(item),
  } satisfies Partial<Draft>;
}

function attachmentOf({ url, type, length, duration }: FeedParser.Enclosure & { duration?: string }): Attachment {
  return { url: url ?? '', type: type ?? '', size: length, duration };
}

function imageCandidatesOf(item: FeedParser.Item): Attachment[] {
  const named = (name: string, assumedType?: string) =>
    elementsOf(item, name).map(({ '@': { url = '', medium, type = '' } }) => ({
      url,
      type: assumedType ?? medium ?? type,
    }));
  return [
    ...named('rss:image', 'image'),
    ...named('itunes:image', 'image'),
    ...named('media:thumbnail', 'image'),
    ...named('media:content'),
    ...named('rss:enclosure'),
    ...named('hatena:imageurl', 'image'),
  ];
}
