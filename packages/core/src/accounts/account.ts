import { toJson } from '@bufbuild/protobuf';
import { invalid, quote, refusal } from '@freshet/base/errors';
import { accounts, DEFAULT_ACCOUNT_ID, feedLinks, itemStates, subscriptions } from '@freshet/db';
import {
  type AccountLimits,
  type DeleteAccountRequest,
  type FeedLinkOverrides,
  FeedLinkOverridesSchema,
  Role,
  type UpdateAccountRequest,
} from '@freshet/proto';
import { eq, sql } from 'drizzle-orm';
import {
  ACCOUNT_NAME_RULE,
  accountDeleted,
  type Caller,
  findAccountId,
  isAccountName,
  logChange,
  requireRole,
} from '../access/index.ts';
import { dropOwnCachedArticles, lockAccount, lockFeedLinks, reconcileLinks } from '../links/index.ts';
import {
  type AccountEdit,
  checkLimits,
  defaultsToWire,
  editAccount,
  NO_OVERRIDES,
  overrideMany,
  readCommonOverrides,
  restFor,
} from '../subscriptions/index.ts';
import { recheckIfFull } from '../usage/index.ts';
import type { App } from './app.ts';
import { limitsToWire, loadOwnLimits } from './usage.ts';

const ROLES = { admin: Role.ADMIN, member: Role.MEMBER, reader: Role.READER };

export async function getCaller({ db }: App, { accountId, role, unmadeAccountName }: Caller) {
  if (unmadeAccountName) return { account: unmadeAccountName, role: ROLES[role] };
  const [account] = await db
    .select({ name: accounts.name, defaults: accounts.defaultOverrides })
    .from(accounts)
    .where(eq(accounts.id, accountId));
  if (!account) throw accountDeleted();
  return { account: account.name, role: ROLES[role], defaultOverrides: defaultsToWire(account.defaults) };
}

const MAX_COUNT = 1_000_000;

/** Gives them as they are stored. */
function readDefaults(app: App, caller: Caller, given: FeedLinkOverrides) {
  const defaults = readCommonOverrides(given, restFor(caller, app.settings), 'cannot be a default');
  checkLimits({ ...NO_OVERRIDES, ...defaults }, app.settings);
  return { defaultOverrides: Object.keys(defaults).length > 0 ? toJson(FeedLinkOverridesSchema, given) : null };
}

function readLimits(caller: Caller, { maxLinks, maxBytes, callsPerSecond }: AccountLimits) {
  requireRole(caller, 'admin');
  function read(field: string, given: number | bigint | undefined, least: number, most: number): number | null {
    if (given === undefined) return null;
    const limit = Number(given);
    if (limit === 0 || (limit >= least && limit <= most)) return limit;
    throw invalid(field, `must be from ${least} to ${most}, or 0 for no limit`);
  }
  return {
    maxLinks: read('max_links', maxLinks, 1, MAX_COUNT),
    maxBytes: read('max_bytes', maxBytes, 1, Number.MAX_SAFE_INTEGER),
    callsPerSecond: read('calls_per_second', callsPerSecond, 0.01, MAX_COUNT),
  };
}

async function applyDefaults(edit: AccountEdit): Promise<void> {
  const isOwn = eq(subscriptions.accountId, edit.accountId);
  const stored = await edit.tx.select().from(subscriptions).where(isOwn);
  await lockFeedLinks(edit.tx, sql`select feed_link_id from ${subscriptions} where ${isOwn}`);
  await overrideMany(edit, stored, {});
}

export async function updateAccount(app: App, caller: Caller, request: UpdateAccountRequest) {
  requireRole(caller, 'member');
  const { accountId } = caller;
  const ownLimits = request.limits && readLimits(caller, request.limits);
  const defaults = request.defaultOverrides && readDefaults(app, caller, request.defaultOverrides);
  if (ownLimits || defaults) {
    await editAccount(app, caller, async (edit) => {
      await edit.tx
        .update(accounts)
        .set({ ...ownLimits, ...defaults })
        .where(eq(accounts.id, accountId));
      if (defaults) await applyDefaults(edit);
    });
  }
  if (ownLimits) {
    app.access.forgetCallers();
    logChange(app, caller, ownLimits, "an account's limits were set");
    await recheckIfFull(app, accountId);
  }
  const { defaultOverrides } = await getCaller(app, caller);
  return { defaultOverrides, limits: limitsToWire(await loadOwnLimits(app.db, accountId), app.settings).limits };
}

export async function deleteAccount(app: App, caller: Caller, { account: name }: DeleteAccountRequest) {
  requireRole(caller, 'admin');
  if (!isAccountName(name)) throw invalid('account', `must be ${ACCOUNT_NAME_RULE}`);
  const accountId = await findAccountId(app.db, name);
  if (!accountId) throw refusal('NOT_FOUND', `no account is named ${quote(name)}`, { field: 'account' });
  if (accountId === DEFAULT_ACCOUNT_ID) {
    throw refusal('CONFLICT', `the account ${quote(name)} cannot be deleted`, { field: 'account' });
  }
  await deleteAccountRows(app, accountId);
  app.access.forgetCallers();
  logChange(app, caller, { accountId, account: name }, 'an account was deleted');
  return {};
}

/** Deletes an account, and the links and items that were there for it alone. */
function deleteAccountRows(app: App, accountId: number): Promise<void> {
  return app.db.transaction(async (tx) => {
    await lockAccount(tx, accountId);
    const itsLinks = sql`select id from ${feedLinks} where owner_account_id = ${accountId}
      union select feed_link_id from ${subscriptions} where account_id = ${accountId}
      union select feed_link_id from ${itemStates} where account_id = ${accountId}`;
    const linkIds = await lockFeedLinks(tx, itsLinks);
    await dropOwnCachedArticles(tx, accountId);
    await tx.delete(accounts).where(eq(accounts.id, accountId));
    await reconcileLinks(tx, app, linkIds);
  });
}
