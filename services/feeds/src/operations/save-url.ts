import { OWN_LINK_URL } from '@freshet/base/contract';
import type { Entry } from '@freshet/content/feeds/entry.ts';
import { line, MAX_LENGTH } from '@freshet/content/feeds/fields.ts';
import { urlKeyOf } from '@freshet/content/keys.ts';
import { type Caller, requireRole } from '@freshet/core/access';
import { contentOf, formatsOf, identify, loadFeedItems, lockStates, UNMARKED, writeStates } from '@freshet/core/items';
import type { Article } from '@freshet/core/pages';
import { readPageUrl } from '@freshet/core/requests.ts';
import { type AccountEdit, editAccount, openOwnLink, restFor } from '@freshet/core/subscriptions';
import { all, feedLinks, items } from '@freshet/db';
import { FetchError } from '@freshet/net';
import type { SaveUrlRequest } from '@freshet/proto';
import { eq, sql } from 'drizzle-orm';
import type { App } from '../app.ts';

/** An article, whose HTML is safe already, as the entry of a feed. */
function entryOf(url: string, { title, author, publishedAt, contentHtml, contentText, ogImageUrl }: Article): Entry {
  const details = () => ({
    description: line(contentText.slice(0, MAX_LENGTH.description * 2), MAX_LENGTH.description),
    authors: author ? [author] : [],
    categories: [],
    language: '',
    updatedAt: undefined,
    commentsUrl: '',
    externalUrl: '',
    episode: null,
    enclosures: [],
    contentHtml,
    contentText,
    imageUrl: ogImageUrl,
    secretPrefix: '',
  });
  return { guid: '', url, title, publishedAt, rawText: '', fingerprint: 0, details };
}

/** Saves the page's item again, if the account's own link has one, and gives its id. */
async function saveAgain(edit: AccountEdit, url: string): Promise<number | undefined> {
  const { tx, accountId, now } = edit;
  const stored = await tx
    .select({ id: items.id })
    .from(items)
    .innerJoin(feedLinks, eq(feedLinks.id, items.feedLinkId))
    .where(
      all(eq(items.urlKey, urlKeyOf(url)), eq(feedLinks.ownerAccountId, accountId), eq(feedLinks.url, OWN_LINK_URL)),
    );
  const ids = stored.map(({ id }) => id);
  const [item] = ids.length > 0 ? await lockStates(tx, accountId, ids) : [];
  if (!item) return undefined;
  edit.changes.push(...(await writeStates(tx, accountId, [{ ...item, after: { ...item.state, saved: true } }], now)));
  return item.itemId;
}

export async function saveUrl(app: App, caller: Caller, request: SaveUrlRequest) {
  requireRole(caller, 'member');
  const page = readPageUrl(request.url.trim());
  page.username = page.password = '';
  const url = page.href;
  const options = { forAccounts: sql`${caller.accountId}`, rest: restFor(caller, app.settings), signal: caller.signal };
  const article = await app.articles.get(url, options).catch((error: unknown) => {
    throw error instanceof FetchError ? error.toConnectError('could not get the page', app.clock.now()) : error;
  });
  const entry = entryOf(url, article);
  const content = contentOf(entry, identify(entry));

  const ids = await editAccount(app, caller, async (edit) => {
    const id = await saveAgain(edit, url);
    const state = { ...UNMARKED, saved: true };
    return id ? [id] : (await openOwnLink(edit, 1))([{ entry: content, time: new Date(edit.now), state }]);
  });
  const [item] = await loadFeedItems(app, caller.accountId, ids, formatsOf({ includeContent: true }));
  return { item };
}
