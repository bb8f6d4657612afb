import type { Webhook } from '@freshet/client';
import { examples } from '../arguments.ts';
import {
  commandGroup,
  connect,
  describeSelection,
  listingCommand,
  onEach,
  remoteCommand,
  requestOf,
  rowsOf,
  selectingCommand,
} from '../remote.ts';
import { type Listing, printSecret } from '../terminal/output.ts';
import { fromNow } from '../terminal/text.ts';

const AN_ID = 'an id, as "freshet webhooks" shows it';

const WEBHOOKS: Listing<Webhook> = {
  columns: [
    { heading: 'ID', cell: (webhook) => webhook.id, alignRight: true },
    { heading: 'STATUS', cell: statusOf },
    { heading: 'DELIVERED', cell: (webhook) => fromNow(webhook.lastSuccessAt) },
    { heading: 'ITEMS', cell: (it) => `${it.newItemsOnly ? 'new only: ' : ''}${describeSelection(it)}`, shrinks: true },
    { heading: 'URL', cell: (webhook) => webhook.url },
  ],
  whenEmpty: 'No webhooks yet; "freshet webhooks add" makes one.',
  remarks: ({ id, lastError }) => (lastError ? [`Webhook ${id}: ${lastError}`] : []),
};

function statusOf({ paused, lastError, lastSuccessAt }: Webhook): string {
  if (paused) return 'paused';
  if (lastError) return 'failing';
  return lastSuccessAt ? 'ok' : 'new';
}

const list = listingCommand('list', WEBHOOKS, ({ webhooks }) =>
  rowsOf(webhooks.listWebhooks, (page) => page.webhooks),
).description('list webhooks and their health');

const add = selectingCommand('add')
  .alias('create')
  .description('post changes to a receiver, and print the secret that signs them this once')
  .argument('<url>', 'the receiver')
  .option('--content', "include the feed's HTML")
  .option('--text', 'include the content as plain text')
  .option('--markdown', 'include the content as Markdown')
  .option('--from-start', 'begin with everything that is stored')
  .option('--new-items-only', 'make it an alert: post each item once, when it first matches, and nothing else')
  .action(async (url, options) => {
    const freshet = connect(options);
    const created = await freshet.webhooks.createWebhook({ ...(await requestOf(freshet, options)), url });
    const remark = `Made webhook ${created.webhook?.id}. Its secret is not shown again.`;
    printSecret(options, created, remark, created.secret);
  });

const pause = remoteCommand('pause')
  .description('stop delivering, and keep the place')
  .argument('<id...>', AN_ID)
  .action(onEach('Paused webhook', ({ webhooks }, webhookId) => webhooks.updateWebhook({ webhookId, paused: true })));

const resume = remoteCommand('resume')
  .description('go on delivering')
  .argument('<id...>', AN_ID)
  .action(onEach('Resumed webhook', ({ webhooks }, webhookId) => webhooks.updateWebhook({ webhookId, paused: false })));

const rotate = remoteCommand('rotate')
  .description('make a new secret, and print it this once')
  .argument('<id>', AN_ID)
  .action(async (webhookId, options) => {
    const updated = await connect(options).webhooks.updateWebhook({ webhookId, rotateSecret: true });
    const remark = `Webhook ${webhookId} has a new secret, which is not shown again. The old one signs too for 24 hours.`;
    printSecret(options, updated, remark, updated.secret);
  });

const remove = remoteCommand('remove')
  .description('delete webhooks, and what they have not delivered')
  .argument('<id...>', AN_ID)
  .action(onEach('Removed webhook', ({ webhooks }, webhookId) => webhooks.deleteWebhook({ webhookId })));

export const webhooksCommand = commandGroup('webhooks', list, add, pause, resume, rotate, remove)
  .description('list, make, pause or remove webhooks')
  .addHelpText(
    'after',
    examples('webhooks', 'webhooks add https://example.com/hook --channel News --markdown', 'webhooks pause 2'),
  );
