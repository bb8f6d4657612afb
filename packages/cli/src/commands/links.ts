import { sumOf } from '@freshet/base/collections';
import { type LinkStatus, statusOfLink } from '@freshet/base/link-status';
import { counted } from '@freshet/base/text';
import {
  type CollectFeedsResponse,
  type CollectResult,
  CollectStatus,
  type FeedLink,
  PushStatus,
} from '@freshet/client';
import { duration, examples } from '../arguments.ts';
import { EXIT_FAILED } from '../exit.ts';
import { connect, feedLinkIds, onEach, remoteCommand } from '../remote.ts';
import {
  print,
  printJson,
  printListing,
  printResult,
  printTable,
  terminalWidth,
  withProgress,
} from '../terminal/output.ts';
import type { Column } from '../terminal/table.ts';
import { fromNow, inWords } from '../terminal/text.ts';

/** In a narrower terminal, the URLs would squeeze everything else out. */
const WIDTH_FOR_URLS = 130;

const COLUMNS: Column<FeedLink>[] = [
  { heading: 'ID', cell: (link) => link.id, alignRight: true },
  { heading: 'TITLE', cell: (link) => link.title || link.url, shrinks: true },
  { heading: 'CHANNELS', cell: (link) => link.channels.join(', ') || '-', shrinks: true },
  { heading: 'STATUS', cell: statusOf },
  { heading: 'CHECKED', cell: (link) => fromNow(link.availability?.lastCheckedAt) },
  { heading: 'NEXT', cell: nextCheckOf },
  { heading: 'UNREAD', cell: (link) => link.unreadCount, alignRight: true },
  { heading: 'PUSH', cell: pushStatusOf, isOptional: true },
];
const URL_COLUMN: Column<FeedLink> = { heading: 'URL', cell: (link) => link.url };

const STATUS_WORDS: Partial<Record<LinkStatus, string>> = { healthy: 'ok', waiting: 'new', postponed: 'failing' };

function statusOf(link: FeedLink): string {
  const status = statusOfLink(link);
  // The account's own link is never polled.
  if (status === 'waiting' && !link.availability?.nextCheckAt) return '-';
  return STATUS_WORDS[status] ?? status;
}

function nextCheckOf({ availability }: FeedLink): string {
  return availability?.onlyOnRequest ? 'on request' : fromNow(availability?.nextCheckAt).replace(/.* ago$/, 'due');
}

function pushStatusOf({ availability }: FeedLink): string {
  if (!availability?.pushStatus) return '';
  const { pushStatus, lastPushAt } = availability;
  const status = inWords(PushStatus[pushStatus]);
  return lastPushAt ? `${status}, ${fromNow(lastPushAt)}` : status;
}

function remarksOn({ id, availability }: FeedLink): string[] {
  const { lastError, retryAt, notice } = availability ?? {};
  const wait = retryAt && `Its publisher allows the next poll ${fromNow(retryAt)}.`;
  return [lastError, wait, notice].filter(Boolean).map((remark) => `Feed link ${id}: ${remark}`);
}

export const linksCommand = remoteCommand('links')
  .description('list feed links, their health and their unread counts')
  .option('-c, --channel <name>', "only this channel's links")
  .option('--failing', 'only links whose last poll failed')
  .option('--disabled', 'only links that failures have disabled')
  .addHelpText('after', examples('links', 'links --failing', 'links --json | jq -r .url'))
  .action(async (options) => {
    const { channel, failing, disabled } = options;
    const listing = {
      columns: terminalWidth() < WIDTH_FOR_URLS ? COLUMNS : [...COLUMNS, URL_COLUMN],
      whenEmpty:
        channel || failing || disabled ? 'No feed link matches.' : 'No feed links yet; "freshet add" makes one.',
      remarks: remarksOn,
    };
    await printListing(listing, connect(options).feedLinks({ channel, failing, isActive: disabled && false }), options);
  });

export const removeCommand = remoteCommand('remove')
  .description('unsubscribe from feed links; what you saved, labelled or noted stays')
  .argument('<link...>', 'an id or URL, as "freshet links" shows it')
  .addHelpText('after', examples('remove 12', 'remove https://example.com/feed.xml'))
  .action(async (links, options) => {
    const remove = onEach('Removed feed link', ({ collector }, feedLinkId) => collector.removeFeedLink({ feedLinkId }));
    await remove(await feedLinkIds(connect(options), links), options);
  });

export const restoreCommand = remoteCommand('restore')
  .description("clear feed links' failures and make them due")
  .argument('[link...]', 'an id or URL (default: every disabled link)')
  .addHelpText('after', examples('restore', 'restore 12 14'))
  .action(async (links, options) => {
    const freshet = connect(options);
    const restored = await freshet.collector.restoreFeedLinks({ feedLinkIds: await feedLinkIds(freshet, links) });
    printResult(options, restored, `Restored ${counted(restored.restoredCount, 'feed link')}.`);
  });

const RESULT_COLUMNS: Column<CollectResult>[] = [
  { heading: 'LINK', cell: (result) => result.feedLinkId, alignRight: true },
  { heading: 'STATUS', cell: ({ status }) => inWords(CollectStatus[status]) },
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
    if (options.json) printJson(collected);
    else printCollected(collected);
  });

function printCollected({ results, total, successful, failed, queued }: CollectFeedsResponse): void {
  printTable(RESULT_COLUMNS, results);
  if (results.length > 0) print();
  for (const { feedLinkId, error } of results) if (error) print(`Feed link ${feedLinkId}: ${error}`);
  const itemsNew = sumOf(results, (result) => result.itemsNew);
  const outcomes = `${successful} successful, ${failed} failed, ${queued} queued`;
  print(`${counted(total, 'feed link')}: ${outcomes}; ${counted(itemsNew, 'new item')}.`);
}
