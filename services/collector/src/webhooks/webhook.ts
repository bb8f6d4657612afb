import { Code, ConnectError } from '@connectrpc/connect';
import { SECOND } from '@freshet/base/clock';
import { loadLogHead } from '@freshet/core/items';
import type { LinkSelection } from '@freshet/core/links';
import { Leases, timeParam, type WebhookRow, webhooks } from '@freshet/db';
import { getTableColumns, type SQL, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';

/** All but the pending body, which may be large. */
export const { pendingBody: _pendingBody, ...webhookColumns } = getTableColumns(webhooks);
export type StoredWebhook = Omit<WebhookRow, 'pendingBody'>;

/** The channel is there by name alone: whoever reads the log looks up its rule as it then stands. */
export const linkSelectionOf = (webhook: Pick<WebhookRow, 'accountId' | 'feedLinkIds' | 'channel'>): LinkSelection => ({
  accountId: webhook.accountId,
  linkIds: webhook.feedLinkIds,
  channel: webhook.channel ? { name: webhook.channel, allLinks: false, tsquery: null } : undefined,
});

/** Whether reading failed because the log no longer has all that the webhook is owed. */
export const hasFallenBehind = (error: unknown): boolean =>
  error instanceof ConnectError && error.code === Code.OutOfRange;

/** A lease outlasts an attempt, so it is never renewed during one. */
export const webhookLeases = new Leases(webhooks, webhooks.id, 30 * SECOND);

export interface LeasedWebhook extends StoredWebhook {
  /** The change log's head, read after the lease was taken. */
  head: number;
  /** Whether a body is stored. If not, `pendingId` is still that of the last delivery. */
  isPending: boolean;
}

export const isWebhookDue = (now: number): SQL =>
  sql`due_at <= ${timeParam(now)} and not paused and ${webhookLeases.isFree(now)}`;

/** Leases up to `count` due webhooks. Accounts take turns, and within one the longest waiting goes first. */
export async function claimWebhooks({ db, clock }: CollectorOptions, count: number): Promise<LeasedWebhook[]> {
  const now = clock.now();
  const isNext = webhookLeases.isPicked(sql`
    select id from ${webhooks} where ${isWebhookDue(now)}
    order by row_number() over (partition by account_id order by due_at), due_at limit ${count}`);
  const picked = webhookLeases.pick(sql`${isWebhookDue(now)} and ${isNext}`);
  const isPending = sql<boolean>`${webhooks.pendingBody} is not null`;
  const leased = await webhookLeases.take(db, now, picked).returning({ ...webhookColumns, isPending });
  const head = leased.length > 0 ? await loadLogHead(db) : 0;
  return leased.map((webhook) => ({ ...webhook, head }));
}

/** A `dueAt` for a webhook that has delivered up to `position`: now if there may be more for it, and otherwise idle. */
export const dueUnlessCaughtUp = ({ head }: LeasedWebhook, position: number, now: number): SQL =>
  sql`case when ${position} < greatest(${head}, ${webhooks.wantedThrough}) or ${webhooks.cursor} is null
    then ${timeParam(now)} end`;
