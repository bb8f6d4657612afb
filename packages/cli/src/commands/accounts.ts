import { create, isMessage } from '@bufbuild/protobuf';
import { reflect } from '@bufbuild/protobuf/reflect';
import { DurationSchema, durationMs } from '@bufbuild/protobuf/wkt';
import { Option } from '@commander-js/extra-typings';
import { formatSize } from '@freshet/base/bytes';
import { formatDuration } from '@freshet/base/clock';
import {
  type Account,
  AccountLimitsSchema,
  type ApiKey,
  FeedLinkOverridesSchema,
  type GetUsageResponse,
  Role,
} from '@freshet/client';
import { countOrOff, examples, rateOrOff, sizeOrOff } from '../arguments.ts';
import { EXIT_USAGE, Failure } from '../exit.ts';
import { commandGroup, connect, limitingCommand, listingCommand, onEach, remoteCommand, rowsOf } from '../remote.ts';
import { type Listing, note, print, printJson, printListing, printResult, printSecret } from '../terminal/output.ts';
import { fromNow, inWords } from '../terminal/text.ts';

const formatCount = (count: number | bigint = 0) => count.toLocaleString('en', { maximumFractionDigits: 0 });
const formatBytes = (bytes = 0n) => formatSize(Number(bytes));

const ACCOUNTS: Listing<Account> = {
  columns: [
    { heading: 'ACCOUNT', cell: (account) => account.name },
    { heading: 'LINKS', cell: ({ usage }) => formatCount(usage?.links), alignRight: true },
    { heading: 'POLLS/DAY', cell: ({ usage }) => formatCount(usage?.pollsPerDay), alignRight: true },
    { heading: 'ITEMS', cell: ({ usage }) => formatCount(usage?.items), alignRight: true },
    { heading: 'BYTES', cell: ({ usage }) => formatBytes(usage?.bytes), alignRight: true },
    { heading: 'CREATED', cell: (account) => fromNow(account.createdAt) },
  ],
  whenEmpty: 'No accounts.',
  remarks: ({ name, usage, limits }) =>
    usage && limits?.maxBytes && usage.bytes > limits.maxBytes
      ? [`${name} is past its limit of ${formatBytes(limits.maxBytes)}.`]
      : [],
};

const COSTS = { links: 'links', polls: 'pollsPerDay', items: 'items', bytes: 'bytes' } as const;

async function* costliestFirst(accounts: AsyncIterable<Account>, cost: keyof typeof COSTS) {
  const costOf = ({ usage }: Account) => Number(usage?.[COSTS[cost]] ?? 0);
  const all: Account[] = [];
  for await (const account of accounts) all.push(account);
  yield* all.sort((a, b) => costOf(b) - costOf(a));
}

const listAccounts = remoteCommand('list')
  .description('list accounts, with what each costs')
  .addOption(new Option('--sort <cost>', 'the largest first').choices(Object.keys(COSTS) as (keyof typeof COSTS)[]))
  .action(async (options) => {
    const accounts = rowsOf(connect(options).accounts.listAccounts, (page) => page.accounts);
    await printListing(ACCOUNTS, options.sort ? costliestFirst(accounts, options.sort) : accounts, options);
  });

function printUsage(response: GetUsageResponse, json: true | undefined) {
  if (json) return printJson(response);
  const { usage, limits } = response;
  print(`links: ${formatCount(usage?.links)}${limits?.maxLinks ? ` of ${formatCount(limits.maxLinks)}` : ''}`);
  print(`polls a day: ${formatCount(usage?.pollsPerDay)}`);
  print(`items: ${formatCount(usage?.items)}`);
  print(`bytes: ${formatBytes(usage?.bytes)}${limits?.maxBytes ? ` of ${formatBytes(limits.maxBytes)}` : ''}`);
  print(`calls a second: ${limits?.callsPerSecond ? `at most ${limits.callsPerSecond}` : 'no limit'}`);
}

export const usageCommand = remoteCommand('usage')
  .description('print what the account costs the server, and its limits')
  .addHelpText('after', examples('usage', 'usage --account ann'))
  .action(async (options) => printUsage(await connect(options).accounts.getUsage({}), options.json));

const limitAccount = remoteCommand('limit')
  .description("give an account limits of its own, in place of the server's")
  .argument('<name>', 'an account, which is made if it is new')
  .option('--max-links <count|off>', 'how many feed links it may have', countOrOff)
  .option('--max-bytes <size|off>', 'how much it may store', sizeOrOff)
  .option('--calls-per-second <rate|off>', 'how fast its keys and JWTs may call', rateOrOff)
  .option('--reset', 'first remove its present limits')
  .action(async (name, { server, account = name, json, reset, ...given }) => {
    if (account !== name) throw new Failure('Name the account once, without --account.', EXIT_USAGE);
    const { accounts } = connect({ server, account });
    if (reset || Object.keys(given).length > 0) {
      const present = reset ? {} : (await accounts.getUsage({})).ownLimits;
      await accounts.updateAccount({ limits: Object.assign(create(AccountLimitsSchema, present), given) });
    }
    printUsage(await accounts.getUsage({}), json);
  });

