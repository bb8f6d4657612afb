import { timestampFromMs } from '@bufbuild/protobuf/wkt';
import { LIGHT } from '@freshet/base/budget';
import { refusal, unknownId } from '@freshet/base/errors';
import { rewriteImages } from '@freshet/content/html';
import type { Caller } from '@freshet/core/access';
import {
  convertContent,
  convertToText,
  findItems,
  findItemsOfPage,
  type FoundItem as Item,
  loadFeedContent,
  saveFindings,
  withoutFeedSecrets,
} from '@freshet/core/items';
import { type Article, staleBefore, whyNotTheArticle } from '@freshet/core/pages';
import { parseId, readPageUrl } from '@freshet/core/requests.ts';
import { restFor } from '@freshet/core/subscriptions';
import { FetchError } from '@freshet/net';
import { ArticleSource, ErrorReason, type FetchArticleContentRequest } from '@freshet/proto';
import { sql } from 'drizzle-orm';
import type { App } from '../app.ts';

/** The page that a request is for, and the caller's items that have it, the fullest first. */
interface Wanted {
  url: string;
  itemsOfPage: Item[];
}

interface Found {
  article: Article;
  source: ArticleSource;
  pageError?: FetchError;
}

async function wantedOfItem({ db }: App, { accountId }: Caller, itemId: string): Promise<Wanted> {
  const [item] = await findItems(db, accountId, [parseId(itemId)]);
  if (!item) throw unknownId('item_id', 'item', itemId);
  return { url: item.url, itemsOfPage: [item] };
}

async function wantedAtUrl({ db }: App, { accountId, role }: Caller, text: string): Promise<Wanted> {
  const url = readPageUrl(text);
  const itemsOfPage = await findItemsOfPage(db, accountId, url.href);
  if (itemsOfPage.length === 0 && role !== 'admin') {
    throw refusal('ROLE', "only the admin may fetch a page that is not one of the account's stored items", {
      field: 'url',
    });
  }
  return { url: url.href, itemsOfPage };
}

/** What the page gives, or else a FetchError. Its picture goes to those of the page's items that have none. */
async function fromPage(app: App, caller: Caller, { url, itemsOfPage }: Wanted, force: boolean) {
  if (!url) throw new FetchError('WRONG_CONTENT', 'the item has no URL');
  const article = await app.articles.get(url, {
    forAccounts: sql`${caller.accountId}`,
    force,
    signal: caller.signal,
    notBefore: Math.max(0, ...itemsOfPage.map(staleBefore)),
    rest: restFor(caller, app.settings),
  });
  const lacking = itemsOfPage.filter((item) => !item.ogImageUrl);
  const findings = lacking.map(({ id }) => ({ id, imageUrl: article.ogImageUrl, description: '' }));
  await saveFindings(app, findings);
  return article;
}

async function fromFeed({ db }: App, item: Item | undefined, pageError: FetchError): Promise<Found | undefined> {
  if (!item) return undefined;
  const contentHtml = await loadFeedContent(db, item.id);
  if (!contentHtml) return undefined;
  const content = { contentHtml, contentText: await convertToText(contentHtml) };
  const article = { ...item, ...content, author: item.authors[0] ?? '', publishedAt: item.publishedAt?.getTime() };
  return { article, source: ArticleSource.FEED, pageError };
}

/** The page's article. When the page cannot be had or is not the article, what the first item's feed carried. */
async function findArticle(app: App, caller: Caller, wanted: Wanted, request: FetchArticleContentRequest) {
  const [item] = wanted.itemsOfPage;
  const page = await fromPage(app, caller, wanted, request.forceRefresh).catch(FetchError.ofAny);
  if (page instanceof FetchError) {
    const carried = await fromFeed(app, item, page);
    if (carried) return carried;
    throw page.toConnectError('could not get the page', app.clock.now());
  }
  const doubt = item && (await whyNotTheArticle(app.db, item, page, { isAskedByAddress: !request.itemId }));
  const pageError = doubt ? new FetchError('WRONG_CONTENT', doubt.reason) : undefined;
  const carried = pageError && (await fromFeed(app, item, pageError));
  return carried ?? { article: page, source: ArticleSource.PAGE, pageError };
}

const sizeOf = ({ contentHtml, contentText }: Article, { includeMarkdown }: FetchArticleContentRequest) =>
  contentHtml.length * (includeMarkdown ? 2 : 1) + contentText.length;

/** No budget counts an article that waits for room, so it is let go meanwhile, and then read from the cache. */
async function findWithRoom(app: App, caller: Caller, wanted: Wanted, request: FetchArticleContentRequest) {
  const foundOrSize = await findArticle(app, caller, wanted, request).then((found) => {
    const size = sizeOf(found.article, request);
    return size <= LIGHT || caller.claim.tryHold(size) ? found : size;
  });
  if (typeof foundOrSize !== 'number') return foundOrSize;
  await caller.claim.hold(foundOrSize);
  return findArticle(app, caller, wanted, { ...request, forceRefresh: false });
}

export async function fetchArticleContent(app: App, caller: Caller, request: FetchArticleContentRequest) {
  if (Boolean(request.itemId) === Boolean(request.url))
    throw refusal('INVALID_REQUEST', 'give exactly one of item_id and url', { field: 'item_id' });
  const wanted = request.itemId
    ? await wantedOfItem(app, caller, request.itemId)
    : await wantedAtUrl(app, caller, request.url.trim());
  const { source, pageError, ...found } = await findWithRoom(app, caller, wanted, request);
  const [stored] = wanted.itemsOfPage;
  const whole = { article: found.article, item: stored };
  const { article, item } = caller.role === 'reader' && stored ? withoutFeedSecrets(stored, whole) : whole;
  const size = sizeOf(article, request);
  const formats = { text: false, markdown: request.includeMarkdown };
  const [converted] = await convertContent([article.contentHtml], formats, caller.signal);
  if (size > LIGHT) await app.pace(size);

  // Where the page says nothing of a field, the feed's value stands in.
  const publishedAt = article.publishedAt ?? item?.publishedAt?.getTime();
  const ogImageUrl = article.ogImageUrl || item?.ogImageUrl || '';
  return {
    url: article.url,
    title: article.title || item?.title,
    author: article.author || item?.authors[0],
    publishedAt: publishedAt === undefined ? undefined : timestampFromMs(publishedAt),
    contentHtml: rewriteImages(article.contentHtml, app.signer.pictureUrl),
    contentText: article.contentText,
    contentMarkdown: converted?.contentMarkdown,
    ogImageUrl,
    ogImageProxyUrl: app.signer.proxyUrl(ogImageUrl),
    source,
    pageError: pageError?.message,
    pageErrorDetail: pageError && { reason: ErrorReason[pageError.reason], publisherStatus: pageError.status },
  };
}
