import { limitsOf, lockFeedLinks } from '@freshet/core/links';
import { isOnlyForFullAccounts } from '@freshet/core/usage';
import {
  all,
  feedLinkAvailability as availability,
  columnsNamed,
  feedDocuments,
  feedLinks,
  type HubPushRow,
  hubLeases,
  hubPushes,
  isOneOf,
  items,
  type Queryable,
  type Transaction,
} from '@freshet/db';
import { FetchError } from '@freshet/net';
import { eq, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { usableDocument } from '../polling/fetch-feed.ts';
import type { Edit } from '../polling/item-edits.ts';
import { parseFeed } from '../polling/parser.ts';
import { announce, saveItems } from '../polling/save-items.ts';
import type { LinkDocument } from '../polling/stored-identities.ts';
import { windowOf } from '../polling/window.ts';
import { isWanted } from './leases.ts';

const MAX_ATTEMPTS = 3;

/** The link that a lease is for, unless it has gone, moved or left that hub, or nobody has room for its items. */
async function loadLink(db: Queryable, leaseId: number) {
  const [target] = await db
    .select({ link: feedLinks, lastSuccessAt: availability.lastSuccessAt, lastDocument: feedDocuments })
    .from(hubLeases)
    .innerJoin(feedLinks, eq(feedLinks.id, hubLeases.feedLinkId))
    .innerJoin(availability, eq(availability.feedLinkId, feedLinks.id))
    .innerJoin(feedDocuments, eq(feedDocuments.feedLinkId, feedLinks.id))
    .where(all(eq(hubLeases.id, leaseId), isWanted, sql`not (${isOnlyForFullAccounts})`));
  return target;
}

const wantPoll = (db: Queryable, leaseId: number) =>
  db.update(hubLeases).set({ wantsPoll: true }).where(eq(hubLeases.id, leaseId));

/** Gives up a push that cannot be saved. A poll then fetches its news. */
async function dropPush({ db }: CollectorOptions, { id, leaseId }: HubPushRow): Promise<undefined> {
  await wantPoll(db, leaseId);
  await db.delete(hubPushes).where(eq(hubPushes.id, id));
}

/**
 * The edits that a push may make. It carries no time, and a hub may deliver late, so each is judged by its entry. Known
 * entries stand for what is stored, so those it displaces leave the set.
 */
async function admitEdits(tx: Transaction, leaseId: number, linkId: number, known: number[], edits: Edit[]) {
  const editsById = new Map(edits.map((edit) => [edit.id, edit]));
  const columns = columnsNamed(items, 'id', 'fingerprint', 'updatedAt', 'editedAt', 'wordCount', 'enclosures');
  const stored = await tx
    .select({ ...columns, hasContent: sql<boolean>`octet_length(content_html) > 0` })
    .from(items)
    .where(isOneOf(items.id, [...editsById.keys()]));
  const polled = new Set(known);
  const admitted: Edit[] = [];
  let needsPoll = false;
  for (const item of stored) {
    const edit = editsById.get(item.id) as Edit;
    const lacksContent = (item.hasContent && !edit.contentHtml) || edit.wordCount < item.wordCount / 2;
    const newerBy = item.updatedAt && edit.updatedAt ? +edit.updatedAt - +item.updatedAt : 0;
    // A hub may push only a title or a summary, so only a poll can say that the publisher meant it.
    if (lacksContent || edit.enclosures.length < item.enclosures.length) needsPoll = true;
    else if (newerBy > 0) admitted.push(edit);
    else if (newerBy === 0) {
      // After an edit, only the publisher can say which version is the later. Until then, the polled one stays.
      if (item.editedAt) needsPoll = true;
      if (item.editedAt && polled.has(item.fingerprint)) continue;
      admitted.push(edit);
      // The overwritten version may come back, and must then be read again.
      polled.delete(item.fingerprint);
    }
  }

  const knownFingerprints = [...polled];
  if (polled.size < known.length)
    await tx.update(feedDocuments).set({ knownFingerprints }).where(eq(feedDocuments.feedLinkId, linkId));
  if (needsPoll) await wantPoll(tx, leaseId);
  return admitted;
}

async function saveDocument(context: CollectorOptions, tx: Transaction, push: HubPushRow, pushed: LinkDocument) {
  const { linkId, document } = pushed;
  await lockFeedLinks(tx, [linkId]);
  await tx.select().from(availability).where(eq(availability.feedLinkId, linkId)).for('no key update');
  // Taking the row is what lets only one copy save it.
  const { count } = await tx.delete(hubPushes).where(eq(hubPushes.id, push.id));
  const target = await loadLink(tx, push.leaseId);
  if (count === 0 || !target) return undefined;

  const now = context.clock.now();
  const known = target.lastDocument.knownFingerprints;
  const admit = (edits: Edit[]) => admitEdits(tx, push.leaseId, linkId, known, edits);
  const { added, updated, removed } = await saveItems(tx, [pushed], context.settings, now, admit);
  if (added.length > 0) {
    await tx
      .update(availability)
      .set({ lastNewItemAt: new Date(now) })
      .where(eq(availability.feedLinkId, linkId));
  }
  if (document.cutShort || document.listed.length + document.deletedGuidKeys.length === 0) {
    await wantPoll(tx, push.leaseId);
  }
  await announce(tx, { added, updated, removed }, now);
  return { added: added.length, updated: updated.length };
}

/**
 * Saves the entries of a push as a poll saves its own. Validators, health, the notice and the link's description are
 * left to polls. It gives undefined when the push was not saved.
 */
export async function savePush(context: CollectorOptions, push: HubPushRow) {
  const { db, clock, settings } = context;
  const target = await loadLink(db, push.leaseId);
  if (!target || push.attempts > MAX_ATTEMPTS) return dropPush(context, push);
  const now = clock.now();
  const parsed = await parseFeed(clock, {
    bytes: push.body,
    url: target.link.url,
    contentType: push.contentType ?? undefined,
    charset: target.link.charset,
    window: windowOf(limitsOf(target.link, settings), target.lastSuccessAt, now),
    now,
    knownFingerprints: usableDocument(context, target) ? target.lastDocument.knownFingerprints : [],
  }).catch(FetchError.ofAny);
  if (!('value' in parsed)) return dropPush(context, push);
  const pushed = { linkId: target.link.id, document: parsed.value, isPartial: true };
  return db.transaction((tx) => saveDocument(context, tx, push, pushed));
}
