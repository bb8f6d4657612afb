import { Option } from '@commander-js/extra-typings';
import { MarkReadResponseSchema, UpdateItemsResponseSchema } from '@freshet/client';
import { eitherOr, examples } from '../arguments.ts';
import { EXIT_USAGE, Failure } from '../failure.ts';
import { connect, remoteCommand } from '../remote.ts';
import { selectingCommand, selectionOf } from '../shared-options.ts';
import { print, printJson, withProgress } from '../terminal/output.ts';
import { plural } from '../terminal/text.ts';

export const markCommand = remoteCommand('mark')
  .description('mark items read or unread, saved or unsaved')
  .argument('<item...>', 'an id, as "freshet items" shows it; at most 1,000')
  .option('--read', 'mark them read')
  .addOption(new Option('--unread', 'mark them unread').conflicts('read'))
  .option('--saved', 'save them, which keeps them from being pruned')
  .addOption(new Option('--unsaved', 'stop saving them').conflicts('saved'))
  .addHelpText('after', examples('mark 345 346 --read', 'mark 345 --unread --saved'))
  .action(async (itemIds, options) => {
    const marks = (['read', 'unread', 'saved', 'unsaved'] as const).filter((mark) => options[mark]);
    if (marks.length === 0) throw new Failure('Give --read, --unread, --saved or --unsaved.', EXIT_USAGE);
    const state = { read: eitherOr(options.read, options.unread), saved: eitherOr(options.saved, options.unsaved) };
    const updated = await connect(options).feeds.updateItems({ itemIds, ...state });
    if (options.json) printJson(UpdateItemsResponseSchema, updated);
    else print(`Marked ${plural(new Set(itemIds).size, 'item')} ${marks.join(' and ')}.`);
  });

export const markReadCommand = selectingCommand('mark-read')
  .description('mark a channel, feed links, a search or everything read')
  .addOption(new Option('--all', "all of the account's items").conflicts(['channel', 'link', 'query']))
  .option('--cursor <cursor>', 'leave unread what was stored after this cursor, from "freshet watch --json"')
  .addHelpText('after', examples('mark-read --channel News', 'mark-read --link 12 --query sport', 'mark-read --all'))
  .action(async (options) => {
    // An empty variable in a script must not mark everything.
    if (!(options.all || options.channel || options.link || options.query?.trim())) {
      throw new Failure('Give --channel, --link, --query or --all.', EXIT_USAGE);
    }
    const freshet = connect(options);
    const request = { ...(await selectionOf(freshet, options)), watchCursor: options.cursor };
    const mark = () => withProgress('Marking', freshet.feeds.markRead(request));
    let marked = await mark();
    while (marked.hasMore) marked = await mark();
    if (options.json) printJson(MarkReadResponseSchema, marked);
    else print('Marked them read.');
  });
