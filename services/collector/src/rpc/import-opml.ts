import type { Caller } from '@freshet/core/access';
import { checkCount, invalid } from '@freshet/core/requests.ts';
import type { ImportOpmlRequest } from '@freshet/proto';
import { parse } from '../collect/parser.ts';
import type { Context } from '../context.ts';
import { editAccount } from '../links/account-edit.ts';
import { changeRule } from '../links/channel-rules.ts';
import { loadChannel } from '../links/channels.ts';
import { importFeeds } from '../links/import-feeds.ts';
import { restFor } from '../links/overrides.ts';
import { readOutlines } from '../links/read-outlines.ts';

const MAX_SIZE = 10 * 2 ** 20;
const MAX_FEEDS = 50_000;

export async function importOpml(context: Context, { opml }: ImportOpmlRequest, caller: Caller) {
  const { clock, settings, polls } = context;
  if (opml.length > MAX_SIZE) throw invalid(`opml has ${opml.length} bytes; the limit is 10 MB`);
  const parsed = await parse(clock, 'opml', { bytes: opml });
  if ('refusal' in parsed) throw invalid(`opml cannot be read: ${parsed.refusal}`);
  checkCount('opml', [...parsed.value.outlines, ...parsed.value.rules], MAX_FEEDS);
  const { feeds, rules, rejected } = readOutlines(context, parsed.value, restFor(caller, settings));

  const addedCount = await editAccount(context, caller, async (edit) => {
    // A channel that exists keeps its rule, as a subscription keeps its overrides.
    for (const [name, rule] of rules) if (!(await loadChannel(edit, name)).exists) await changeRule(edit, name, rule);
    return importFeeds(edit, feeds);
  });
  polls.wake();
  return { addedCount, existingCount: feeds.length - addedCount, rejected, notice: parsed.value.notice };
}
