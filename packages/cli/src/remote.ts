import type { Message } from '@bufbuild/protobuf';
import { Command, type CommandUnknownOpts, InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { withoutCredentials } from '@freshet/base/errors';
import { dialableUrl, readSettings } from '@freshet/base/settings';
import { createFreshet, type Freshet, pagesOf, type Share } from '@freshet/client';
import { countOrOff, duration, durationOrOff, repeatable } from './arguments.ts';
import { EXIT_USAGE, Failure, tryEach } from './exit.ts';
import { type Listing, printListing, printResult } from './terminal/output.ts';

/** Where the feeds service of these settings answers, and the token to show it. */
function readClientSettings(env: NodeJS.ProcessEnv): { baseUrl: string; token: string | undefined } {
  const token =
    env.FRESHET_TOKEN?.trim() || env.FRESHET_ADMIN_TOKEN?.trim() || env.FRESHET_READ_TOKEN?.trim() || undefined;
  // The other settings, and the rule that a server open to the network needs an admin token, bind only servers.
  const { host, port } = readSettings({
    FRESHET_HOST: env.FRESHET_HOST,
    FRESHET_PORT: env.FRESHET_PORT,
    FRESHET_ADMIN_TOKEN: 'unused',
  });
  return { baseUrl: env.FRESHET_URL?.trim() || dialableUrl(host, port), token };
}

/** A command that calls a running server. */
export function remoteCommand(name: string) {
  return new Command(name)
    .option('--server <url>', 'the server (default: FRESHET_URL, or else FRESHET_HOST and FRESHET_PORT)')
    .option('--account <name>', 'act as this account, with the admin token')
    .option('--json', 'print proto JSON, one message on each line');
}

export function connect({ server, account }: { server?: string; account?: string }): Freshet {
  const { baseUrl, token } = readClientSettings(process.env);
  try {
    return createFreshet({ baseUrl: server ?? baseUrl, token, account });
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const source = server === undefined ? 'FRESHET_URL' : '--server';
    throw new Failure(error.message.replace('baseUrl', source).replace(/^account/, '--account'), EXIT_USAGE);
  }
}

/** People know a feed link by its URL, and the API by its id; commands take either. */
export async function feedLinkIds(freshet: Freshet, links: string[] = []): Promise<string[]> {
  const isUrl = (link: string) => /^https?:\/\//i.test(link);
  const idsByUrl = new Map<string, string>();
  if (links.some(isUrl)) for await (const { url, id } of freshet.feedLinks()) idsByUrl.set(url, id);
  return links.map((link) => {
    if (!isUrl(link)) return link;
    const url = withoutCredentials(link);
    const id = idsByUrl.get(url) ?? idsByUrl.get(URL.parse(url)?.href ?? url);
    if (!id) throw new Failure(`No feed link has the URL ${url}; "freshet links" lists them.`);
    return id;
  });
}

/** A command that prints a list. */
export function listingCommand<Row extends Message>(
  name: string,
  listing: Listing<Row>,
  list: (freshet: Freshet) => AsyncIterable<Row>,
) {
  return remoteCommand(name).action((options) => printListing(listing, list(connect(options)), options));
}

/** The action of a command that makes one call for each of its arguments. `deed` and the argument tell of it. */
export function onEach(deed: string, call: (freshet: Freshet, subject: string) => Promise<Message>) {
  return (subjects: string[], options: { server?: string; account?: string; json?: true }) => {
    const freshet = connect(options);
    return tryEach(subjects, async (subject) =>
      printResult(options, await call(freshet, subject), `${deed} ${subject}.`),
    );
  };
}

/** A command of subcommands, the first of which is the default. */
export function commandGroup(name: string, first: CommandUnknownOpts, ...others: CommandUnknownOpts[]) {
  const group = new Command(name).addCommand(first.exitOverride(), { isDefault: true });
  for (const command of others) group.addCommand(command.exitOverride());
  return group;
}

/** The rows of every page of a list RPC. */
export async function* rowsOf<Page extends { nextPageToken: string }, Row>(
  list: (paging: { pageSize: number; pageToken: string }) => Promise<Page>,
  rows: (page: Page) => Row[],
): AsyncGenerator<Row> {
  for await (const page of pagesOf({}, (paging) => list(paging))) yield* rows(page);
}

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

type RequestOptions = { link?: string[]; content?: true; text?: true; markdown?: true };

/** A selecting command's options as a request. Each of the others is named as the field that it sets. */
export async function requestOf<Options extends RequestOptions>(freshet: Freshet, options: Options) {
  const { link, content: includeContent, text: includeText, markdown: includeMarkdown } = options;
  return { ...options, feedLinkIds: await feedLinkIds(freshet, link), includeContent, includeText, includeMarkdown };
}

/** A stored selection, as a table shows it. */
export function describeSelection(stored: Pick<Share, 'feedLinkIds'> & Partial<Omit<Share, '$typeName'>>): string {
  const { channel, feedLinkIds, query, label, saved } = stored;
  const named = Object.entries({ channel, links: feedLinkIds.join(', '), query, label }).filter(([, value]) => value);
  return [...named.map((part) => part.join(' ')), ...(saved ? ['saved'] : [])].join('; ') || 'all';
}

/** A command with the overrides that may also be an account's defaults. Each is named as the field that it sets. */
export function limitingCommand(name: string) {
  return remoteCommand(name)
    .optionsGroup("Overrides of the server's settings:")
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
    .option('--no-full-text', 'undo --full-text');
}

function withRulePart(text: string, rule: Partial<Record<'item' | 'link' | 'title' | 'date', string>> = {}) {
  const [, part, selector] = /^(item|link|title|date)=(.*)$/s.exec(text) ?? [];
  if (!part)
    throw new InvalidArgumentError('Write item=, link=, title= or date= and a CSS selector, such as item=.post.');
  return { ...rule, [part]: selector };
}

/** A command that sets a link's overrides and request headers. */
export function overridingCommand(name: string) {
  return limitingCommand(name)
    .option('--title <text>', "show this in place of the feed's own title")
    .option('--charset <label>', 'the encoding of a feed whose own label is wrong, such as shift_jis')
    .option(
      '--page-rule <part=selector>',
      "where a page's posts are: item=, link=, title=, date= (repeatable)",
      withRulePart,
    )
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
