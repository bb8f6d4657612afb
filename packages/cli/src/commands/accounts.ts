import { Command } from '@commander-js/extra-typings';
import { AccountSchema, DeleteAccountResponseSchema, GetCallerResponseSchema, Role } from '@freshet/client';
import { tryEach } from '../failure.ts';
import { examples } from '../help.ts';
import { type Listing, printListing, rowsOf } from '../listing.ts';
import { connect, remoteCommand } from '../remote.ts';
import { print, printJson } from '../terminal/output.ts';
import { fromNow } from '../terminal/time.ts';

const ACCOUNTS: Listing<typeof AccountSchema> = {
  schema: AccountSchema,
  columns: [
    { heading: 'ACCOUNT', cell: (account) => account.name },
    { heading: 'LINKS', cell: (account) => account.feedLinkCount, alignRight: true },
    { heading: 'CREATED', cell: (account) => fromNow(account.createdAt) },
  ],
  whenEmpty: 'No accounts.',
};

const list = remoteCommand('list')
  .description('list accounts')
  .action(async (options) => {
    const accounts = rowsOf(connect(options).accounts.listAccounts, (page) => page.accounts);
    await printListing(ACCOUNTS, accounts, options);
  });

const remove = remoteCommand('remove')
  .description('delete accounts, and everything that was only theirs')
  .argument('<name...>', 'an account, as "freshet accounts" shows it')
  .action(async (names, options) => {
    const { accounts } = connect(options);
    await tryEach(names, async (account) => {
      const deleted = await accounts.deleteAccount({ account });
      if (options.json) printJson(DeleteAccountResponseSchema, deleted);
      else print(`Removed account ${account}.`);
    });
  });

export const accountsCommand = new Command('accounts')
  .summary('list or remove accounts')
  .description('List or remove accounts, as the admin. An account is made when --account or a JWT first names it.')
  .addCommand(list, { isDefault: true })
  .addCommand(remove)
  .addHelpText('after', examples('accounts', 'accounts remove ann'));

export const whoamiCommand = remoteCommand('whoami')
  .description('print the account and role that the token stands for')
  .addHelpText('after', examples('whoami'))
  .action(async (options) => {
    const caller = await connect(options).accounts.getCaller({});
    if (options.json) printJson(GetCallerResponseSchema, caller);
    else print(`${caller.account} (${(Role[caller.role] ?? 'unknown').toLowerCase()})`);
  });
