import { Option } from '@commander-js/extra-typings';
import { withoutCredentials } from '@freshet/base/errors';
import { counted } from '@freshet/base/text';
import type { AddFeedLinkResponse, PreviewFeedResponse } from '@freshet/client';
import { examples, repeatable } from '../arguments.ts';
import { EXIT_USAGE, Failure, tryEach } from '../exit.ts';
import { connect, feedLinkIds, overridingCommand, requestHeadersOf } from '../remote.ts';
import { print, printJson, printResult, printTable, withProgress } from '../terminal/output.ts';
import { TIME_COLUMN, TITLE_COLUMN } from './items.ts';

const FROM_PAGE = 'make a feed of the posts that the page lists';

export const addCommand = overridingCommand('add')
  .summary('subscribe to feeds')
  .description('Subscribe to feeds and collect them now. Adding a feed again applies the options to it.')
  .argument('<url...>', 'a feed, a sitemap, or a page')
  .option('--from-page', FROM_PAGE)
  .option('-c, --channel <name>', 'put it in this channel (repeatable)', repeatable)
  .addHelpText(
    'after',
    examples(
      'add https://example.com/feed.xml',
      'add example.com/blog --channel Tech --archive',
      'add example.com/news --from-page',
      'add https://example.com/status.atom --poll-interval 5m --title Status',
      'add https://example.com/feed.xml --full-text --filter -title:sponsored',
    ),
  )
  .action(async (urls, { server, account, json, header, fromPage, channel: channels, ...overrides }) => {
    const { collector } = connect({ server, account });
    const requestHeaders = requestHeadersOf(header);
    await tryEach(urls, async (url) => {
      const call = collector.addFeedLink({ url, fromPage, channels, overrides, requestHeaders });
      const added = await withProgress(`Fetching ${withoutCredentials(url)}`, call);
      if (json) printJson(added);
      else printAdded(added);
    });
  });

function printAdded({ feedLink, result, created }: AddFeedLinkResponse): void {
  if (!feedLink || !result) return;
  // A link that was polled a moment ago is not read again.
  const found =
    result.itemsSeen === 0
      ? counted(feedLink.unreadCount, 'unread item')
      : `${counted(result.itemsNew, 'new item')} from ${counted(result.itemsSeen, 'entry', 'entries')}`;
  print(`${created ? 'Added' : 'Updated'} feed link ${feedLink.id}, ${feedLink.title || 'untitled'}: ${found}.`);
  print(`  ${feedLink.url}`);
  if (result.notice) print(`  ${result.notice}`);
}

export const previewCommand = overridingCommand('preview')
  .description('show what adding a feed would bring, and store nothing')
  .argument('<url>', 'a feed, a sitemap, or a page')
  .option('--from-page', FROM_PAGE)
  .addHelpText('after', examples('preview example.com/blog', 'preview example.jp/rss --archive --charset shift_jis'))
  .action(async (url, { server, account, json, header, fromPage, ...overrides }) => {
    const request = { url, fromPage, overrides, requestHeaders: requestHeadersOf(header) };
    const call = connect({ server, account }).collector.previewFeed(request);
    const preview = await withProgress(`Fetching ${withoutCredentials(url)}`, call);
    if (json) printJson(preview);
    else printPreview(preview);
  });

function printPreview({ title, url, result, items, pageRule }: PreviewFeedResponse): void {
  if (!result) return;
  const found = `${counted(result.itemsNew, 'item')} from ${counted(result.itemsSeen, 'entry', 'entries')}`;
  print(`${title || 'Untitled'}: ${found}.`);
  print(`  ${url}`);
  if (result.notice) print(`  ${result.notice}`);
  for (const part of ['item', 'link', 'title', 'date'] as const) {
    if (pageRule?.[part]) print(`  --page-rule '${part}=${pageRule[part]}'`);
  }
  if (items.length > 0) print();
  printTable([TIME_COLUMN, TITLE_COLUMN], items);
}

export const updateCommand = overridingCommand('update')
  .summary("change feed links' channels, overrides or address")
  .description(
    "Change feed links' channels, overrides, request headers or address. A new address must give a feed. " +
      'If another account follows the link, a new address, header, charset or page rule starts it afresh: ' +
      'of what the feed no longer lists, only the items that you saved, labelled or noted stay.',
  )
  .argument('<link...>', 'an id or URL, as "freshet links" shows it')
  .option('--add-channel <name>', 'put it in this channel (repeatable)', repeatable)
  .option('--remove-channel <name>', 'take it out of this channel (repeatable)', repeatable)
  .option('--clear <override>', "go back to the server's setting, such as poll-interval (repeatable)", repeatable)
  .option('--url <url>', 'point it at this new address')
  .addOption(new Option('--clear-headers', 'send no request headers any more').conflicts('header'))
  .addHelpText(
    'after',
    examples(
      'update 12 --paused',
      'update 12 14 --add-channel News --clear poll-interval',
      'update 12 --url https://example.com/new.xml',
    ),
  )
  .action(async (links, { server, account, json, ...options }) => {
    const { addChannel, removeChannel, clear = [], url, header, clearHeaders, ...overrides } = options;
    if (url !== undefined && links.length > 1) throw new Failure('--url takes one feed link.', EXIT_USAGE);
    const freshet = connect({ server, account });
    const change = {
      overrides,
      url,
      requestHeaders: requestHeadersOf(header),
      clearRequestHeaders: clearHeaders,
      addChannels: addChannel,
      removeChannels: removeChannel,
      clearOverrides: clear.map((name) => name.replaceAll('-', '_')),
    };
    await tryEach(await feedLinkIds(freshet, links), async (feedLinkId) => {
      const updated = await freshet.collector.updateFeedLink({ ...change, feedLinkId });
      const id = updated.feedLink?.id;
      const move = id === feedLinkId ? '' : `, which is now feed link ${id}`;
      printResult({ json }, updated, `Updated feed link ${feedLinkId}${move}.`);
    });
  });
