import { isDeepStrictEqual } from 'node:util';
import { withoutTrailer } from '@freshet/content/feeds/aggregators.ts';
import { htmlToParagraphs } from '@freshet/content/html';
import { isSameApartFromSession } from '@freshet/content/keys.ts';
import { searchVector } from '@freshet/core/search';
import type { ItemRow } from '@freshet/db';
import type { ItemContent } from './document.ts';

// What a changed entry does to its stored item.

export type StoredItem = Omit<ItemRow, 'search' | 'feedSearch'> & { linkHasFullText: boolean | null };

/** An article is indexed again with its edited entry, inside the save. This bounds that work. */
const MAX_REINDEXED_HTML = 1_000_000;

const SHOWN_URLS = ['url', 'commentsUrl', 'externalUrl'] as const;
const SHOWN_VALUES = [
  'title',
  'description',
  'contentHtml',
  'authors',
  'categories',
  'enclosures',
  'episode',
  'language',
  'ogImageUrl',
  'publishedAt',
  'updatedAt',
  'wordCount',
] as const;

/** Some feeds make up a new guid or session for each request, so neither is a change by itself. */
function looksTheSame(item: StoredItem, entry: ItemContent): boolean {
  return (
    SHOWN_VALUES.every((field) => isDeepStrictEqual(item[field], entry[field])) &&
    SHOWN_URLS.every((field) => isSameApartFromSession(item[field], entry[field])) &&
    Boolean(item.guid) === Boolean(entry.guid)
  );
}

/** An image or description that the entry merely lacks may have come from its page, and stays. */
function withFoundFields(item: StoredItem, entry: ItemContent): ItemContent {
  const filled = { ...entry, ogImageUrl: entry.ogImageUrl || item.ogImageUrl };
  if (entry.description) return filled;
  // An entry with no description has no content text either.
  const described = { ...filled, description: withoutTrailer(item.description) };
  return { ...described, search: searchVector(described) };
}

function editOfFeedContent(item: StoredItem, written: ItemContent, now: number) {
  const entry = withFoundFields(item, written);
  if (looksTheSame(item, entry)) return undefined;
  // A new parser may make other HTML of the same source, which is no revision.
  const hasNewSource = item.textKey !== entry.textKey || item.urlKey !== entry.urlKey;
  const isRevised = item.title !== entry.title || (hasNewSource && item.contentHtml !== entry.contentHtml);
  const isFromFirstRelease = item.wordCount === null;
  const isRestated = item.description !== entry.description || !isDeepStrictEqual(item.updatedAt, entry.updatedAt);
  return {
    ...entry,
    feedContentHtml: null,
    feedSearch: null,
    revision: item.revision + (isRevised ? 1 : 0),
    editedAt: isRevised || (isRestated && !isFromFirstRelease) ? new Date(now) : item.editedAt,
  };
}

/**
 * The item's new columns, or undefined when no caller could see a difference. An article stays the item's content until
 * a newer one replaces it or, once the link has no full text, until the feed's content changes.
 */
export function editOf(item: StoredItem, written: ItemContent, now: number) {
  const { contentHtml: article, feedContentHtml } = item;
  if (feedContentHtml === null) return editOfFeedContent(item, written, now);
  const edit = editOfFeedContent({ ...item, contentHtml: feedContentHtml, wordCount: written.wordCount }, written, now);
  if (!edit) return undefined;
  if (!item.linkHasFullText && edit.contentHtml !== feedContentHtml) return { ...edit, revision: item.revision + 1 };
  return {
    ...edit,
    contentHtml: article,
    feedContentHtml: edit.contentHtml,
    feedSearch: edit.search,
    wordCount: item.wordCount,
    search: searchVector({ ...edit, contentText: htmlToParagraphs(article.slice(0, MAX_REINDEXED_HTML)) }),
    revision: item.revision + (edit.title === item.title ? 0 : 1),
  };
}
