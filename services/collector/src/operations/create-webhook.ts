import { invalid, refusal } from '@freshet/base/errors';
import { type Caller, logChange, requireRole } from '@freshet/core/access';
import { cursorAt, cursorFromStart, loadLogHead, loadSelection } from '@freshet/core/items';
import { lockAccount, MAX_URL_LENGTH } from '@freshet/core/links';
import { checkText } from '@freshet/core/requests.ts';
import { webhooks } from '@freshet/db';
import type { CreateWebhookRequest } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import type { App } from '../app.ts';
import { rememberEarlierMatches } from '../webhooks/alerts.ts';
import { generateSecret, toWebhook } from '../webhooks/webhook.ts';

const MAX_WEBHOOKS = 20;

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
  const { accountId } = caller;
  const { query, includeContent, includeText, includeMarkdown, newItemsOnly, fromStart } = request;
  const url = readUrl(request.url);
  if (query.includes('\0')) throw invalid('query', 'must not hold control characters');
  const selection = await loadSelection(db, caller, request);
  const secret = generateSecret();

  const row = await db.transaction(async (tx) => {
    await lockAccount(tx, accountId);
    if ((await tx.$count(webhooks, eq(webhooks.accountId, accountId))) >= MAX_WEBHOOKS) {
      const message = `an account has at most ${MAX_WEBHOOKS} webhooks: delete one first`;
      throw refusal('ACCOUNT_LIMIT', message);
    }
    const head = await loadLogHead(tx);
    const now = new Date(clock.now());
    const [made] = await tx
      .insert(webhooks)
      .values({
        accountId,
        url: keyring.seal(url),
        secret: keyring.seal(secret),
        feedLinkIds: selection.linkIds,
        channel: selection.channel?.name ?? '',
        query,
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
