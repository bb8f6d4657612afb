import {
  type FeedLink,
  FeedLinkSchema,
  PushStatus,
  RemoveFeedLinkResponseSchema,
  RestoreFeedLinksResponseSchema,
  timestampDate,
} from '@freshet/client';
import { examples } from '../arguments.ts';
import { tryEach } from '../failure.ts';
import { printListing } from '../listing.ts';
import { connect, feedLinkIds, remoteCommand } from '../remote.ts';
import { print, printJson, terminalWidth } from '../terminal/output.ts';
import type { Column } from '../terminal/table.ts';
import { fromNow, plural } from '../terminal/text.ts';

/** In a narrower terminal, the URLs would squeeze everything else out. */
const WIDTH_FOR_URLS = 130;

const COLUMNS: Column<FeedLink>[] = [
  { heading: 'ID', cell: (link) => link.id, alignRight: true },
  { heading: 'TITLE', cell: (link) => link.title || link.url, shrinks: true },
  { heading: 'CHANNELS', cell: (link) => link.channels.join(', ') || '-', shrinks: true },
  { heading: 'STATUS', cell: statusOf },
  { heading: 'CHECKED', cell: (link) => fromNow(link.availability?.lastCheckedAt) },
  { heading: 'NEXT', cell: (link) => fromNow(link.availability?.nextCheckAt).replace(/.* ago$/, 'due') },
  { heading: 'UNREAD', cell: (link) => link.unreadCount, alignRight: true },
  { heading: 'PUSH', cell: pushStatusOf, isOptional: true },
];
const URL_COLUMN: Column<FeedLink> = { heading: 'URL', cell: (link) => link.url };

function statusOf({ url, availability, overrides }: FeedLink): string {
  if (overrides?.paused) return 'paused';
  if (!availability?.isActive) return 'disabled';
  if (!availability.lastCheckedAt) return 'new';
  // The read token is shown neither URLs nor errors, so there the times must tell.
  const { lastError, lastCheckedAt, lastSuccessAt } = availability;
  const hasFailed = url ? lastError : !lastSuccessAt || timestampDate(lastSuccessAt) < timestampDate(lastCheckedAt);
  return hasFailed ? 'failing' : 'ok';
}

function pushStatusOf({ availability }: FeedLink): string {
  if (!availability?.pushStatus) return '';
  const { pushStatus, lastPushAt } = availability;
  const status = (PushStatus[pushStatus] ?? 'unknown').toLowerCase();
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
      schema: FeedLinkSchema,
      columns: terminalWidth() < WIDTH_FOR_URLS ? COLUMNS : [...COLUMNS, URL_COLUMN],
      whenEmpty:
        channel || failing || disabled ? 'No feed link matches.' : 'No feed links yet; "freshet add" makes one.',
      remarks: remarksOn,
    };
    await printListing(listing, connect(options).feedLinks({ channel, failing, isActive: disabled && false }), options);
  });

export const removeCommand = remoteCommand('remove')
  .description('unsubscribe from feed links; only their saved items stay')
  .argument('<link...>', 'an id or URL, as "freshet links" shows it')
  .addHelpText('after', examples('remove 12', 'remove https://example.com/feed.xml'))
  .action(async (links, options) => {
    const freshet = connect(options);
    await tryEach(await feedLinkIds(freshet, links), async (feedLinkId) => {
      const removed = await freshet.collector.removeFeedLink({ feedLinkId });
      if (options.json) printJson(RemoveFeedLinkResponseSchema, removed);
      else print(`Removed feed link ${feedLinkId} and its items.`);
    });
  });

export const restoreCommand = remoteCommand('restore')
  .description("clear feed links' failures and make them due")
  .argument('[link...]', 'an id or URL (default: every disabled link)')
  .addHelpText('after', examples('restore', 'restore 12 14'))
  .action(async (links, options) => {
    const freshet = connect(options);
    const restored = await freshet.collector.restoreFeedLinks({ feedLinkIds: await feedLinkIds(freshet, links) });
    if (options.json) printJson(RestoreFeedLinksResponseSchema, restored);
    else print(`Restored ${plural(restored.restoredCount, 'feed link')}.`);
  });
