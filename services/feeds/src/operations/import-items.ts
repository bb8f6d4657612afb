import { readFile } from 'node:fs/promises';
import { deserialize } from 'node:v8';
import { MINUTE, SECOND } from '@freshet/base/clock';
import { batchesOf } from '@freshet/base/collections';
import { OWN_LINK_URL } from '@freshet/base/contract';
import { invalid, refusal } from '@freshet/base/errors';
import { OverLimitError, threadPool } from '@freshet/base/threads';
import { urlKeyOf } from '@freshet/content/keys.ts';
import { type Caller, requireRole } from '@freshet/core/access';
import {
  addWaitingMarks,
  applyWaitingMarks,
  countWaitingMarks,
  holds,
  type ItemContent,
  type ItemState,
  loadMatcher,
  lockStates,
  MAX_WAITING_MARKS,
  mergeStates,
  ofItsState,
  writeStates,
} from '@freshet/core/items';
import { holdsItem, loadPrivateFeedKeys, lockFeedLinks, markItemsPrivate } from '@freshet/core/links';
import { type AccountEdit, type AddOwnItems, editAccount, openOwnLink } from '@freshet/core/subscriptions';
import { isOneOf, itemStates, items, subscriptions } from '@freshet/db';
import { sql } from 'drizzle-orm';
import type { App } from '../app.ts';
import type * as tasks from '../import-thread.ts';
import type { ImportedFile, Mark } from '../import-thread.ts';
import importThread from '../import-thread.ts?thread';

const STATES_PER_STATEMENT = 1000;
const OWN_FEED_KEY = urlKeyOf(OWN_LINK_URL);

const threads = threadPool<typeof tasks>({
  file: importThread,
  maxThreads: 1,
  heapMb: 160,
  idleTimeout: SECOND,
  isBackground: true,
});

async function parseFile({ clock }: App, path: string): Promise<ImportedFile> {
  const file = await threads.run('readImportedFile', path, { clock, timeLimit: 5 * MINUTE }).catch((error: unknown) => {
    if (!(error instanceof OverLimitError)) throw error;
    throw refusal('REQUEST_TOO_LARGE', 'json takes too much time or memory to read; split the file', { field: 'json' });
  });
  if ('refusal' in file) throw invalid('json', file.refusal);
  return file;
}

/** A batch of the file, with the account's items for each mark that has any, by the mark's index. */
type Batch = ImportedFile['batches'][number] & { matches: Map<number, number[]> };

const loadList = async <Value>(path: string): Promise<Value[]> => deserialize(await readFile(path));

/** Whether an entry came from behind a login. */
type IsPrivate = (mark: Mark) => boolean;

type Matcher = Awaited<ReturnType<typeof loadMatcher>>;

/**
 * An entry of another Freshet's own link may be the copy of a feed's item here, and no longer says of which feed. A copy
 * keeps its item's time, which tells it from a page that was saved at the same URL. Gives the id of each one's original.
 */
async function loadOriginals({ tx, accountId }: AccountEdit, marks: Mark[], match: Matcher) {
  const copies = marks
    .filter(({ keys }) => keys.feedKey === OWN_FEED_KEY)
    .map((mark) => ({ mark, ...match({ ...mark.keys, isOnlyInFeed: false, isGuidGlobal: true }) }))
    .filter(({ itemIds, ownId }) => itemIds.length > 0 && ownId === undefined);
  const originals = new Map<Mark, number>();
  if (copies.length === 0) return originals;
  const ids = copies.flatMap(({ itemIds }) => itemIds);
  const rows = await tx
    .select({ id: items.id, time: items.time, isHeld: sql<boolean>`${holdsItem} is true` })
    .from(items)
    .leftJoin(itemStates, ofItsState(accountId))
    .where(isOneOf(items.id, ids));
  const byId = new Map(rows.map((row) => [row.id, row]));
  for (const { mark, itemIds } of copies) {
    const twins = itemIds.flatMap((id) => byId.get(id) ?? []).filter(({ time }) => +time === mark.time);
    // Several feeds may have the article, and only one that is held was exported with its content.
    const original = twins.find(({ isHeld }) => isHeld) ?? twins[0];
    if (original) originals.set(mark, original.id);
  }
  return originals;
}

