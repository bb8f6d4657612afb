import { Option } from '@commander-js/extra-typings';
import { MAX_PAGE_SIZE } from '@freshet/base/contract';
import { withoutCredentials } from '@freshet/base/errors';
import { counted } from '@freshet/base/text';
import type { ConnectError, FeedItem, Label, WatchFeedsResponse } from '@freshet/client';
import { htmlToText } from '@freshet/content/html';
import { countOrOff, durationOrOff, eitherOr, examples, repeatable, time } from '../arguments.ts';
import { EXIT_USAGE, Failure, reportFailure, stopSignal, tryEach } from '../exit.ts';
import { connect, listingCommand, printingCommand, remoteCommand, requestOf, selectingCommand } from '../remote.ts';
import {
  type Listing,
  note,
  print,
  printJson,
  printResult,
  printTable,
  terminalWidth,
  withProgress,
} from '../terminal/output.ts';
import type { Column } from '../terminal/table.ts';
import { fromNow, printable, truncate } from '../terminal/text.ts';

export const TIME_COLUMN: Column<FeedItem> = { heading: 'TIME', cell: (item) => fromNow(item.time), alignRight: true };
export const TITLE_COLUMN: Column<FeedItem> = { heading: 'TITLE', cell: headlineOf, shrinks: true };

const COLUMNS: Column<FeedItem>[] = [
  { heading: 'ID', cell: (item) => item.id, alignRight: true },
  TIME_COLUMN,
  { heading: 'FEED', cell: (item) => item.feedTitle, shrinks: true },
  TITLE_COLUMN,
];
const STORY_COLUMNS: Column<FeedItem>[] = [
  { heading: 'ITEMS', cell: (item) => item.storySize, alignRight: true },
  { heading: 'STORY', cell: (item) => item.storyId || '-' },
];
const SNIPPET_COLUMN: Column<FeedItem> = {
  heading: 'SNIPPET',
  cell: (item) => htmlToText(item.snippetHtml.replace(/<\/?mark>/g, '*')),
  shrinks: true,
};

/** Microblogs give their entries no title. */
function headlineOf({ title, description, url }: FeedItem): string {
  return title || description || url;
}

export const itemsCommand = printingCommand('items')
  .description('list items, newest first')
  .option('-n, --limit <count|off>', 'list at most this many', countOrOff, 20)
  .option('--max-age <duration|off>', "only items younger than this (default: the server's display age)", durationOrOff)
  .option('--since <time>', 'only items of this time or later, at any age: a date, an ISO time or a duration', time)
  .option('--until <time>', 'only items before this time, at any age', time)
  .option('--unread', 'only unread items')
  .addOption(new Option('--read', 'only read items').conflicts('unread'))
  .option('--saved', 'only saved items, of any age')
  .addOption(new Option('--unsaved', 'only items that are not saved').conflicts('saved'))
  .option('--label <name>', 'only items with this label, of any age')
  .option('--noted', 'only items that have a note, of any age, with their notes')
  .option('--oldest-first', 'list the oldest first')
  .addOption(new Option('--by-relevance', 'list the best matches of --query first').conflicts('oldestFirst'))
  .option('--snippet', 'show the text round the best match')
  .option('--total', 'say how many items there are in all')
  .option('--group-by-story', 'show an event that several items report once')
  .option('--story <id>', 'only the items of this story, as --group-by-story shows it')
  .option('--distinct-urls', 'show an article that several feeds carry once')
  .option('--refresh', 'first poll the links that were not checked in the last five minutes')
  .addHelpText(
    'after',
    examples(
      'items --channel News',
      'items --query "river -flood" --max-age off',
      'items --query "~floods" --since 2026-03-01 --by-relevance --snippet --total',
      'items --unread --oldest-first --group-by-story',
      'items --limit off --json | jq -r .url',
    ),
  )
  .action(async (options) => {
    const freshet = connect(options);
    const { groupByStory, json } = options;
    const selection = {
      ...(await requestOf(freshet, options)),
      read: eitherOr(options.read, options.unread),
      saved: eitherOr(options.saved, options.unsaved),
      storyId: options.story,
      includeSnippet: options.snippet,
    };

    const items: FeedItem[] = [];
    let wanted = options.limit || Infinity;
    let pageToken = '';
    let olderItemsHidden = false;
    do {
      const refresh = options.refresh && !pageToken;
      const includeTotal = options.total && !pageToken;
      const pageSize = Math.min(wanted, MAX_PAGE_SIZE);
      const call = freshet.feeds.fetchFeeds({ ...selection, refresh, includeTotal, pageToken, pageSize });
      const page = await withProgress(refresh ? 'Refreshing' : 'Listing items', call);
      if (page.refreshError) reportFailure(new Failure(`The refresh did not fully succeed: ${page.refreshError}`));
      if (includeTotal) note(`${page.totalIsCapped ? 'More than ' : ''}${counted(page.total, 'item')} in all.`);
      if (json) for (const item of page.items) printJson(item);
      else items.push(...page.items);
      wanted -= page.items.length;
      pageToken = page.nextPageToken;
      olderItemsHidden ||= page.olderItemsHidden;
    } while (pageToken && wanted > 0);

    if (json) return;
    const columns = [...COLUMNS];
    if (groupByStory) columns.push(...STORY_COLUMNS);
    if (options.snippet) columns.push(SNIPPET_COLUMN);
    if (options.noted) columns.push({ heading: 'NOTE', cell: (item) => item.note, shrinks: true });
    printTable(columns, items);
    if (items.length === 0) note('No items.');
    if (pageToken) note('There are more; --limit off lists them all.');
    else if (olderItemsHidden) note('Older items are stored; --max-age off shows them.');
  });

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
    const request = await requestOf(freshet, options);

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
      else if (isFirst || !isHeartbeat(message)) printJson(message);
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

