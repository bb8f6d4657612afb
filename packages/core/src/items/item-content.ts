import type { Entry, EntryDetails } from '@freshet/content/feeds/entry.ts';
import { keyOf, urlKeyOf } from '@freshet/content/keys.ts';
import { countWords } from '@freshet/content/word-count.ts';
import type { ItemRow } from '@freshet/db';
import { encodeVector } from '../search/index.ts';

export type Identity = Pick<ItemRow, 'urlKey' | 'guidKey' | 'titleKey' | 'textKey' | 'publishedAt' | 'fingerprint'>;

/** The columns that come from the publisher, and that an edit overwrites. */
export type ItemContent = Identity &
  Pick<ItemRow, (keyof EntryDetails & keyof ItemRow) | 'guid' | 'url' | 'title' | 'ogImageUrl' | 'wordCount'> & {
    /** In PostgreSQL's binary format. */
    search: Uint8Array;
  };

export const dateOf = (time: number | undefined) => (time === undefined ? null : new Date(time));

export const identify = (entry: Entry): Identity => ({
  fingerprint: entry.fingerprint,
  urlKey: urlKeyOf(entry.url),
  guidKey: keyOf(entry.guid),
  titleKey: keyOf(entry.title),
  textKey: keyOf(entry.rawText),
  publishedAt: dateOf(entry.publishedAt),
});

export function contentOf(entry: Entry, identity: Identity): ItemContent {
  const { guid, url, title } = entry;
  const details = entry.details();
  const { description, authors, categories, contentText } = details;
  // Spelled out, since V8 adds each field that follows a spread slowly, and this runs for every new entry.
  return {
    urlKey: identity.urlKey,
    guidKey: identity.guidKey,
    titleKey: identity.titleKey,
    textKey: identity.textKey,
    publishedAt: identity.publishedAt,
    fingerprint: identity.fingerprint,
    guid,
    url,
    title,
    description,
    authors,
    categories,
    language: details.language,
    updatedAt: dateOf(details.updatedAt),
    commentsUrl: details.commentsUrl,
    externalUrl: details.externalUrl,
    enclosures: details.enclosures,
    episode: details.episode,
    contentHtml: details.contentHtml,
    secretPrefix: details.secretPrefix,
    ogImageUrl: details.imageUrl,
    wordCount: countWords(contentText),
    search: encodeVector({ url, title, description, authors, categories, language: details.language, contentText }),
  };
}
