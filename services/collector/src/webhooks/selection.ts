import { Code, ConnectError } from '@connectrpc/connect';
import { type Selection, tsqueryOf } from '@freshet/core/items';
import type { LinkSelection } from '@freshet/core/links';
import type { WebhookRow } from '@freshet/db';

type StoredLinks = Pick<WebhookRow, 'accountId' | 'feedLinkIds' | 'channel'>;

/** The channel is there by name alone: whoever reads the log looks up its rule as it then stands. */
export const linkSelectionOf = ({ accountId, feedLinkIds, channel }: StoredLinks): LinkSelection => ({
  accountId,
  linkIds: feedLinkIds,
  channel: channel ? { name: channel, allLinks: false, tsquery: null } : undefined,
});

export const selectionOf = (webhook: StoredLinks & { query: string }): Selection => ({
  ...linkSelectionOf(webhook),
  tsquery: tsqueryOf(webhook.query),
});

/** Whether reading failed because the log no longer has all that the webhook is owed. */
export const hasFallenBehind = (error: unknown): boolean =>
  error instanceof ConnectError && error.code === Code.OutOfRange;
