import { type ItemRow, insertRows, isOneOf, items, prunedItems, type Transaction, updateRows } from '@freshet/db';
import { queueTasksForSaved } from '@freshet/items';
import { searchVector } from '@freshet/items/search';
import type { Settings } from '@freshet/settings';
import { sql } from 'drizzle-orm';
import type { ItemContent } from './document.ts';
import { type Identity, identityOf, matchEntries } from './identity.ts';
import { type LinkDocument, loadCandidates, reviewPrunedItems } from './stored-identities.ts';
import { timeOf } from './window.ts';

type NewItem = ItemContent & Pick<ItemRow, 'feedLinkId' | 'fetchedAt' | 'time'>;
type Edit = ItemContent & Pick<ItemRow, 'id'>;
export type Written = Pick<ItemRow, 'id' | 'feedLinkId' | 'time' | 'url' | 'ogImageUrl' | 'description'>;

/** Keeps one statement, and the time that building it blocks the event loop, small. */
const ROWS_PER_STATEMENT = 200;

function* batchesOf<T>(rows: T[]): Generator<T[]> {
  for (let i = 0; i < rows.length; i += ROWS_PER_STATEMENT) yield rows.slice(i, i + ROWS_PER_STATEMENT);
}

async function insertItems(tx: Transaction, rows: NewItem[]): Promise<Written[]> {
  const written: Written[] = [];
  for (const batch of batchesOf(rows)) {
    const ids = await tx.execute<{ id: string }>(sql`${insertRows(items, batch)} returning id`);
    written.push(...batch.map((row, i) => ({ ...row, id: Number(ids[i]?.id) })));
  }
  return written;
}

/** Overwrites what the publisher edited, but never erases an image or description that it merely lacks. */
async function editItems(tx: Transaction, edits: Edit[]): Promise<Written[]> {
  const written: Written[] = [];
  for (const batch of batchesOf(edits)) {
    const { id, feedLinkId, time, ogImageUrl, description } = items;
    const stored = await tx
      .select({ id, feedLinkId, time, ogImageUrl, description })
      .from(items)
      .where(
        isOneOf(
          id,
          batch.map((edit) => edit.id),
        ),
      );
    const storedById = new Map(stored.map((item) => [item.id, item]));
    const reimaged: number[] = [];
    const rows = batch.flatMap((edit) => {
      const before = storedById.get(edit.id);
      if (!before) return [];
      const row = { ...before, ...edit, ogImageUrl: edit.ogImageUrl || before.ogImageUrl };
      if (row.ogImageUrl !== before.ogImageUrl) reimaged.push(row.id);
      if (row.description) return row;
      // An entry with no description has no content text either.
      const kept = { ...row, description: before.description };
      return { ...kept, search: searchVector(kept) };
    });
    await tx.execute(updateRows(items, id, rows));
    if (reimaged.length > 0) {
      await tx
        .update(items)
        .set({ thumbnailWidth: null, thumbnailHeight: null, thumbhash: null })
        .where(isOneOf(id, reimaged));
    }
    written.push(...rows);
  }
  return written;
}

/** Writes the documents' new and edited entries. The links must be locked. A link's first document has nothing to match. */
export async function saveItems(
  tx: Transaction,
  documents: (LinkDocument & { isFirst: boolean })[],
  settings: Settings,
  now: number,
): Promise<{ added: Written[]; updated: Written[] }> {
  const later = documents.filter(({ isFirst }) => !isFirst);
  const candidates = await loadCandidates(
    tx,
    later.filter(({ document }) => document.unsettled.length > 0),
  );

  const newItems: NewItem[] = [];
  const edits: Edit[] = [];
  const prunedEdits: (Identity & { id: number })[] = [];
  for (const { linkId, document } of documents) {
    const matches = matchEntries(document.unsettled, document.listed, candidates.get(linkId) ?? []);
    for (const entry of document.unsettled) {
      const item = matches.get(entry);
      if (item?.fingerprint === entry.fingerprint) continue;
      if (item?.isPruned) prunedEdits.push({ ...identityOf(entry), id: item.id });
      else if (item) edits.push({ ...entry, id: item.id });
      else
        newItems.push({
          ...entry,
          feedLinkId: linkId,
          fetchedAt: new Date(now),
          time: new Date(timeOf(entry.publishedAt, now)),
        });
    }
  }

  const added = await insertItems(tx, newItems);
  const updated = await editItems(tx, edits);
  if (prunedEdits.length > 0) await tx.execute(updateRows(prunedItems, prunedItems.id, prunedEdits));
  await reviewPrunedItems(tx, later, now);

  await queueTasksForSaved(tx, settings, { added, updated });
  return { added, updated };
}