export const markCommand = remoteCommand('mark')
  .description('mark items read or saved, label them or write a note')
  .argument('<item...>', 'an id, as "freshet items" shows it; at most 1,000')
  .option('--read', 'mark them read')
  .addOption(new Option('--unread', 'mark them unread').conflicts('read'))
  .option('--saved', 'save them, which keeps them from being pruned')
  .addOption(new Option('--unsaved', 'stop saving them').conflicts('saved'))
  .option('--label <name>', 'give them this label, which keeps them too (repeatable)', repeatable)
  .option('--unlabel <name>', 'take this label from them (repeatable)', repeatable)
  .option('--note <text>', 'replace their note, which keeps them too; "" removes it')
  .addHelpText(
    'after',
    examples('mark 345 346 --read', 'mark 345 --unread --saved', 'mark 345 --label Work --note "Ask Ann"'),
  )
  .action(async (itemIds, options) => {
    const marks = (['read', 'unread', 'saved', 'unsaved'] as const).filter((mark) => options[mark]);
    const annotations = { addLabels: options.label, removeLabels: options.unlabel, note: options.note };
    const isAnnotating = Object.values(annotations).some((value) => value !== undefined);
    if (marks.length === 0 && !isAnnotating)
      throw new Failure('Give --read, --unread, --saved, --unsaved, --label, --unlabel or --note.', EXIT_USAGE);
    const state = { read: eitherOr(options.read, options.unread), saved: eitherOr(options.saved, options.unsaved) };
    const updated = await connect(options).feeds.updateItems({ itemIds, ...state, ...annotations });
    const items = counted(new Set(itemIds).size, 'item');
    printResult(options, updated, isAnnotating ? `Changed ${items}.` : `Marked ${items} ${marks.join(' and ')}.`);
  });

const LABELS: Listing<Label> = {
  columns: [
    { heading: 'LABEL', cell: (label) => label.name, shrinks: true },
    { heading: 'ITEMS', cell: (label) => label.itemCount, alignRight: true },
    { heading: 'UNREAD', cell: (label) => label.unreadCount, alignRight: true },
  ],
  whenEmpty: 'No labels yet; "freshet mark --label" gives one.',
};

export const labelsCommand = listingCommand('labels', LABELS, (freshet) => freshet.labels())
  .description('list labels, with their counts')
  .addHelpText('after', examples('labels'));

export const saveCommand = remoteCommand('save')
  .description("save pages' articles as items, to read later")
  .argument('<url...>', 'a page')
  .addHelpText('after', examples('save https://example.com/essay'))
  .action(async (urls, options) => {
    const { feeds } = connect(options);
    await tryEach(urls, async (url) => {
      const saved = await withProgress(`Fetching ${withoutCredentials(url)}`, feeds.saveUrl({ url }));
      printResult(options, saved, `Saved item ${saved.item?.id}, ${saved.item?.title || 'untitled'}.`);
    });
  });

export const markReadCommand = selectingCommand('mark-read')
  .description('mark a channel, feed links, a search or everything read')
  .option('--label <name>', 'only items with this label')
  .addOption(new Option('--all', "all of the account's items").conflicts(['channel', 'link', 'query', 'label']))
  .option('--cursor <cursor>', 'leave unread what was stored after this cursor, from "freshet watch --json"')
  .addHelpText('after', examples('mark-read --channel News', 'mark-read --link 12 --query sport', 'mark-read --all'))
  .action(async (options) => {
    // An empty variable in a script must not mark everything.
    if (!(options.all || options.channel || options.link || options.query?.trim() || options.label?.trim())) {
      throw new Failure('Give --channel, --link, --query, --label or --all.', EXIT_USAGE);
    }
    const freshet = connect(options);
    const request = { ...(await requestOf(freshet, options)), watchCursor: options.cursor };
    const mark = () => withProgress('Marking', freshet.feeds.markRead(request));
    let marked = await mark();
    while (marked.hasMore) marked = await mark();
    printResult(options, marked, 'Marked them read.');
  });
