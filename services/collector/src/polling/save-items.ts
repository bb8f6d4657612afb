import type { Settings } from '@freshet/base/settings';
import { queueTasksForSaved, restoreItems } from '@freshet/core/items';
import { copyRows, type ItemRow, items, prunedItems, type Transaction, updateRows } from '@freshet/db';
import { sql } from 'drizzle-orm';
import type { ItemContent } from './document.ts';
import { type Identity, identityOf, matchEntries } from './identity.ts';
import { type Edit, editItems } from './item-edits.ts';
import { entriesToSave, type LinkDocument, loadCandidates, reviewPrunedItems } from './stored-identities.ts';
import { timeOf } from './window.ts';

type NewItem = { entry: ItemContent } & Pick<ItemRow, 'feedLinkId' | 'time'>;
type Rekeyed = Identity & Pick<ItemRow, 'id'>;
export type Written = Pick<ItemRow, 'id' | 'feedLinkId' | 'time' | 'url' | 'ogImageUrl' | 'description'>;

/** Keeps one statement, and the time that building it blocks the event loop, small. */
const ROWS_PER_STATEMENT = 200;

function* batchesOf<T>(rows: T[]): Generator<T[]> {
  for (let i = 0; i < rows.length; i += ROWS_PER_STATEMENT) yield rows.slice(i, i + ROWS_PER_STATEMENT);
}

/**
 * COPY returns nothing, so ids are taken first. The statement also gives the search index room to merge its pending
 * entries in one pass, where the default `work_mem` would make it take two.
 */
const takeIds = (tx: Transaction, count: number) =>
  tx.execute<{ id: string }>(sql`
    select nextval(sequence) as id
    from cast(pg_get_serial_sequence('items', 'id') as regclass) sequence, set_config('work_mem', '32MB', true),
      generate_series(1, ${count})`);

async function insertItems(tx: Transaction, newItems: NewItem[], fetchedAt: Date): Promise<Written[]> {
  const written: Written[] = [];
  for (const batch of batchesOf(newItems)) {
    const ids = await takeIds(tx, batch.length);
    const rows = batch.map(({ entry, feedLinkId, time }, i) => ({
      id: Number(ids[i]?.id),
      feedLinkId,
      time,
      fetchedAt,
      ...entry,
    }));
    await copyRows(tx, items, rows);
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
  admitEdits = async (edits: Edit[]) => edits,
): Promise<{ added: Written[]; updated: Written[] }> {
  const later = documents.filter(({ isFirst }) => !isFirst);
  const candidates = await loadCandidates(tx, later);

  const newItems: NewItem[] = [];
  const edits: Edit[] = [];
  const prunedEdits: Rekeyed[] = [];
  const returningIds: number[] = [];
  const unhidden: Written[] = [];
  for (const { linkId, document } of documents) {
    const stored = candidates.get(linkId) ?? [];
    const matches = matchEntries(entriesToSave(document), document.listed, stored);
    for (const entry of document.changedEntries) {
      const match = matches.get(entry);
      if (match && !match.mayReturn) continue;
      if (match) returningIds.push(match.id);
      // What comes back keeps its time, so it is not new to those for whom it has expired.
      const time = match?.time ?? new Date(timeOf(entry.publishedAt, now));
      if (match && !match.isPruned) unhidden.push({ ...entry, feedLinkId: linkId, time, id: match.id });
      else newItems.push({ entry, feedLinkId: linkId, time });
    }
    for (const [entry, { id, fingerprint, isPruned }] of matches) {
      if (fingerprint === entry.fingerprint) continue;
      if (isPruned) prunedEdits.push({ ...identityOf(entry), id });
      else edits.push({ ...entry, id });
    }
  }

  await restoreItems(tx, returningIds);
  const added = await insertItems(tx, newItems, new Date(now));
  const updated: Written[] = [];
  for (const batch of batchesOf(await admitEdits(edits))) updated.push(...(await editItems(tx, batch, now)));
  if (prunedEdits.length > 0) await tx.execute(updateRows(prunedItems, prunedItems.id, prunedEdits));
  await reviewPrunedItems(tx, later, now);

  await queueTasksForSaved(tx, settings, { added, updated });
  return { added: [...unhidden, ...added], updated };
}
