import { Code } from '@connectrpc/connect';
import { MAX_OPML_SIZE } from '@freshet/base/contract';
import { invalid, refusal } from '@freshet/base/errors';
import { type Caller, requireRole } from '@freshet/core/access';
import {
  applyOverrides,
  checkLimits,
  editAccount,
  loadDefaults,
  readOverrides,
  restFor,
} from '@freshet/core/subscriptions';
import type { ImportOpmlRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { parse } from '../polling/parser.ts';
import { sentences, serverLimitsNotice } from '../polling/result.ts';
import { changeRule } from '../subscriptions/channel-rules.ts';
import { loadChannel } from '../subscriptions/channels.ts';
import { importFeeds, readOutlines } from '../subscriptions/import-feeds.ts';

const CUT_SHORT = 'The file was cut short; its whole outlines were read, and any after them are missing.';

export async function importOpml(app: App, caller: Caller, { opml, overrides }: ImportOpmlRequest) {
  requireRole(caller, 'member');
  const { clock, settings, polls } = app;
  const rest = restFor(caller, settings);
  const given = readOverrides(overrides, rest);
  for (const name of ['title', 'charset'] as const)
    if (given[name]) throw invalid(name, 'cannot be set for a whole file');
  if (given.pageRule) throw invalid('page_rule', 'cannot be set for a whole file');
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
