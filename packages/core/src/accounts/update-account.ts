import { toJson } from '@bufbuild/protobuf';
import { invalid } from '@freshet/base/errors';
import { accounts, subscriptions } from '@freshet/db';
import { type FeedLinkOverrides, FeedLinkOverridesSchema, type UpdateAccountRequest } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import { type Caller, requireRole } from '../access/index.ts';
import { lockFeedLinks } from '../links/index.ts';
import {
  checkLimits,
  editAccount,
  NO_OVERRIDES,
  overrideMany,
  readOverrides,
  restFor,
} from '../subscriptions/index.ts';
import type { App } from './app.ts';
import { getCaller } from './get-caller.ts';

async function replaceDefaults(app: App, caller: Caller, given: FeedLinkOverrides): Promise<void> {
  const defaults = readOverrides(given, restFor(caller, app.settings));
  for (const name of ['title', 'charset'] as const) if (defaults[name]) throw invalid(name, 'cannot be a default');
  if (defaults.pageRule) throw invalid('page_rule', 'cannot be a default');
  checkLimits({ ...NO_OVERRIDES, ...defaults }, app.settings);
  const defaultOverrides = Object.keys(defaults).length > 0 ? toJson(FeedLinkOverridesSchema, given) : null;

  await editAccount(app, caller, async (edit) => {
    const { tx, accountId } = edit;
    await tx.update(accounts).set({ defaultOverrides }).where(eq(accounts.id, accountId));
    const stored = await tx.select().from(subscriptions).where(eq(subscriptions.accountId, accountId));
    await lockFeedLinks(
      tx,
      stored.map((subscription) => subscription.feedLinkId),
    );
    await overrideMany(edit, stored, {});
  });
}

export async function updateAccount(app: App, caller: Caller, request: UpdateAccountRequest) {
  requireRole(caller, 'member');
  if (request.defaultOverrides) await replaceDefaults(app, caller, request.defaultOverrides);
  const { defaultOverrides } = await getCaller(app, caller);
  return { defaultOverrides };
}
