import { Option } from '@commander-js/extra-typings';
import { type FeedItem, FeedItemSchema } from '@freshet/client';
import { countOrOff, durationOrOff, repeatable } from '../arguments.ts';
import { Failure, reportFailure } from '../failure.ts';
import { examples } from '../help.ts';
import { connect, feedLinkIds, remoteCommand } from '../remote.ts';
import { note, printJson, printTable } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';
import type { Column } from '../terminal/table.ts';
import { fromNow } from '../terminal/time.ts';

/** The server's limit. */
const LARGEST_PAGE = 200;

const COLUMNS: Column<FeedItem>[] = [
  { heading: 'ID', cell: (item) => item.id, alignRight: true },
  { heading: 'TIME', cell: (item) => fromNow(item.time), alignRight: true },
  { heading: 'FEED', cell: (item) => item.feedTitle, shrinks: true },
  { heading: 'TITLE', cell: headlineOf, shrinks: true },
];

/** Microblogs give their entries no title. */
export function headlineOf({ title, description, url }: FeedItem): string {
  return title || description || url;
}

/** A command that selects items. */
export function selectingCommand(name: string) {
  return remoteCommand(name)
    .option('-c, --channel <name>', "only this channel's items")
    .option('-l, --link <link>', 'only the items of this feed link, by id or URL (repeatable)', repeatable)
    .option('-q, --query <words>', 'search, with "phrases", -exclusion and OR')
    .addOption(new Option('--content', "include the feed's HTML (implies --json)").implies({ json: true }));
}

export const itemsCommand = selectingCommand('items')
  .description('list items, newest first')
  .option('-n, --limit <count|off>', 'list at most this many', countOrOff, 20)
  .option('--max-age <duration|off>', "only items younger than this (default: the server's display age)", durationOrOff)
  .option('--distinct-urls', 'show an article that several feeds carry once')
  .option('--refresh', 'first poll the links that were not checked in the last five minutes')
  .addHelpText(
    'after',
    examples(
      'items --channel News',
      'items --query "river -flood" --max-age off',
      'items --limit off --json | jq -r .url',
    ),
  )
  .action(async (options) => {
    const freshet = connect(options);
    const { channel, query, maxAge, json } = options;
    const selection = {
      feedLinkIds: await feedLinkIds(freshet, options.link),
      channel,
      query,
      maxAge,
      distinctUrls: options.distinctUrls,
      includeContent: options.content,
    };

    const items: FeedItem[] = [];
    let wanted = options.limit || Infinity;
    let pageToken = '';
    let olderItemsHidden = false;
    do {
      const refresh = options.refresh && !pageToken;
      const call = freshet.feeds.fetchFeeds({
        ...selection,
        refresh,
        pageToken,
        pageSize: Math.min(wanted, LARGEST_PAGE),
      });
      const page = await withProgress(refresh ? 'Refreshing' : 'Listing items', call);
      if (page.refreshError) reportFailure(new Failure(`The refresh did not fully succeed: ${page.refreshError}`));
      if (json) for (const item of page.items) printJson(FeedItemSchema, item);
      else items.push(...page.items);
      wanted -= page.items.length;
      pageToken = page.nextPageToken;
      olderItemsHidden ||= page.olderItemsHidden;
    } while (pageToken && wanted > 0);

    if (json) return;
    printTable(COLUMNS, items);
    if (items.length === 0) note('No items.');
    if (pageToken) note('There are more; --limit off lists them all.');
    else if (olderItemsHidden) note('Older items are stored; --max-age off shows them.');
  });