const removeAccounts = remoteCommand('remove')
  .description('delete accounts, and everything that was only theirs')
  .argument('<name...>', 'an account, as "freshet accounts" shows it')
  .action(onEach('Removed account', ({ accounts }, account) => accounts.deleteAccount({ account })));

export const accountsCommand = commandGroup('accounts', listAccounts, limitAccount, removeAccounts)
  .summary('list, limit or remove accounts')
  .description(
    'List, limit or remove accounts, as the admin. An account is made by its first JWT, or by a change with --account.',
  )
  .addHelpText('after', examples('accounts --sort bytes', 'accounts limit ann --max-bytes 2GB', 'accounts remove ann'));

export const whoamiCommand = remoteCommand('whoami')
  .description('print the account and role that the token stands for')
  .addHelpText('after', examples('whoami'))
  .action(async (options) => {
    const caller = await connect(options).accounts.getCaller({});
    printResult(options, caller, `${caller.account} (${inWords(Role[caller.role])})`);
  });

/** An override as its option takes it. The API spells "no limit" as zero. */
function asTyped(value: unknown): string {
  if (isMessage(value, DurationSchema)) return durationMs(value) ? formatDuration(durationMs(value)) : 'off';
  return value === 0 ? 'off' : String(value);
}

export const defaultsCommand = limitingCommand('defaults')
  .optionsGroup('Options:')
  .summary("show or change the defaults of the account's feed links")
  .description(
    'Show or change what all feed links, present and future, follow where they have no override of their own.',
  )
  .option('--reset', 'first remove the present defaults')
  .addHelpText('after', examples('defaults --archive', 'defaults --reset --retention 90d', 'defaults'))
  .action(async ({ server, account, json, reset, ...given }) => {
    const { accounts } = connect({ server, account });
    const caller = await accounts.getCaller({});
    const wanted = create(FeedLinkOverridesSchema, reset ? {} : caller.defaultOverrides);
    const isChange = reset || Object.keys(given).length > 0;
    const response = isChange
      ? await accounts.updateAccount({ defaultOverrides: Object.assign(wanted, given) })
      : caller;
    if (json) return printJson(response);
    if (!response.defaultOverrides) return note("No defaults: the server's settings apply.");
    const defaults = reflect(FeedLinkOverridesSchema, response.defaultOverrides);
    for (const field of defaults.fields.filter((it) => defaults.isSet(it)))
      print(`${field.name.replaceAll('_', '-')}: ${asTyped(Reflect.get(defaults.message, field.localName))}`);
  });

const KEYS: Listing<ApiKey> = {
  columns: [
    { heading: 'ID', cell: (key) => key.id, alignRight: true },
    { heading: 'LABEL', cell: (key) => key.label || '-', shrinks: true },
    { heading: 'RIGHTS', cell: (key) => (key.readOnly ? 'read' : 'read, write') },
    { heading: 'CREATED', cell: (key) => fromNow(key.createdAt) },
  ],
  whenEmpty: 'No keys yet; "freshet keys add" makes one.',
};

const listKeys = listingCommand('list', KEYS, ({ accounts }) =>
  rowsOf(accounts.listApiKeys, (page) => page.apiKeys),
).description("list the account's keys");

const addKey = remoteCommand('add')
  .alias('create')
  .description('make a key, and print it this once')
  .argument('[label]', 'what to call it')
  .option('--read-only', 'let it only read')
  .action(async (label, options) => {
    const created = await connect(options).accounts.createApiKey({ label, readOnly: options.readOnly });
    const remark = `Made key ${created.apiKey?.id}. It is not shown again; this command takes it from FRESHET_TOKEN.`;
    printSecret(options, created, remark, created.key);
  });

const removeKeys = remoteCommand('remove')
  .alias('revoke')
  .description('revoke keys')
  .argument('<id...>', 'an id, as "freshet keys" shows it')
  .action(onEach('Revoked key', ({ accounts }, apiKeyId) => accounts.revokeApiKey({ apiKeyId })));

export const keysCommand = commandGroup('keys', listKeys, addKey, removeKeys)
  .description("list, make or revoke an account's API keys")
  .addHelpText(
    'after',
    examples('keys --account ann', 'keys add phone --account ann --read-only', 'keys remove 3 --account ann'),
  );
