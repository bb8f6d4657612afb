import { isDeepStrictEqual } from 'node:util';
import type { ItemRow } from '@freshet/db';
import { isSameApartFromSession } from '@freshet/items/keys';
import { searchVector } from '@freshet/items/search';
import { withoutTrailer } from '../parse/aggregators.ts';
import type { ItemContent } from './document.ts';

// What a changed entry does to its stored item.

export type StoredItem = Omit<ItemRow, 'search'>;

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

/** The item's new columns, or undefined when no caller could see a difference. */
export function editOf(item: StoredItem, written: ItemContent, now: number) {
  const entry = withFoundFields(item, written);
  if (looksTheSame(item, entry)) return undefined;
  // A new parser may make other HTML of the same source, which is no revision.
  const hasNewSource = item.textKey !== entry.textKey || item.urlKey !== entry.urlKey;
  const isRevised = item.title !== entry.title || (hasNewSource && item.contentHtml !== entry.contentHtml);
  const isFromFirstRelease = item.wordCount === null;
  const isRestated = item.description !== entry.description || !isDeepStrictEqual(item.updatedAt, entry.updatedAt);
  return {
    ...entry,
    revision: item.revision + (isRevised ? 1 : 0),
    editedAt: isRevised || (isRestated && !isFromFirstRelease) ? new Date(now) : item.editedAt,
  };
}
