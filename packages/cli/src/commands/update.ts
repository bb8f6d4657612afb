import { Option } from '@commander-js/extra-typings';
import { UpdateFeedLinkResponseSchema } from '@freshet/client';
import { repeatable } from '../arguments.ts';
import { EXIT_USAGE, Failure, tryEach } from '../failure.ts';
import { examples } from '../help.ts';
import { overridingCommand, requestHeadersOf } from '../overrides.ts';
import { connect, feedLinkIds } from '../remote.ts';
import { print, printJson } from '../terminal/output.ts';

export const updateCommand = overridingCommand('update')
  .summary("change feed links' channels, overrides or address")
  .description("Change feed links' channels, overrides, request headers or address. A new address must give a feed.")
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
      if (json) return printJson(UpdateFeedLinkResponseSchema, updated);
      const id = updated.feedLink?.id;
      print(`Updated feed link ${feedLinkId}${id === feedLinkId ? '' : `, which is now feed link ${id}`}.`);
    });
  });
