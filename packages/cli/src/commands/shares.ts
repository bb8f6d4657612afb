import type { Share } from '@freshet/client';
import { examples } from '../arguments.ts';
import {
  commandGroup,
  connect,
  describeSelection,
  listingCommand,
  onEach,
  remoteCommand,
  requestOf,
  rowsOf,
  selectingCommand,
} from '../remote.ts';
import { type Listing, printSecret } from '../terminal/output.ts';
import { fromNow } from '../terminal/text.ts';

const SHARES: Listing<Share> = {
  columns: [
    { heading: 'ID', cell: (share) => share.id, alignRight: true },
    { heading: 'MADE', cell: (share) => fromNow(share.createdAt) },
    { heading: 'PRIVATE ITEMS', cell: (share) => (share.includePrivate ? 'shown' : 'left out') },
    { heading: 'ITEMS', cell: describeSelection, shrinks: true },
    { heading: 'TITLE', cell: (share) => share.title, shrinks: true },
  ],
  whenEmpty: 'No shares yet; "freshet shares add" makes one.',
};

const list = listingCommand('list', SHARES, ({ feeds }) => rowsOf(feeds.listShares, (page) => page.shares)).description(
  'list shares',
);

const add = selectingCommand('add')
  .alias('create')
  .description('publish items as a feed, and print its secret address this once')
  .argument('<title>', "the feed's title")
  .option('--label <name>', 'only items with this label')
  .option('--saved', 'only saved items')
  .option('--include-private', 'show the items of links that have credentials or headers too')
  .action(async (title, options) => {
    const freshet = connect(options);
    const created = await freshet.feeds.createShare({ ...(await requestOf(freshet, options)), title });
    const remark = `Made share ${created.share?.id}. Anyone who has its address can read it, and it is not shown again.`;
    printSecret(options, created, remark, created.url);
  });

const remove = remoteCommand('remove')
  .description('end shares at once')
  .argument('<id...>', 'an id, as "freshet shares" shows it')
  .action(onEach('Removed share', ({ feeds }, shareId) => feeds.deleteShare({ shareId })));

export const sharesCommand = commandGroup('shares', list, add, remove)
  .description('list, make or remove feeds of your items, for others to follow')
  .addHelpText('after', examples('shares', 'shares add "Worth reading" --saved', 'shares remove 2'));
