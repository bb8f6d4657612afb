import { deserialize } from 'node:v8';
import { MINUTE, SECOND } from '@freshet/base/clock';
import { invalid, refusal } from '@freshet/base/errors';
import { MB } from '@freshet/base/settings';
import { OverLimitError, threadPool } from '@freshet/base/threads';
import { type Caller, requireRole } from '@freshet/core/access';
import {
  addWaitingMarks,
  applyWaitingMarks,
  type ItemContent,
  type ItemState,
  loadMatcher,
  lockStates,
  mergeStates,
  writeStates,
} from '@freshet/core/items';
import { lockFeedLinks } from '@freshet/core/links';
import { type AccountEdit, addOwnItems, editAccount, type OwnItem } from '@freshet/core/subscriptions';
import { batchesOf, subscriptions, waitingMarks } from '@freshet/db';
import type { ImportItemsRequest } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import type { App } from '../app.ts';
import type * as tasks from '../import-thread.ts';
import type { ImportedFile, Mark } from '../import-thread.ts';
import importThread from '../import-thread.ts?thread';

const MAX_SIZE = 256 * MB;
/** For an API key or a JWT. */
const MAX_WAITING_MARKS = 1_000_000;
const ROWS_PER_STATEMENT = 5000;

/** The heap holds the largest file twice over, as text of two bytes a character. */
const threads = threadPool<typeof tasks>({
  file: importThread,
  maxThreads: 1,
  heapMb: 2048,
  idleTimeout: 5 * SECOND,
  isBackground: true,
});

async function parseFile({ clock }: App, json: Uint8Array): Promise<ImportedFile> {
  const tooLarge = (problem: string) =>
    refusal('REQUEST_TOO_LARGE', `json ${problem}; split the file`, { field: 'json' });
  if (json.length > MAX_SIZE) throw tooLarge(`has ${json.length} bytes, and the limit is ${MAX_SIZE / MB} MB`);
  const file = await threads.run('readImportedFile', json, { clock, timeLimit: 5 * MINUTE }).catch((error: unknown) => {
    throw error instanceof OverLimitError ? tooLarge('takes too much time or memory to read') : error;
  });
  if ('refusal' in file) throw invalid('json', file.refusal);
  return file;
}

/** The items to make for the marks that are `missing`, in the file's batches. */
function* standInsFor({ held }: ImportedFile, missing: Set<Mark>, now: number): Generator<OwnItem[]> {
  for (const { marks, contents } of held.filter((batch) => batch.marks.some((mark) => missing.has(mark)))) {
    const entries: ItemContent[] = deserialize(contents);
    yield entries.flatMap((entry, index) => {
      const mark = marks[index] as Mark;
      return missing.has(mark) ? { entry, state: mark.state, time: new Date(Math.min(mark.time ?? now, now)) } : [];
    });
  }
}

/** Adds to the states of items, and then applies the marks whose items a poll stored while the import was under way. */
async function markItems(edit: AccountEdit, wanted: Map<number, ItemState>): Promise<void> {
  const { tx, accountId, now } = edit;
  const followed = await tx
    .select({ id: subscriptions.feedLinkId })
    .from(subscriptions)
    .where(eq(subscriptions.accountId, accountId));
  // From here polls wait, and they then see the marks. So this comes last, and holds them up only briefly.
  const linkIds = await lockFeedLinks(
    tx,
    followed.map((link) => link.id),
  );
  for (const ids of batchesOf([...wanted.keys()], ROWS_PER_STATEMENT)) {
    const locked = await lockStates(tx, accountId, ids);
    const merged = locked.map((item) => ({
      ...item,
      after: mergeStates(item.state, wanted.get(item.itemId) ?? item.state),
    }));
    edit.changes.push(...(await writeStates(tx, accountId, merged, now)));
  }
  edit.changes = edit.changes.concat(await applyWaitingMarks(tx, accountId, linkIds, now));
}

async function saveFile(edit: AccountEdit, file: ImportedFile) {
  const { tx, caller, accountId, now } = edit;
  const held = file.held.flatMap((batch) => batch.marks);
  const marks = [...held, ...file.others];
  const match = await loadMatcher(
    tx,
    accountId,
    marks.map((mark) => mark.keys),
  );
  const found = marks.map((mark) => ({ mark, ...match(mark.keys) }));
  const isMatched = ({ itemIds, ownId }: (typeof found)[number]) => itemIds.length > 0 || ownId !== undefined;
  const matched = found.filter(isMatched);
  const wanted = new Map<number, ItemState>();
  for (const { mark, itemIds, ownId = 0 } of matched) {
    for (const id of itemIds.length > 0 ? itemIds : [ownId])
      wanted.set(id, mergeStates(wanted.get(id) ?? mark.state, mark.state));
  }

  const missing = found
    .slice(0, held.length)
    .filter((it) => !isMatched(it))
    .map(({ mark }) => mark);
  const unseen = found
    .slice(held.length)
    .filter((it) => !isMatched(it) && it.mark.state.read)
    .map(({ mark }) => mark);
  const standInIds = await addOwnItems(edit, missing.length, standInsFor(file, new Set(missing), now));
  const importedAt = new Date(now);
  const waiting = [...missing, ...unseen].map(({ keys }, index) => ({
    accountId,
    importedAt,
    standInId: standInIds[index] ?? null,
    ...keys,
  }));
  for (const batch of batchesOf(waiting, ROWS_PER_STATEMENT)) await addWaitingMarks(tx, batch);
  if (caller.isBounded && (await tx.$count(waitingMarks, eq(waitingMarks.accountId, accountId))) > MAX_WAITING_MARKS)
    throw refusal('ACCOUNT_LIMIT', `more than ${MAX_WAITING_MARKS} imported entries would be waiting for their feeds`);

  for (const { note } of wanted.values()) if (note) (await edit.loadRoom()).takeBytes(Buffer.byteLength(note));
  await markItems(edit, wanted);
  caller.signal.throwIfAborted();
  return { matched: matched.length, created: missing.length, waiting: unseen.length };
}

export async function importItems(app: App, caller: Caller, { json }: ImportItemsRequest) {
  requireRole(caller, 'member');
  const file = await parseFile(app, json);
  const counts = await editAccount(app, caller, (edit) => saveFile(edit, file));
  return { ...counts, rejected: file.rejected, reasons: file.reasons };
}
