import { Option } from '@commander-js/extra-typings';
import { type ConnectError, type WatchFeedsResponse, WatchFeedsResponseSchema } from '@freshet/client';
import { examples } from '../arguments.ts';
import { connect } from '../remote.ts';
import { contentFieldsOf, printingCommand, selectionOf } from '../shared-options.ts';
import { stopSignal } from '../stop-signal.ts';
import { note, print, printJson, terminalWidth } from '../terminal/output.ts';
import { printable, truncate } from '../terminal/text.ts';
import { headlineOf } from './items.ts';

export const watchCommand = printingCommand('watch')
  .summary('print items as they arrive')
  .description(
    'Print items as they arrive and are removed, until interrupted. A broken connection is resumed without missing any.',
  )
  .option('--from-start', 'begin with everything that is stored')
  .addOption(new Option('--cursor <cursor>', 'resume after this cursor, from --json').conflicts('fromStart'))
  .addHelpText('after', examples('watch --channel News', "watch --from-start --json | jq -r '.items[]?.url'"))
  .action(async (options) => {
    const freshet = connect(options);
    const { cursor, fromStart } = options;
    const request = { ...(await selectionOf(freshet, options)), ...contentFieldsOf(options), cursor, fromStart };

    let state: 'connecting' | 'watching' | 'lost' = 'connecting';
    const onRetry = (error: ConnectError) => {
      // A server that was never there is more likely a mistake than an outage.
      if (state === 'connecting') throw error;
      if (state === 'watching') note(`The connection was lost (${error.rawMessage}); trying again.`);
      state = 'lost';
    };
    for await (const message of freshet.watch(request, { signal: stopSignal(), onRetry })) {
      const isFirst = state === 'connecting';
      if (state !== 'watching') note(isFirst ? 'Watching for new items; Ctrl-C stops.' : 'Connected again.');
      state = 'watching';
      // The first message's cursor is worth having even when nothing has changed yet.
      if (!options.json) printChanges(message);
      else if (isFirst || !isHeartbeat(message)) printJson(WatchFeedsResponseSchema, message);
    }
  });

function isHeartbeat(message: WatchFeedsResponse): boolean {
  const { items, updatedItems, removedItemIds, removedFeedLinkIds, markedReadFeedLinkIds } = message;
  return [items, updatedItems, removedItemIds, removedFeedLinkIds, markedReadFeedLinkIds].flat().length === 0;
}

function printChanges({ items, removedItemIds, removedFeedLinkIds }: WatchFeedsResponse): void {
  for (const id of removedFeedLinkIds) print(`Removed the items of feed link ${id}.`);
  for (const id of removedItemIds) print(`Removed item ${id}.`);
  for (const item of items) {
    print(truncate(printable(`${item.id}  ${item.feedTitle}: ${headlineOf(item)}`), terminalWidth()));
  }
}
