import {
  type CollectFeedsResponse,
  CollectFeedsResponseSchema,
  type CollectResult,
  CollectStatus,
} from '@freshet/client';
import { duration, examples } from '../arguments.ts';
import { EXIT_FAILED } from '../failure.ts';
import { connect, feedLinkIds, remoteCommand } from '../remote.ts';
import { print, printJson, printTable, withProgress } from '../terminal/output.ts';
import type { Column } from '../terminal/table.ts';
import { plural } from '../terminal/text.ts';

const COLUMNS: Column<CollectResult>[] = [
  { heading: 'LINK', cell: (result) => result.feedLinkId, alignRight: true },
  { heading: 'STATUS', cell: ({ status }) => (CollectStatus[status] ?? 'unknown').toLowerCase().replace('_', ' ') },
  { heading: 'SEEN', cell: (result) => result.itemsSeen, alignRight: true },
  { heading: 'NEW', cell: (result) => result.itemsNew, alignRight: true },
  { heading: 'UPDATED', cell: (result) => result.itemsUpdated, alignRight: true },
  { heading: 'LEFT OUT', cell: (result) => result.itemsOutsideWindow, alignRight: true },
];

export const collectCommand = remoteCommand('collect')
  .summary('poll feed links now')
  .description('Poll feed links now. Whatever is not done within 30 seconds is queued, and the server goes on with it.')
  .argument('[link...]', 'an id or URL (default: every active link)')
  .option('-c, --channel <name>', "only this channel's links")
  .option('--unless-checked-within <duration>', 'leave out links checked more recently than this', duration)
  .addHelpText('after', examples('collect', 'collect 12', 'collect --channel News --unless-checked-within 5m'))
  .action(async (links, options) => {
    const freshet = connect(options);
    const { channel, unlessCheckedWithin } = options;
    const request = { feedLinkIds: await feedLinkIds(freshet, links), channel, unlessCheckedWithin };
    const collected = await withProgress('Collecting', freshet.collector.collectFeeds(request));
    if (collected.failed > 0) process.exitCode = EXIT_FAILED;
    if (options.json) printJson(CollectFeedsResponseSchema, collected);
    else printCollected(collected);
  });

function printCollected({ results, total, successful, failed, queued }: CollectFeedsResponse): void {
  printTable(COLUMNS, results);
  if (results.length > 0) print();
  for (const { feedLinkId, error } of results) if (error) print(`Feed link ${feedLinkId}: ${error}`);
  const itemsNew = plural(
    results.reduce((sum, result) => sum + result.itemsNew, 0),
    'new item',
  );
  print(`${plural(total, 'feed link')}: ${successful} successful, ${failed} failed, ${queued} queued; ${itemsNew}.`);
}
