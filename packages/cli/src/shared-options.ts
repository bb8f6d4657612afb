import { Option } from '@commander-js/extra-typings';
import type { Freshet } from '@freshet/client';
import { countOrOff, duration, durationOrOff, repeatable } from './arguments.ts';
import { EXIT_USAGE, Failure } from './failure.ts';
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

/** A command that sets a link's overrides and request headers. Each override is named as the field that it sets. */
export function overridingCommand(name: string) {
  return remoteCommand(name)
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
    .option('--filter <query>', 'show only the items that match, such as -title:sponsored')
    .option('--full-text', "make each item's article its content")
    .option('--no-full-text', 'undo --full-text')
    .option('--charset <label>', 'the encoding of a feed whose own label is wrong, such as shift_jis')
    .optionsGroup('Options:')
    .option(
      '-H, --header <line>',
      'send "Name: value" with each poll, which makes the link private (repeatable)',
      repeatable,
    );
}

/** Not an option's parser, since Commander would print a mistaken header, and the secret in it. */
export function requestHeadersOf(lines: string[] = []): Record<string, string> {
  const headers = new Map<string, string>();
  for (const line of lines) {
    const [, name, value = ''] = /^([^\s:]+):(.*)$/s.exec(line) ?? [];
    if (!name) throw new Failure('Write each --header as "Name: value".', EXIT_USAGE);
    if (headers.has(name)) throw new Failure(`The header ${name} is given twice.`, EXIT_USAGE);
    headers.set(name, value.trim());
  }
  return Object.fromEntries(headers);
}
