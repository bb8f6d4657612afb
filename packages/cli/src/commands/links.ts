import {
  type FeedLink,
  FeedLinkSchema,
  RemoveFeedLinkResponseSchema,
  RestoreFeedLinksResponseSchema,
  timestampDate,
} from '@freshet/client';
import { tryEach } from '../failure.ts';
import { examples } from '../help.ts';
import { connect, feedLinkIds, remoteCommand } from '../remote.ts';
import { note, print, printJson, printTable, terminalWidth } from '../terminal/output.ts';
import type { Column } from '../terminal/table.ts';
import { plural } from '../terminal/text.ts';
import { fromNow } from '../terminal/time.ts';

/** In a narrower terminal, the URLs would squeeze everything else out. */
const WIDTH_FOR_URLS = 130;

const COLUMNS: Column<FeedLink>[] = [
  { heading: 'ID', cell: (link) => link.id, alignRight: true },
  { heading: 'TITLE', cell: (link) => link.title || link.url, shrinks: true },
  { heading: 'CHANNELS', cell: (link) => link.channels.join(', ') || '-', shrinks: true },
  { heading: 'STATUS', cell: statusOf },
  { heading: 'CHECKED', cell: (link) => fromNow(link.availability?.lastCheckedAt) },
  { heading: 'NEXT', cell: (link) => fromNow(link.availability?.nextCheckAt).replace(/.* ago$/, 'due') },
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

export const linksCommand = remoteCommand('links')
  .description('list feed links and their health')
  .option('-c, --channel <name>', "only this channel's links")
  .option('--failing', 'only links whose last poll failed')
  .option('--disabled', 'only links that failures have disabled')
  .addHelpText('after', examples('links', 'links --failing', 'links --json | jq -r .url'))
  .action(async (options) => {
    const { channel, failing, disabled, json } = options;
    const links: FeedLink[] = [];
    for await (const link of connect(options).feedLinks({ channel, failing, isActive: disabled && false })) {
      if (json) printJson(FeedLinkSchema, link);
      else links.push(link);
    }
    if (json) return;
    if (links.length === 0) {
      return note(
        channel || failing || disabled ? 'No feed link matches.' : 'No feed links yet; "freshet add" makes one.',
      );
    }
    printTable(terminalWidth() < WIDTH_FOR_URLS ? COLUMNS : [...COLUMNS, URL_COLUMN], links);
    const errors = links.filter((link) => link.availability?.lastError);
    if (errors.length > 0) print();
    for (const { id, availability } of errors) print(`Feed link ${id}: ${availability?.lastError}`);
  });

export const removeCommand = remoteCommand('remove')
  .description('delete feed links and their items')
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
