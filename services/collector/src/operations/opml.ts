import { toJsonString } from '@bufbuild/protobuf';
import { Code } from '@connectrpc/connect';
import { MAX_OPML_SIZE, OWN_LINK_URL } from '@freshet/base/contract';
import { refusal } from '@freshet/base/errors';
import type { Outline } from '@freshet/content/feeds/opml.ts';
import { writeOpml } from '@freshet/content/feeds/write-opml.ts';
import { type Caller, requireRole } from '@freshet/core/access';
import { feedLinkSiteUrl, feedLinkTitle } from '@freshet/core/items';
import { channelsOfSubscription } from '@freshet/core/links';
import {
  applyOverrides,
  checkLimits,
  editAccount,
  loadDefaults,
  overridesToWire,
  readCommonOverrides,
  restFor,
} from '@freshet/core/subscriptions';
import { feedLinks, type Queryable, subscriptions } from '@freshet/db';
import { FeedLinkOverridesSchema, type ImportOpmlRequest } from '@freshet/proto';
import { and, eq, ne } from 'drizzle-orm';
import type { App } from '../app.ts';
import { parse } from '../polling/parser.ts';
import { sentences, serverLimitsNotice } from '../polling/result.ts';
import { changeRule, listRules, loadChannel } from '../subscriptions/channels.ts';
import { importFeeds, readOutlines } from '../subscriptions/import-feeds.ts';

const CUT_SHORT = 'The file was cut short; its whole outlines were read, and any after them are missing.';

export async function importOpml(app: App, caller: Caller, { opml, overrides }: ImportOpmlRequest) {
  requireRole(caller, 'member');
  const { clock, settings, polls } = app;
  const rest = restFor(caller, settings);
  const given = readCommonOverrides(overrides, rest, 'cannot be set for a whole file');
  const context = { ...app, given, defaults: await loadDefaults(app.db, caller.accountId) };
  checkLimits(applyOverrides(context, {}, given), settings);
  if (opml.length > MAX_OPML_SIZE)
    throw refusal('REQUEST_TOO_LARGE', `opml has ${opml.length} bytes; the limit is 10 MB`, { field: 'opml' });
  const parsed = await parse(clock, 'opml', { bytes: opml });
  if ('refusal' in parsed)
    throw refusal(parsed.reason, `opml cannot be read: ${parsed.refusal}`, {
      field: 'opml',
      code: Code.InvalidArgument,
    });
  const { feeds, rules, rejected } = readOutlines(context, parsed.value, rest);

  const addedCount = await editAccount(app, caller, async (edit) => {
    // A channel that exists keeps its rule, as a subscription keeps its overrides.
    for (const [name, rule] of rules) if (!(await loadChannel(edit, name)).exists) await changeRule(edit, name, rule);
    return importFeeds(edit, feeds, given);
  });
  polls.wake();
  const { cutShort } = parsed.value;
  return {
    addedCount,
    existingCount: feeds.length - addedCount,
    rejected,
    cutShort,
    notice: sentences(
      cutShort && CUT_SHORT,
      serverLimitsNotice(
        feeds.map((feed) => feed.subscription),
        settings,
      ),
    ),
  };
}

/** An account's subscriptions as a list's entries, without credentials. */
async function loadOutlines(db: Queryable, accountId: number): Promise<Outline[]> {
  const { url, charset, fromPage, pageRule } = feedLinks;
  const rows = await db
    .select({
      own: subscriptions,
      link: { url, siteUrl: feedLinkSiteUrl, charset, fromPage, pageRule },
      title: feedLinkTitle,
      channels: channelsOfSubscription,
    })
    .from(subscriptions)
    .innerJoin(feedLinks, eq(feedLinks.id, subscriptions.feedLinkId))
    .where(and(eq(subscriptions.accountId, accountId), ne(feedLinks.url, OWN_LINK_URL)))
    .orderBy(subscriptions.id);
  return rows.map(({ own, link, title, channels }) => ({
    url: link.url,
    fromPage: link.fromPage,
    title,
    siteUrl: link.siteUrl,
    channels,
    overrides: toJsonString(FeedLinkOverridesSchema, overridesToWire(own, link)),
  }));
}

export async function exportOpml({ db }: App, caller: Caller) {
  requireRole(caller, 'member');
  const { accountId } = caller;
  return { opml: Buffer.from(writeOpml(await loadOutlines(db, accountId), await listRules(db, accountId))) };
}
