import { counted } from '@freshet/base/text';
import type { Channel } from '@freshet/client';
import { examples } from '../arguments.ts';
import { EXIT_USAGE, Failure, tryEach } from '../exit.ts';
import { commandGroup, connect, listingCommand, remoteCommand } from '../remote.ts';
import { type Listing, printResult } from '../terminal/output.ts';

const CHANNELS: Listing<Channel> = {
  columns: [
    { heading: 'CHANNEL', cell: (channel) => channel.name, shrinks: true },
    { heading: 'LINKS', cell: (channel) => (channel.allLinks ? 'all' : channel.feedLinkCount), alignRight: true },
    { heading: 'ITEMS', cell: (channel) => channel.itemCount, alignRight: true },
    { heading: 'UNREAD', cell: (channel) => channel.unreadCount, alignRight: true },
    { heading: 'QUERY', cell: (channel) => channel.query || '-', shrinks: true },
  ],
  whenEmpty: 'No channels yet; "freshet add --channel" or "freshet channels set" makes one.',
};

const list = listingCommand('list', CHANNELS, (freshet) => freshet.channels()).description(
  'list channels and their counts',
);

const set = remoteCommand('set')
  .description("set a channel's query, and make the channel if it is not there")
  .argument('<channel>', 'its name')
  .option('-q, --query <words>', "show only the items that match; '' shows all")
  .option('--all-links', "draw on all of the account's links, rather than the channel's own")
  .option('--no-all-links', 'undo --all-links')
  .action(async (channel, { query, allLinks, ...options }) => {
    if (query === undefined && allLinks === undefined) throw new Failure('Give --query or --all-links.', EXIT_USAGE);
    const updated = await connect(options).collector.updateChannel({ channel, query, allLinks });
    printResult(options, updated, `Channel ${channel} shows ${counted(updated.channel?.itemCount ?? 0, 'item')}.`);
  });

const rename = remoteCommand('rename')
  .description('rename a channel, or merge it into another')
  .argument('<channel>', 'its name')
  .argument('<new-name>', 'a new name, or that of the channel to merge it into')
  .action(async (channel, newName, options) => {
    const renamed = await connect(options).collector.renameChannel({ channel, newName });
    const links = counted(renamed.feedLinkCount, 'feed link');
    printResult(options, renamed, `Renamed channel ${channel} to ${newName}, with ${links}.`);
  });

const remove = remoteCommand('remove')
  .description('remove channels, and keep their links and items')
  .argument('<channel...>', 'its name')
  .action(async (channels, options) => {
    const { collector } = connect(options);
    await tryEach(channels, async (channel) => {
      const removed = await collector.removeChannel({ channel });
      const links = counted(removed.feedLinkCount, 'feed link');
      printResult(options, removed, `Removed channel ${channel}, and kept its ${links}.`);
    });
  });

export const channelsCommand = commandGroup('channels', list, set, rename, remove)
  .description('list, rename or remove channels, or set their queries')
  .addHelpText(
    'after',
    examples(
      'channels',
      "channels set Floods --query 'flood* -title:sponsored' --all-links",
      'channels rename Tech IT',
    ),
  );
