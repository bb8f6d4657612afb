import { batchesOf } from '@freshet/base/collections';
import type { Settings } from '@freshet/base/settings';
import {
  appendChanges,
  appendRemovals,
  type Identity,
  ITEMS_PER_STATEMENT,
  insertItems,
  markArrivals,
  type NewItem,
  queueTasksForSaved,
  restoreItems,
  type Written,
  withdrawItems,
} from '@freshet/core/items';
import { prunedItems, type Transaction, updateRows } from '@freshet/db';
import { identityOf, matchEntries } from './identity.ts';
import { type Edit, editItems } from './item-edits.ts';
import { entriesToSave, type LinkDocument, loadCandidates, reviewPrunedItems } from './stored-identities.ts';
import { mayMeanToday, timeOf } from './window.ts';

/** A new item's time. Counted from midnight in UTC, a post of an American evening would be too old to show on arrival. */
function arrivalTimeOf({ publishedAt }: Identity, { isFirst, undatedAt }: LinkDocument, now: number): number {
  if (undatedAt !== undefined) return publishedAt ? timeOf(publishedAt, now) : undatedAt;
  return !isFirst && mayMeanToday(publishedAt, now) ? now : timeOf(publishedAt, now);
}

/** Writes the documents' new, edited and deleted entries. The links must be locked. A first document has nothing to match. */
export async function saveItems(
  tx: Transaction,
  documents: LinkDocument[],
  settings: Settings,
  now: number,
  admitEdits = async (edits: Edit[]) => edits,
) {
  const deletions = documents.flatMap(({ linkId, document: { deletedGuidKeys: guidKeys } }) =>
    guidKeys.length > 0 ? { linkId, guidKeys } : [],
  );
  const removed = await withdrawItems(tx, deletions);
  const later = documents.filter(({ isFirst }) => !isFirst);
  const candidates = await loadCandidates(tx, later);

  const newItems: NewItem[] = [];
  const edits: Edit[] = [];
  const prunedEdits: (Identity & { id: number })[] = [];
  /** For each pruned item that comes back, its place among `newItems`. */
  const returning = new Map<number, number>();
  const unhidden: Written[] = [];
  for (const toSave of documents) {
    const { linkId, document } = toSave;
    const stored = candidates(linkId);
    const matches = matchEntries(entriesToSave(document), document.listed, stored, document.changedEntries);
    for (const entry of document.changedEntries) {
      const match = matches.get(entry);
      if (match && !match.mayReturn) continue;
      if (match?.isPruned) returning.set(match.id, newItems.length);
      // What comes back keeps its time, so it is not new to those for whom it has expired.
      const time = match?.time ?? new Date(arrivalTimeOf(entry, toSave, now));
      if (match && !match.isPruned) unhidden.push({ ...entry, feedLinkId: linkId, time, id: match.id });
      else newItems.push({ entry, feedLinkId: linkId, time });
    }
    for (const [entry, { id, fingerprint, isPruned }] of matches) {
      if (fingerprint === entry.fingerprint) continue;
      if (isPruned) prunedEdits.push({ ...identityOf(entry), id });
      else edits.push({ ...entry, id });
    }
  }

  const added = await insertItems(tx, newItems, new Date(now));
  const newIds = new Map(unhidden.map(({ id }) => [id, id]));
  for (const [formerId, place] of returning) newIds.set(formerId, (added[place] as Written).id);
  await restoreItems(tx, newIds);
  const updated: Written[] = [];
  for (const batch of batchesOf(await admitEdits(edits), ITEMS_PER_STATEMENT))
    updated.push(...(await editItems(tx, batch, now)));
  if (prunedEdits.length > 0) await tx.execute(updateRows(prunedItems, prunedItems.id, prunedEdits));
  await reviewPrunedItems(tx, later, now);

  await queueTasksForSaved(tx, settings, { added, updated });
  return { added: [...unhidden, ...added], updated, removed };
}

/** Logs what was saved, once the new items have the marks that waited for them. It must end the transaction. */
export async function announce(
  tx: Transaction,
  { added, updated, removed }: Awaited<ReturnType<typeof saveItems>>,
  now: number,
  { isBackfill = false } = {},
): Promise<void> {
  const idsOf = (written: Written[]) => written.map((item) => item.id);
  await markArrivals(tx, added, now);
  await appendRemovals(tx, removed, now);
  await appendChanges(tx, idsOf(added), idsOf(updated), { isBackfill });
}
