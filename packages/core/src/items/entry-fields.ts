import { durationFromMs, timestampFromDate } from '@bufbuild/protobuf/wkt';
import type { ItemRow } from '@freshet/db';

type EntryRow = Pick<
  ItemRow,
  | 'guid'
  | 'language'
  | 'author'
  | 'authors'
  | 'commentsUrl'
  | 'externalUrl'
  | 'updatedAt'
  | 'wordCount'
  | 'revision'
  | 'episode'
  | 'enclosures'
>;

/** The part of a `FeedItem` that tells of its entry's origin, episode and files. */
export function entryFieldsOf(row: EntryRow) {
  return {
    guid: row.guid,
    language: row.language,
    // An item of the first release has only `author`, until its entry is read again.
    authors: row.authors.length === 0 && row.author ? [row.author] : row.authors,
    commentsUrl: row.commentsUrl,
    externalUrl: row.externalUrl,
    updatedAt: row.updatedAt ? timestampFromDate(row.updatedAt) : undefined,
    wordCount: row.wordCount ?? 0,
    revision: row.revision,
    episode: row.episode ?? undefined,
    enclosures: row.enclosures.map(({ url, mediaType, sizeBytes, durationMs }) => ({
      url,
      mediaType,
      sizeBytes: BigInt(sizeBytes),
      duration: durationMs ? durationFromMs(durationMs) : undefined,
    })),
  };
}
