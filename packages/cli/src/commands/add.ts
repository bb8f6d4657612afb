import { type AddFeedLinkResponse, AddFeedLinkResponseSchema } from '@freshet/client';
import { countOrOff, duration, durationOrOff, repeatable } from '../arguments.ts';
import { tryEach, withoutCredentials } from '../failure.ts';
import { examples } from '../help.ts';
import { connect, remoteCommand } from '../remote.ts';
import { print, printJson } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';
import { plural } from '../terminal/text.ts';

export const addCommand = remoteCommand('add')
  .summary('subscribe to feeds')
  .description('Subscribe to feeds and collect them now. Adding a feed again applies the options to it.')
  .argument('<url...>', 'a feed, or a page that advertises one')
  .option('-c, --channel <name>', 'put it in this channel (repeatable)', repeatable)
  .optionsGroup("Overrides of the server's settings:")
  .option('--title <text>', "show this in place of the feed's own title")
  .option('--archive', 'collect, show and keep every entry, whatever its age')
  .option('--no-archive', 'undo --archive')
  .option('--paused', 'poll it only when "freshet collect" names it')
  .option('--no-paused', 'undo --paused')
  .option('--poll-interval <duration>', 'the time between polls', duration)
  .option('--item-cutoff <duration|off>', 'collect no entry older than this', durationOrOff)
  .option('--item-max-count <count|off>', 'collect only this many of the newest entries', countOrOff)
  .option('--display-max-age <duration|off>', 'hide items older than this', durationOrOff)
  .option('--retention <duration|off>', 'delete items older than this', durationOrOff)
  .addHelpText(
    'after',
    examples(
      'add https://example.com/feed.xml',
      'add example.com/blog --channel Tech --archive',
      'add https://example.com/status.atom --poll-interval 5m --title Status',
    ),
  )
  .action(async (urls, { url: server, json, channel: channels, ...overrides }) => {
    const { collector } = connect({ url: server });
    await tryEach(urls, async (url) => {
      const call = collector.addFeedLink({ url, channels, overrides });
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
