import { randomBytes } from 'node:crypto';
import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { invalid } from '@freshet/base/errors';
import { type Caller, logChange, requireRole } from '@freshet/core/access';
import { Grants } from '@freshet/core/accounts';
import { checkNoGap, cursorAt, cursorFromStart, loadLogHead, loadSelectionToStore } from '@freshet/core/items';
import { loadChannelRule, MAX_URL_LENGTH } from '@freshet/core/links';
import { checkText, pageById } from '@freshet/core/requests.ts';
import { type Keyring, UNREADABLE_SECRET } from '@freshet/core/secrets';
import { type Transaction, webhooks } from '@freshet/db';
import type {
  CreateWebhookRequest,
  DeleteWebhookRequest,
  ListWebhooksRequest,
  UpdateWebhookRequest,
} from '@freshet/proto';
import { eq } from 'drizzle-orm';
import type { App } from '../app.ts';
import { rememberEarlierMatches } from '../webhooks/alerts.ts';
import { hasFallenBehind, linkSelectionOf, type StoredWebhook, webhookColumns } from '../webhooks/webhook.ts';

const grants = new Grants(webhooks, { noun: 'webhook', field: 'webhook_id', verb: 'delete', max: 20 });

const generateSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

/** The one way from a stored webhook to the wire. Credentials in its URL are never shown again. */
function toWebhook(keyring: Keyring, row: StoredWebhook) {
  const { channel, query, includeContent, includeText, includeMarkdown, newItemsOnly, paused } = row;
  const url = keyring.canOpen(row.url) ? new URL(keyring.open(row.url)) : undefined;
  if (url) url.username = url.password = '';
  return {
    id: String(row.id),
    url: url?.href ?? '',
    feedLinkIds: row.feedLinkIds.map(String),
    channel,
    query,
    includeContent,
    includeText,
    includeMarkdown,
    newItemsOnly,
    paused,
    lastError: url ? (row.lastError ?? '') : UNREADABLE_SECRET,
    lastSuccessAt: row.lastSuccessAt ? timestampFromDate(row.lastSuccessAt) : undefined,
    createdAt: timestampFromDate(row.createdAt),
  };
}

/** No error repeats the URL, which may hold a secret. */
function readUrl(text: string): string {
  checkText('url', text, MAX_URL_LENGTH);
  const url = /^\s*https?:\/\//i.test(text) ? URL.parse(text) : null;
  if (!url) throw invalid('url', 'must be an absolute http or https URL');
  url.hash = '';
  return url.href;
}

export async function createWebhook(app: App, caller: Caller, request: CreateWebhookRequest) {
  requireRole(caller, 'member');
  const { db, clock, keyring } = app;
  const { includeContent, includeText, includeMarkdown, newItemsOnly, fromStart } = request;
  const url = readUrl(request.url);
  const { selection, columns } = await loadSelectionToStore(db, caller, request);
  const secret = generateSecret();

  const row = await grants.add(db, caller, async (tx) => {
    const head = await loadLogHead(tx);
    const now = new Date(clock.now());
    const [made] = await tx
      .insert(webhooks)
      .values({
        accountId: caller.accountId,
        url: keyring.seal(url),
        secret: keyring.seal(secret),
        ...columns,
        includeContent,
        includeText,
        includeMarkdown,
        newItemsOnly,
        cursor: fromStart ? cursorFromStart(head) : cursorAt(head),
        createdAt: now,
        // Even from now on: a scan may pass this head before the row can be seen.
        dueAt: now,
      })
      .returning();
    if (made && newItemsOnly && !fromStart) await rememberEarlierMatches(tx, made.id, selection);
    return made;
  });
  app.deliveries.wake();
  logChange(app, caller, { webhookId: row?.id }, 'a webhook was made');
  return { webhook: row && toWebhook(keyring, row), secret };
}

export async function listWebhooks({ db, keyring }: App, caller: Caller, request: ListWebhooksRequest) {
  requireRole(caller, 'member');
  const { page, nextPageToken } = await pageById('webhooks', request, (afterId, limit) =>
    db.select(webhookColumns).from(webhooks).where(grants.after(caller, afterId)).orderBy(webhooks.id).limit(limit),
  );
  return { webhooks: page.map((row) => toWebhook(keyring, row)), nextPageToken };
}

/** The place to go on from; null if the webhook fell behind the log while it was paused or failing. */
async function placeToResume(tx: Transaction, webhook: StoredWebhook): Promise<StoredWebhook['cursor']> {
  const { accountId, cursor } = webhook;
  if (!cursor || !webhook.dueAt) return cursor;
  const channel = webhook.channel ? await loadChannelRule(tx, accountId, webhook.channel) : undefined;
  try {
    await checkNoGap(tx, { ...linkSelectionOf(webhook), channel }, cursor);
    return cursor;
  } catch (error) {
    if (hasFallenBehind(error)) return null;
    throw error;
  }
}

export async function updateWebhook(app: App, caller: Caller, request: UpdateWebhookRequest) {
  requireRole(caller, 'member');
  const { webhookId, paused } = request;
  const now = new Date(app.clock.now());
  const secret = request.rotateSecret ? generateSecret() : undefined;
  const updated = await app.db.transaction(async (tx) => {
    const [webhook] = await tx
      .select(webhookColumns)
      .from(webhooks)
      .where(grants.withId(caller, webhookId))
      .for('update');
    if (!webhook) throw grants.unknown(webhookId);
    // Resuming also ends a back-off, so that a receiver that has been mended need not wait.
    const resumed = paused === false && {
      cursor: await placeToResume(tx, webhook),
      dueAt: webhook.dueAt && !webhook.leaseToken ? now : webhook.dueAt,
      failureCount: 0,
      failingSince: null,
    };
    const changes = {
      paused: paused ?? webhook.paused,
      ...resumed,
      ...(secret && { secret: app.keyring.seal(secret), previousSecret: webhook.secret, rotatedAt: now }),
    };
    await tx.update(webhooks).set(changes).where(eq(webhooks.id, webhook.id));
    return { ...webhook, ...changes };
  });
  app.deliveries.wake();
  return { webhook: toWebhook(app.keyring, updated), secret };
}

export async function deleteWebhook({ db, log }: App, caller: Caller, { webhookId }: DeleteWebhookRequest) {
  requireRole(caller, 'member');
  await grants.delete(db, caller, webhookId);
  logChange({ log }, caller, { webhookId: Number(webhookId) }, 'a webhook was deleted');
  return {};
}
