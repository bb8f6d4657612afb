import { isDeepStrictEqual } from 'node:util';
import { isSameApartFromSession, urlKeyOf } from '@freshet/content/keys.ts';
import type { ItemContent } from '@freshet/core/items';
import { ENTRY_MARKS, vectorLiteral } from '@freshet/core/search';
import {
  type ItemRow,
  isOneOf,
  itemArticles,
  itemFindings,
  items,
  itemThumbnails,
  type Transaction,
  updateRows,
} from '@freshet/db';
import { eq, getTableColumns, type SQL, sql } from 'drizzle-orm';
import { identityOf } from './identity.ts';

// What a changed entry does to its stored item.

export type Edit = ItemContent & Pick<ItemRow, 'id'>;
type StoredItem = Omit<ItemRow, 'search'>;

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
  'secretPrefix',
] as const;

/** Some feeds make up a new guid or session for each request, so neither is a change by itself. */
function looksTheSame(item: StoredItem, entry: ItemContent): boolean {
  return (
    SHOWN_VALUES.every((field) => isDeepStrictEqual(item[field], entry[field])) &&
    SHOWN_URLS.every((field) => isSameApartFromSession(item[field], entry[field])) &&
    Boolean(item.guid) === Boolean(entry.guid)
  );
}

/** The item's new columns, or undefined when no caller could see a difference. An image that the entry lacks stays. */
function editOf(item: StoredItem, written: Edit, now: number) {
  const entry = {
    ...written,
    ogImageUrl: written.ogImageUrl || item.ogImageUrl,
    // What was found at an earlier URL may stay with the item too.
    secretPrefix: written.secretPrefix || item.secretPrefix,
  };
  if (looksTheSame(item, entry)) return undefined;
  // A new parser may make other HTML of the same source, which is no revision.
  const hasNewSource = item.textKey !== entry.textKey || item.urlKey !== entry.urlKey;
  const isRevised = item.title !== entry.title || (hasNewSource && item.contentHtml !== entry.contentHtml);
  const isRestated = item.description !== entry.description || !isDeepStrictEqual(item.updatedAt, entry.updatedAt);
  return {
    ...entry,
    search: vectorLiteral(entry.search),
    feedLinkId: item.feedLinkId,
    time: item.time,
    revision: item.revision + (isRevised ? 1 : 0),
    editedAt: isRevised || isRestated ? new Date(now) : item.editedAt,
  };
}

/** The vectors that stand in for an item's own follow its edit. An article's takes the description only in its task. */
async function reindexParts(tx: Transaction, ids: number[]): Promise<void> {
  const without = (terms: 'marked' | 'unmarked', vector: SQL) => sql`ts_delete(${vector}, array(
    select term from unnest(tsvector_to_array(${vector})) term
    where (strpos(${ENTRY_MARKS}, left(term, 1)) > 0) = ${terms === 'marked'}))`;
  await tx.execute(sql`
    with found as (
      update ${itemFindings} set search = ${items.search} || description_terms from ${items}
      where id = item_id and ${isOneOf(items.id, ids)} and description_terms is not null
    )
    update ${itemArticles} set search = ts_filter(${items.search}, '{a}') || ${without('unmarked', sql`${items.search}`)}
      || ${without('marked', sql`ts_filter(${itemArticles.search}, '{d}')`)}
    from ${items} where id = item_id and ${isOneOf(items.id, ids)}`);
}

/**
 * Overwrites what the publisher edited, and gives those items. Where no caller could see the edit, only the keys
 * change, and unannounced.
 */
export async function editItems(tx: Transaction, edits: Edit[], now: number) {
  const { search: _search, ...columns } = getTableColumns(items);
  const editsById = new Map(edits.map((edit) => [edit.id, edit]));
  const stored = await tx
    .select({ ...columns, foundImageUrl: itemFindings.imageUrl })
    .from(items)
    .leftJoin(itemFindings, eq(itemFindings.itemId, items.id))
    .where(isOneOf(items.id, [...editsById.keys()]));

  const rewritten: NonNullable<ReturnType<typeof editOf>>[] = [];
  const rekeyed: Partial<ItemRow>[] = [];
  const reimaged: number[] = [];
  for (const item of stored) {
    const entry = editsById.get(item.id);
    if (!entry) continue;
    const edit = editOf(item, entry, now);
    if (edit) rewritten.push(edit);
    else rekeyed.push({ ...identityOf(entry), id: item.id, urlKey: urlKeyOf(item.url) });
    if (edit?.ogImageUrl && edit.ogImageUrl !== (item.ogImageUrl || item.foundImageUrl)) reimaged.push(item.id);
  }
  for (const rows of [rewritten, rekeyed]) if (rows.length > 0) await tx.execute(updateRows(items, items.id, rows));
  if (reimaged.length > 0) await tx.delete(itemThumbnails).where(isOneOf(itemThumbnails.itemId, reimaged));
  const rewrittenIds = rewritten.map((item) => item.id);
  if (rewrittenIds.length > 0) await reindexParts(tx, rewrittenIds);
  return rewritten;
}