/** Everything is matched before anything is made, so that one entry of the file is never taken for another. */
async function matchBatches(edit: AccountEdit, file: ImportedFile, isPrivate: IsPrivate) {
  const { tx, accountId, caller } = edit;
  const batches: Batch[] = [];
  const counts = { matched: 0, created: 0, waiting: 0 };
  for (const paths of file.batches) {
    caller.signal.throwIfAborted();
    const marks = await loadList<Mark>(paths.marks);
    const sought = marks.map((mark) => mark.keys);
    const match = await loadMatcher(tx, accountId, sought);
    const originals = await loadOriginals(edit, marks, match);
    const matches: Batch['matches'] = new Map();
    const privateIds: number[] = [];
    for (const [index, mark] of marks.entries()) {
      const { keys, state } = mark;
      const { itemIds, ownId } = match(keys);
      const soleId = ownId ?? originals.get(mark);
      if (ownId !== undefined && isPrivate(mark)) privateIds.push(ownId);
      if (itemIds.length > 0) matches.set(index, itemIds);
      else if (soleId !== undefined) matches.set(index, [soleId]);
      else if (holds(state)) counts.created++;
      else if (state.read) counts.waiting++;
      if (state.note && matches.has(index)) (await edit.loadRoom()).takeBytes(Buffer.byteLength(state.note));
    }
    if (privateIds.length > 0) await markItemsPrivate(tx, privateIds);
    counts.matched += matches.size;
    batches.push({ ...paths, matches });
  }
  return { batches, counts };
}

/** Makes items of the batch's missing entries that are held, and keeps the marks of all that are missing. */
async function keepMissing(edit: AccountEdit, batch: Batch, isPrivate: IsPrivate, addItems?: AddOwnItems) {
  const { tx, accountId, now } = edit;
  edit.caller.signal.throwIfAborted();
  const marks = await loadList<Mark>(batch.marks);
  const missing = new Set(marks.filter((_, index) => !batch.matches.has(index)));
  const contents = await loadList<ItemContent>(batch.contents);
  const held = marks
    .filter((mark) => holds(mark.state))
    .flatMap((mark, index) => (missing.has(mark) ? { mark, entry: contents[index] as ItemContent } : []))
    .sort((a, b) => (a.mark.time ?? 0) - (b.mark.time ?? 0));
  const ids = await addItems?.(
    held.map(({ mark, entry }) => ({
      entry: { ...entry, isPrivate: isPrivate(mark) },
      state: mark.state,
      time: new Date(Math.min(mark.time ?? now, now)),
    })),
  );
  const onlyRead = [...missing].filter(({ state }) => state.read && !holds(state));
  const waiting = [...held.map(({ mark }) => mark), ...onlyRead].map(({ keys }, index) => ({
    accountId,
    importedAt: new Date(now),
    standInId: ids?.[index] ?? null,
    ...keys,
  }));
  if (waiting.length > 0) await addWaitingMarks(tx, waiting);
}

/** Adds to the states of items, and then applies the marks whose items a poll stored while the import was under way. */
async function markItems(edit: AccountEdit, batches: Batch[]): Promise<void> {
  const { tx, accountId, now } = edit;
  const followed = sql`select feed_link_id from ${subscriptions} where account_id = ${accountId} and added_url <> ${OWN_LINK_URL}`;
  // From here polls wait, and they then see the marks. So this comes last, and holds them up only briefly.
  const linkIds = await lockFeedLinks(tx, followed);
  for (const batch of batches.filter(({ matches }) => matches.size > 0)) {
    const wanted = new Map<number, ItemState>();
    for (const [index, { state }] of (await loadList<Mark>(batch.marks)).entries()) {
      for (const id of batch.matches.get(index) ?? []) wanted.set(id, mergeStates(wanted.get(id) ?? state, state));
    }
    for (const ids of batchesOf([...wanted.keys()], STATES_PER_STATEMENT)) {
      const locked = await lockStates(tx, accountId, ids);
      for (const item of locked) item.after = mergeStates(item.state, wanted.get(item.itemId) ?? item.state);
      edit.changes.push(...(await writeStates(tx, accountId, locked, now)));
    }
  }
  edit.changes = edit.changes.concat(await applyWaitingMarks(tx, accountId, linkIds, now));
}

async function saveFile(edit: AccountEdit, file: ImportedFile) {
  const { tx, caller, accountId } = edit;
  const privateFeedKeys = new Set(await loadPrivateFeedKeys(tx, accountId));
  const isPrivate: IsPrivate = (mark) => mark.isPrivate || privateFeedKeys.has(mark.keys.feedKey);
  const { batches, counts } = await matchBatches(edit, file, isPrivate);
  const addItems = counts.created > 0 ? await openOwnLink(edit, counts.created) : undefined;
  for (const batch of batches) await keepMissing(edit, batch, isPrivate, addItems);
  if (caller.isBounded && (await countWaitingMarks(tx, accountId)) > MAX_WAITING_MARKS)
    throw refusal('ACCOUNT_LIMIT', `more than ${MAX_WAITING_MARKS} imported entries would be waiting for their feeds`);

  await markItems(edit, batches);
  caller.signal.throwIfAborted();
  return counts;
}

/** Imports the file at `path`, and writes its batches beside it. Only one batch is in memory at a time. */
export async function importItems(app: App, caller: Caller, path: string) {
  requireRole(caller, 'member');
  const file = await parseFile(app, path);
  const counts = await editAccount(app, caller, (edit) => saveFile(edit, file));
  return { ...counts, rejected: file.rejected, reasons: file.reasons };
}
