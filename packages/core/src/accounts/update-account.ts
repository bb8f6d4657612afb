import { toJson } from '@bufbuild/protobuf';
import { invalid } from '@freshet/base/errors';
import { accounts, subscriptions } from '@freshet/db';
import {
  type AccountLimits,
  type FeedLinkOverrides,
  FeedLinkOverridesSchema,
  type UpdateAccountRequest,
} from '@freshet/proto';
import { eq } from 'drizzle-orm';
import { type Caller, logChange, requireRole } from '../access/index.ts';
import { lockFeedLinks } from '../links/index.ts';
import {
  type AccountEdit,
  checkLimits,
  editAccount,
  NO_OVERRIDES,
  overrideMany,
  readCommonOverrides,
  restFor,
} from '../subscriptions/index.ts';
import { recheckIfFull } from '../usage/index.ts';
import type { App } from './app.ts';
import { getCaller } from './get-caller.ts';
import { limitsToWire, loadOwnLimits } from './usage.ts';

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
  const stored = await edit.tx.select().from(subscriptions).where(eq(subscriptions.accountId, edit.accountId));
  await lockFeedLinks(
    edit.tx,
    stored.map((subscription) => subscription.feedLinkId),
  );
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
