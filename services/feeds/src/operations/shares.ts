import { hash, randomBytes } from 'node:crypto';
import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { MAX_NAME_LENGTH } from '@freshet/base/contract';
import { invalid, refusal, unknownId } from '@freshet/base/errors';
import { type Caller, logChange, requireRole } from '@freshet/core/access';
import { loadSelection } from '@freshet/core/items';
import { lockAccount } from '@freshet/core/links';
import { checkText, pageById, parseId } from '@freshet/core/requests.ts';
import { all, type ShareRow, shares } from '@freshet/db';
import type { CreateShareRequest, DeleteShareRequest, ListSharesRequest } from '@freshet/proto';
import { eq, gt } from 'drizzle-orm';
import type { App } from '../app.ts';

export const SHARE_ROUTE = '/shares/';

const MAX_SHARES = 100;

/** A secret is 256 random bits, which nobody can search for, so a fast hash without salt is enough. */
const hashOf = (secret: string) => hash('sha256', secret);

export const shareUrl = ({ publicUrl }: App, secret: string, extension: string): string =>
  `${publicUrl()}${SHARE_ROUTE}${secret}.${extension}`;

/** Never cached, so that deleting a share ends it at once on every copy. */
export async function findShare({ db }: App, secret: string): Promise<ShareRow | undefined> {
  const [share] = await db
    .select()
    .from(shares)
    .where(eq(shares.hash, hashOf(secret)));
  return share;
}

function toShare({ id, title, feedLinkIds, channel, query, label, saved, includePrivate, createdAt }: ShareRow) {
  const selection = { feedLinkIds: feedLinkIds.map(String), channel, query, label, saved, includePrivate };
  return { id: String(id), title, ...selection, createdAt: timestampFromDate(createdAt) };
}

export async function createShare(app: App, caller: Caller, request: CreateShareRequest) {
  requireRole(caller, 'member');
  const { accountId } = caller;
  const { query, saved, includePrivate } = request;
  checkText('title', request.title, MAX_NAME_LENGTH);
  if (query.includes('\0')) throw invalid('query', 'must not hold control characters');
  const { linkIds, channel, label = '' } = await loadSelection(app.db, caller, request);
  const secret = randomBytes(32).toString('base64url');

  const [row] = await app.db.transaction(async (tx) => {
    await lockAccount(tx, accountId);
    if ((await tx.$count(shares, eq(shares.accountId, accountId))) >= MAX_SHARES) {
      throw refusal('ACCOUNT_LIMIT', `an account has at most ${MAX_SHARES} shares: delete one first`);
    }
    return tx
      .insert(shares)
      .values({
        accountId,
        hash: hashOf(secret),
        title: request.title.trim() || 'Shared items',
        feedLinkIds: linkIds,
        channel: channel?.name ?? '',
        query,
        label,
        saved,
        includePrivate,
        createdAt: new Date(app.clock.now()),
      })
      .returning();
  });
  logChange(app, caller, { shareId: row?.id }, 'a share was made');
  return { share: row && toShare(row), url: shareUrl(app, secret, 'atom') };
}

export async function listShares({ db }: App, caller: Caller, request: ListSharesRequest) {
  requireRole(caller, 'member');
  const { page, nextPageToken } = await pageById('shares', request, (afterId, limit) =>
    db
      .select()
      .from(shares)
      .where(all(eq(shares.accountId, caller.accountId), gt(shares.id, afterId)))
      .orderBy(shares.id)
      .limit(limit),
  );
  return { shares: page.map(toShare), nextPageToken };
}

export async function deleteShare({ db, log }: App, caller: Caller, { shareId }: DeleteShareRequest) {
  requireRole(caller, 'member');
  const { count } = await db
    .delete(shares)
    .where(all(eq(shares.accountId, caller.accountId), eq(shares.id, parseId(shareId))));
  if (count === 0) throw unknownId('share_id', 'share', shareId);
  logChange({ log }, caller, { shareId: parseId(shareId) }, 'a share was deleted');
  return {};
}
