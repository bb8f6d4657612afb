import { randomBytes } from 'node:crypto';
import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { Code, ConnectError } from '@connectrpc/connect';
import { unknownId } from '@freshet/base/errors';
import type { LinkSelection } from '@freshet/core/links';
import { parseId } from '@freshet/core/requests.ts';
import { type Keyring, UNREADABLE_SECRET } from '@freshet/core/secrets';
import { type WebhookRow, webhooks } from '@freshet/db';
import { and, eq, getTableColumns, type SQL } from 'drizzle-orm';

const { pendingBody: _pendingBody, ...columns } = getTableColumns(webhooks);

/** All but the pending body, which may be large. */
export const webhookColumns = columns;
export type StoredWebhook = Omit<WebhookRow, 'pendingBody'>;

export const isOwnWebhook = (accountId: number, webhookId: string): SQL | undefined =>
  and(eq(webhooks.accountId, accountId), eq(webhooks.id, parseId(webhookId)));

export const unknownWebhook = (id: string) => unknownId('webhook_id', 'webhook', id);

export const generateSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

/** The channel is there by name alone: whoever reads the log looks up its rule as it then stands. */
export const linkSelectionOf = (webhook: Pick<WebhookRow, 'accountId' | 'feedLinkIds' | 'channel'>): LinkSelection => ({
  accountId: webhook.accountId,
  linkIds: webhook.feedLinkIds,
  channel: webhook.channel ? { name: webhook.channel, allLinks: false, tsquery: null } : undefined,
});

/** Whether reading failed because the log no longer has all that the webhook is owed. */
export const hasFallenBehind = (error: unknown): boolean =>
  error instanceof ConnectError && error.code === Code.OutOfRange;

/** The one way from a stored webhook to the wire. Credentials in its URL are never shown again. */
export function toWebhook(keyring: Keyring, row: StoredWebhook) {
  const { channel, query, includeContent, includeText, includeMarkdown, paused } = row;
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
    paused,
    lastError: url ? (row.lastError ?? '') : UNREADABLE_SECRET,
    lastSuccessAt: row.lastSuccessAt ? timestampFromDate(row.lastSuccessAt) : undefined,
    createdAt: timestampFromDate(row.createdAt),
  };
}
