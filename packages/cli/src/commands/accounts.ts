import { create, toJson } from '@bufbuild/protobuf';
import { Command } from '@commander-js/extra-typings';
import { type Account, type ApiKey, FeedLinkOverridesSchema, Role } from '@freshet/client';
import { examples } from '../arguments.ts';
import { tryEach } from '../exit.ts';
import { connect, limitingCommand, remoteCommand, rowsOf } from '../remote.ts';
import { type Listing, note, print, printJson, printListing, printResult } from '../terminal/output.ts';
import { fromNow } from '../terminal/text.ts';

const ACCOUNTS: Listing<Account> = {
  columns: [
    { heading: 'ACCOUNT', cell: (account) => account.name },
    { heading: 'LINKS', cell: (account) => account.feedLinkCount, alignRight: true },
    { heading: 'CREATED', cell: (account) => fromNow(account.createdAt) },
  ],
  whenEmpty: 'No accounts.',
};

const listAccounts = remoteCommand('list')
  .description('list accounts')
  .action(async (options) => {
    const accounts = rowsOf(connect(options).accounts.listAccounts, (page) => page.accounts);
    await printListing(ACCOUNTS, accounts, options);
  });

const removeAccounts = remoteCommand('remove')
  .description('delete accounts, and everything that was only theirs')
  .argument('<name...>', 'an account, as "freshet accounts" shows it')
  .action(async (names, options) => {
    const { accounts } = connect(options);
    await tryEach(names, async (account) => {
      const deleted = await accounts.deleteAccount({ account });
      printResult(options, deleted, `Removed account ${account}.`);
    });
  });

export const accountsCommand = new Command('accounts')
  .summary('list or remove accounts')
  .description(
    'List or remove accounts, as the admin. An account is made by its first JWT, or by a change with --account.',
  )
  .addCommand(listAccounts, { isDefault: true })
  .addCommand(removeAccounts)
  .addHelpText('after', examples('accounts', 'accounts remove ann'));

export const whoamiCommand = remoteCommand('whoami')
  .description('print the account and role that the token stands for')
  .addHelpText('after', examples('whoami'))
  .action(async (options) => {
    const caller = await connect(options).accounts.getCaller({});
    printResult(options, caller, `${caller.account} (${(Role[caller.role] ?? 'unknown').toLowerCase()})`);
  });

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
    const defaults = toJson(FeedLinkOverridesSchema, response.defaultOverrides, { useProtoFieldName: true });
    for (const [name, value] of Object.entries(defaults ?? {})) print(`${name.replaceAll('_', '-')}: ${value}`);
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

const listKeys = remoteCommand('list')
  .description("list the account's keys")
  .action(async (options) => {
    const keys = rowsOf(connect(options).accounts.listApiKeys, (page) => page.apiKeys);
    await printListing(KEYS, keys, options);
  });

const addKey = remoteCommand('add')
  .alias('create')
  .description('make a key, and print it this once')
  .argument('[label]', 'what to call it')
  .option('--read-only', 'let it only read')
  .action(async (label, options) => {
    const created = await connect(options).accounts.createApiKey({ label, readOnly: options.readOnly });
    if (options.json) return printJson(created);
    note(`Made key ${created.apiKey?.id}. It is not shown again; this command takes it from FRESHET_TOKEN.`);
    print(created.key);
  });

const removeKeys = remoteCommand('remove')
  .alias('revoke')
  .description('revoke keys')
  .argument('<id...>', 'an id, as "freshet keys" shows it')
  .action(async (ids, options) => {
    const { accounts } = connect(options);
    await tryEach(ids, async (apiKeyId) => {
      const revoked = await accounts.revokeApiKey({ apiKeyId });
      printResult(options, revoked, `Revoked key ${apiKeyId}.`);
    });
  });

export const keysCommand = new Command('keys')
  .description("list, make or revoke an account's API keys")
  .addCommand(listKeys, { isDefault: true })
  .addCommand(addKey)
  .addCommand(removeKeys)
  .addHelpText('after', examples('keys --account ann', 'keys add phone --account ann --read-only', 'keys remove 3'));
