import { UpdateFeedLinkResponseSchema } from '@freshet/client';
import { repeatable } from '../arguments.ts';
import { tryEach } from '../failure.ts';
import { examples } from '../help.ts';
import { overridingCommand } from '../overrides.ts';
import { connect, feedLinkIds } from '../remote.ts';
import { print, printJson } from '../terminal/output.ts';

export const updateCommand = overridingCommand('update')
  .description("change feed links' channels and overrides, without fetching")
  .argument('<link...>', 'an id or URL, as "freshet links" shows it')
  .option('--add-channel <name>', 'put it in this channel (repeatable)', repeatable)
  .option('--remove-channel <name>', 'take it out of this channel (repeatable)', repeatable)
  .option('--clear <override>', "go back to the server's setting, such as poll-interval (repeatable)", repeatable)
  .addHelpText('after', examples('update 12 --paused', 'update 12 14 --add-channel News --clear poll-interval'))
  .action(async (links, { server, json, addChannel, removeChannel, clear = [], ...overrides }) => {
    const freshet = connect({ server });
    const change = {
      overrides,
      addChannels: addChannel,
      removeChannels: removeChannel,
      clearOverrides: clear.map((name) => name.replaceAll('-', '_')),
    };
    await tryEach(await feedLinkIds(freshet, links), async (feedLinkId) => {
      const updated = await freshet.collector.updateFeedLink({ ...change, feedLinkId });
      if (json) printJson(UpdateFeedLinkResponseSchema, updated);
      else print(`Updated feed link ${feedLinkId}.`);
    });
  });
