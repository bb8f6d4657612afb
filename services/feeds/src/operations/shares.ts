import { randomBytes } from 'node:crypto';
import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { MAX_NAME_LENGTH } from '@freshet/base/contract';
import { type Caller, logChange, requireRole } from '@freshet/core/access';
import { Grants } from '@freshet/core/accounts';
import { loadSelectionToStore } from '@freshet/core/items';
import { checkText, pageById } from '@freshet/core/requests.ts';
import { hashOfToken } from '@freshet/core/secrets';
import { type ShareRow, shares } from '@freshet/db';
import type { CreateShareRequest, DeleteShareRequest, ListSharesRequest } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import type { App } from '../app.ts';

export const SHARE_ROUTE = '/shares/';

const grants = new Grants(shares, { noun: 'share', field: 'share_id', verb: 'delete', max: 100 });

export const shareUrl = ({ publicUrl }: App, secret: string, extension: string): string =>
  `${publicUrl()}${SHARE_ROUTE}${secret}.${extension}`;

/** Never cached, so that deleting a share ends it at once on every copy. */
export async function findShare({ db }: App, secret: string): Promise<ShareRow | undefined> {
  const [share] = await db
    .select()
    .from(shares)
    .where(eq(shares.hash, hashOfToken(secret)));
  return share;
}

function toShare({ id, title, feedLinkIds, channel, query, label, saved, includePrivate, createdAt }: ShareRow) {
  const selection = { feedLinkIds: feedLinkIds.map(String), channel, query, label, saved, includePrivate };
  return { id: String(id), title, ...selection, createdAt: timestampFromDate(createdAt) };
}

export async function createShare(app: App, caller: Caller, request: CreateShareRequest) {
  requireRole(caller, 'member');
  checkText('title', request.title, MAX_NAME_LENGTH);
  const { selection, columns } = await loadSelectionToStore(app.db, caller, request);
  const secret = randomBytes(32).toString('base64url');
  const values = {
    ...columns,
    accountId: caller.accountId,
    hash: hashOfToken(secret),
    title: request.title.trim() || 'Shared items',
    label: selection.label ?? '',
    saved: request.saved,
    includePrivate: request.includePrivate,
    createdAt: new Date(app.clock.now()),
  };
  const [row] = await grants.add(app.db, caller, (tx) => tx.insert(shares).values(values).returning());
  logChange(app, caller, { shareId: row?.id }, 'a share was made');
  return { share: row && toShare(row), url: shareUrl(app, secret, 'atom') };
}

export async function listShares({ db }: App, caller: Caller, request: ListSharesRequest) {
  requireRole(caller, 'member');
  const { page, nextPageToken } = await pageById('shares', request, (afterId, limit) =>
    db.select().from(shares).where(grants.after(caller, afterId)).orderBy(shares.id).limit(limit),
  );
  return { shares: page.map(toShare), nextPageToken };
}

export async function deleteShare({ db, log }: App, caller: Caller, { shareId }: DeleteShareRequest) {
  requireRole(caller, 'member');
  await grants.delete(db, caller, shareId);
  logChange({ log }, caller, { shareId: Number(shareId) }, 'a share was deleted');
  return {};
}
