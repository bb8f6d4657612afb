import { Command } from '@commander-js/extra-typings';
import { ApiKeySchema, CreateApiKeyResponseSchema, RevokeApiKeyResponseSchema } from '@freshet/client';
import { tryEach } from '../failure.ts';
import { examples } from '../help.ts';
import { type Listing, printListing, rowsOf } from '../listing.ts';
import { connect, remoteCommand } from '../remote.ts';
import { note, print, printJson } from '../terminal/output.ts';
import { fromNow } from '../terminal/time.ts';

const KEYS: Listing<typeof ApiKeySchema> = {
  schema: ApiKeySchema,
  columns: [
    { heading: 'ID', cell: (key) => key.id, alignRight: true },
    { heading: 'LABEL', cell: (key) => key.label || '-', shrinks: true },
    { heading: 'RIGHTS', cell: (key) => (key.readOnly ? 'read' : 'read, write') },
    { heading: 'CREATED', cell: (key) => fromNow(key.createdAt) },
  ],
  whenEmpty: 'No keys yet; "freshet keys add" makes one.',
};

const list = remoteCommand('list')
  .description("list the account's keys")
  .action(async (options) => {
    const keys = rowsOf(connect(options).accounts.listApiKeys, (page) => page.apiKeys);
    await printListing(KEYS, keys, options);
  });

const add = remoteCommand('add')
  .alias('create')
  .description('make a key, and print it this once')
  .argument('[label]', 'what to call it')
  .option('--read-only', 'let it only read')
  .action(async (label, options) => {
    const created = await connect(options).accounts.createApiKey({ label, readOnly: options.readOnly });
    if (options.json) return printJson(CreateApiKeyResponseSchema, created);
    note(`Made key ${created.apiKey?.id}. It is not shown again; this command takes it from FRESHET_TOKEN.`);
    print(created.key);
  });

const remove = remoteCommand('remove')
  .alias('revoke')
  .description('revoke keys')
  .argument('<id...>', 'an id, as "freshet keys" shows it')
  .action(async (ids, options) => {
    const { accounts } = connect(options);
    await tryEach(ids, async (apiKeyId) => {
      const revoked = await accounts.revokeApiKey({ apiKeyId });
      if (options.json) printJson(RevokeApiKeyResponseSchema, revoked);
      else print(`Revoked key ${apiKeyId}.`);
    });
  });

export const keysCommand = new Command('keys')
  .description("list, make or revoke an account's API keys")
  .addCommand(list, { isDefault: true })
  .addCommand(add)
  .addCommand(remove)
  .addHelpText('after', examples('keys --account ann', 'keys add phone --account ann --read-only', 'keys remove 3'));
