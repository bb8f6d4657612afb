import { type FeedItem, type PreviewFeedResponse, PreviewFeedResponseSchema } from '@freshet/client';
import { withoutCredentials } from '../failure.ts';
import { examples } from '../help.ts';
import { overridingCommand, requestHeadersOf } from '../overrides.ts';
import { connect } from '../remote.ts';
import { print, printJson, printTable } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';
import type { Column } from '../terminal/table.ts';
import { plural } from '../terminal/text.ts';
import { fromNow } from '../terminal/time.ts';
import { headlineOf } from './items.ts';

const COLUMNS: Column<FeedItem>[] = [
  { heading: 'TIME', cell: (item) => fromNow(item.time), alignRight: true },
  { heading: 'TITLE', cell: headlineOf, shrinks: true },
];

export const previewCommand = overridingCommand('preview')
  .description('show what adding a feed would bring, and store nothing')
  .argument('<url>', 'a feed, or a page that advertises one')
  .addHelpText('after', examples('preview example.com/blog', 'preview example.jp/rss --archive --charset shift_jis'))
  .action(async (url, { server, account, json, header, ...overrides }) => {
    const request = { url, overrides, requestHeaders: requestHeadersOf(header) };
    const call = connect({ server, account }).collector.previewFeed(request);
    const preview = await withProgress(`Fetching ${withoutCredentials(url)}`, call);
    if (json) printJson(PreviewFeedResponseSchema, preview);
    else printPreview(preview);
  });

function printPreview({ title, url, result, items }: PreviewFeedResponse): void {
  if (!result) return;
  const found = `${plural(result.itemsNew, 'item')} from ${plural(result.itemsSeen, 'entry', 'entries')}`;
  print(`${title || 'Untitled'}: ${found}.`);
  print(`  ${url}`);
  if (result.notice) print(`  ${result.notice}`);
  if (items.length > 0) print();
  printTable(COLUMNS, items);
}
