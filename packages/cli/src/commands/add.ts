import { type AddFeedLinkResponse, AddFeedLinkResponseSchema } from '@freshet/client';
import { repeatable } from '../arguments.ts';
import { tryEach, withoutCredentials } from '../failure.ts';
import { examples } from '../help.ts';
import { overridingCommand, requestHeadersOf } from '../overrides.ts';
import { connect } from '../remote.ts';
import { print, printJson } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';
import { plural } from '../terminal/text.ts';

export const addCommand = overridingCommand('add')
  .summary('subscribe to feeds')
  .description('Subscribe to feeds and collect them now. Adding a feed again applies the options to it.')
  .argument('<url...>', 'a feed, or a page that advertises one')
  .option('-c, --channel <name>', 'put it in this channel (repeatable)', repeatable)
  .addHelpText(
    'after',
    examples(
      'add https://example.com/feed.xml',
      'add example.com/blog --channel Tech --archive',
      'add https://example.com/status.atom --poll-interval 5m --title Status',
      'add https://example.com/feed.xml --full-text --filter -title:sponsored',
    ),
  )
  .action(async (urls, { server, account, json, header, channel: channels, ...overrides }) => {
    const { collector } = connect({ server, account });
    const requestHeaders = requestHeadersOf(header);
    await tryEach(urls, async (url) => {
      const call = collector.addFeedLink({ url, channels, overrides, requestHeaders });
      const added = await withProgress(`Fetching ${withoutCredentials(url)}`, call);
      if (json) printJson(AddFeedLinkResponseSchema, added);
      else printAdded(added);
    });
  });

function printAdded({ feedLink, result, created }: AddFeedLinkResponse): void {
  if (!feedLink || !result) return;
  const found = `${plural(result.itemsNew, 'new item')} from ${plural(result.itemsSeen, 'entry', 'entries')}`;
  print(`${created ? 'Added' : 'Updated'} feed link ${feedLink.id}, ${feedLink.title || 'untitled'}: ${found}.`);
  print(`  ${feedLink.url}`);
  if (result.notice) print(`  ${result.notice}`);
}
