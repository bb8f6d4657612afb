import { Option } from '@commander-js/extra-typings';
import { type FeedItem, FeedItemSchema } from '@freshet/client';
import { countOrOff, durationOrOff, eitherOr, examples } from '../arguments.ts';
import { Failure, reportFailure } from '../failure.ts';
import { connect } from '../remote.ts';
import { contentFieldsOf, printingCommand, selectionOf } from '../shared-options.ts';
import { note, printJson, printTable, withProgress } from '../terminal/output.ts';
import type { Column } from '../terminal/table.ts';
import { fromNow } from '../terminal/text.ts';

/** The server's limit. */
const LARGEST_PAGE = 200;

const COLUMNS: Column<FeedItem>[] = [
  { heading: 'ID', cell: (item) => item.id, alignRight: true },
  { heading: 'TIME', cell: (item) => fromNow(item.time), alignRight: true },
  { heading: 'FEED', cell: (item) => item.feedTitle, shrinks: true },
  { heading: 'TITLE', cell: headlineOf, shrinks: true },
];
const STORY_COLUMNS: Column<FeedItem>[] = [
  { heading: 'ITEMS', cell: (item) => item.storySize, alignRight: true },
  { heading: 'STORY', cell: (item) => item.storyId || '-' },
];

/** Microblogs give their entries no title. */
export function headlineOf({ title, description, url }: FeedItem): string {
  return title || description || url;
}

export const itemsCommand = printingCommand('items')
  .description('list items, newest first')
  .option('-n, --limit <count|off>', 'list at most this many', countOrOff, 20)
  .option('--max-age <duration|off>', "only items younger than this (default: the server's display age)", durationOrOff)
  .option('--unread', 'only unread items')
  .addOption(new Option('--read', 'only read items').conflicts('unread'))
  .option('--saved', 'only saved items, of any age')
  .addOption(new Option('--unsaved', 'only items that are not saved').conflicts('saved'))
  .option('--oldest-first', 'list the oldest first')
  .option('--group-by-story', 'show an event that several items report once')
  .option('--story <id>', 'only the items of this story, as --group-by-story shows it')
  .option('--distinct-urls', 'show an article that several feeds carry once')
  .option('--refresh', 'first poll the links that were not checked in the last five minutes')
  .addHelpText(
    'after',
    examples(
      'items --channel News',
      'items --query "river -flood" --max-age off',
      'items --unread --oldest-first --group-by-story',
      'items --limit off --json | jq -r .url',
    ),
  )
  .action(async (options) => {
    const freshet = connect(options);
    const { maxAge, distinctUrls, oldestFirst, groupByStory, json } = options;
    const selection = {
      ...(await selectionOf(freshet, options)),
      ...contentFieldsOf(options),
      read: eitherOr(options.read, options.unread),
      saved: eitherOr(options.saved, options.unsaved),
      storyId: options.story,
      maxAge,
      distinctUrls,
      oldestFirst,
      groupByStory,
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
    printTable(groupByStory ? [...COLUMNS, ...STORY_COLUMNS] : COLUMNS, items);
    if (items.length === 0) note('No items.');
    if (pageToken) note('There are more; --limit off lists them all.');
    else if (olderItemsHidden) note('Older items are stored; --max-age off shows them.');
  });
