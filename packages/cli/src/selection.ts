import { Option } from '@commander-js/extra-typings';
import type { Freshet } from '@freshet/client';
import { repeatable } from './arguments.ts';
import { feedLinkIds, remoteCommand } from './remote.ts';

/** A command that selects items. */
export function selectingCommand(name: string) {
  return remoteCommand(name)
    .option('-c, --channel <name>', "only this channel's items")
    .option('-l, --link <link>', 'only the items of this feed link, by id or URL (repeatable)', repeatable)
    .option(
      '-q, --query <words>',
      'search, with "phrases", -exclusion, prefix*, OR, (groups) and fields such as title:',
    );
}

/** A command that selects items and prints them. */
export function printingCommand(name: string) {
  return selectingCommand(name)
    .addOption(new Option('--content', "include the feed's HTML (implies --json)").implies({ json: true }))
    .addOption(new Option('--text', 'include the content as plain text (implies --json)').implies({ json: true }))
    .addOption(new Option('--markdown', 'include the content as Markdown (implies --json)').implies({ json: true }));
}

export async function selectionOf(freshet: Freshet, options: { link?: string[]; channel?: string; query?: string }) {
  const { link, channel, query } = options;
  return { feedLinkIds: await feedLinkIds(freshet, link), channel, query };
}

export function contentFieldsOf({ content, text, markdown }: { content?: true; text?: true; markdown?: true }) {
  return { includeContent: content, includeText: text, includeMarkdown: markdown };
}
