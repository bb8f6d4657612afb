import type { ItemContent } from './document.ts';
import type { Identity } from './identity.ts';

/** A character outside ASCII, as written or as a URL escapes it. */
const DEPENDS_ON_ENCODING = /[^\0-\x7f]|%[89a-f][\da-f]/i;

const isLegible = (text: string) => text !== '' && !DEPENDS_ON_ENCODING.test(text);

/**
 * Whether an entry that was read in the wrong encoding, and matches no item, may still be one of `stored`: nothing that
 * identifies it is sure to have survived, and its date does not show it to be new.
 */
export function mayBeGarbledCopy(entry: ItemContent, stored: Identity[]): boolean {
  const { guid, url, title, contentHtml, publishedAt } = entry;
  if ([guid, url, guid + url + title + contentHtml].some(isLegible)) return false;
  return !publishedAt || stored.some((item) => item.publishedAt?.getTime() === publishedAt.getTime());
}
