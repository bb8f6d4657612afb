import { Option } from '@commander-js/extra-typings';
import { type ConnectError, type WatchFeedsResponse, WatchFeedsResponseSchema } from '@freshet/client';
import { examples } from '../help.ts';
import { connect, feedLinkIds } from '../remote.ts';
import { stopSignal } from '../stop-signal.ts';
import { note, print, printJson, terminalWidth } from '../terminal/output.ts';
import { printable, truncate } from '../terminal/text.ts';
import { headlineOf, selectingCommand } from './items.ts';

export const watchCommand = selectingCommand('watch')
  .summary('print items as they arrive')
  .description('Print items as they arrive, until interrupted. A broken connection is resumed without missing any.')
  .option('--from-start', 'begin with everything that is stored')
  .addOption(new Option('--cursor <cursor>', 'resume after this cursor, from --json').conflicts('fromStart'))
  .addHelpText('after', examples('watch --channel News', "watch --from-start --json | jq -r '.items[]?.url'"))
  .action(async (options) => {
    const freshet = connect(options);
    const { channel, query, cursor, fromStart, content: includeContent } = options;
    const request = {
      feedLinkIds: await feedLinkIds(freshet, options.link),
      channel,
      query,
      cursor,
      fromStart,
      includeContent,
    };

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
      const isWorthPrinting = isFirst || message.items.length + message.updatedItems.length > 0;
      if (!options.json) printNewItems(message);
      else if (isWorthPrinting) printJson(WatchFeedsResponseSchema, message);
    }
  });

function printNewItems({ items }: WatchFeedsResponse): void {
  for (const item of items) {
    print(truncate(printable(`${item.id}  ${item.feedTitle}: ${headlineOf(item)}`), terminalWidth()));
  }
}
