import { timestampFromMs } from '@bufbuild/protobuf/wkt';
import { Code, ConnectError, type HandlerContext } from '@connectrpc/connect';
import { callerOf } from '@freshet/access';
import { items } from '@freshet/db';
import { FetchError } from '@freshet/fetch';
import { rewriteImages } from '@freshet/html';
import { fillItems, findItems, findItemsOfPage, type FoundItem as Item } from '@freshet/items';
import type { Article } from '@freshet/pages';
import { ArticleSource, type FetchArticleContentRequest } from '@freshet/proto';
import { checkText, idOf, invalid, quote } from '@freshet/requests';
import { eq } from 'drizzle-orm';
import type { Context } from '../context.ts';

/** The page's own article. Its picture goes to those of the page's items that have none. */
async function fromPage(context: Context, address: string, force: boolean, itemsOfPage: Item[]): Promise<Article> {
  const url = new URL(address);
  url.hash = url.username = url.password = '';
  const article = await context.articles.get(url, { force });
  await fillItems(
    context,
    itemsOfPage.filter((item) => !item.ogImageUrl),
    { imageUrl: article.ogImageUrl },
  );
  return article;
}

async function fromFeed({ db, articles }: Context, item: Item): Promise<Article | undefined> {
  const [row] = await db.select({ html: items.contentHtml }).from(items).where(eq(items.id, item.id));
  if (!row?.html) return undefined;
  const contentText = await articles.textOf(row.html);
  return { ...item, publishedAt: item.publishedAt?.getTime(), contentHtml: row.html, contentText };
}

/** Where the page says nothing of a field, the feed's value stands in. */
function answer({ signer }: Context, article: Article, item?: Item, pageError = '') {
  const publishedAt = article.publishedAt ?? item?.publishedAt?.getTime();
  const ogImageUrl = article.ogImageUrl || item?.ogImageUrl || '';
  return {
    url: article.url,
    title: article.title || item?.title,
    author: article.author || item?.author,
    publishedAt: publishedAt === undefined ? undefined : timestampFromMs(publishedAt),
    contentHtml: rewriteImages(article.contentHtml, signer.pictureUrl),
    contentText: article.contentText,
    ogImageUrl,
    ogImageProxyUrl: signer.proxyUrl(ogImageUrl),
    source: pageError ? ArticleSource.FEED : ArticleSource.PAGE,
    pageError,
  };
}

/** The article at `url`. When the page cannot be had or holds none, what the first item's feed carried. */
async function readArticle(context: Context, url: string, force: boolean, itemsOfPage: Item[]) {
  const [item] = itemsOfPage;
  const page = url
    ? await fromPage(context, url, force, itemsOfPage).catch((error) => {
        if (error instanceof FetchError) return error;
        throw error;
      })
    : new FetchError('wrong_type', 'the item has no URL');
  if (!(page instanceof FetchError) && page.contentText) return answer(context, page, item);

  const carried = item && (await fromFeed(context, item));
  if (carried)
    return answer(context, carried, item, page instanceof FetchError ? page.message : 'the page has no article text');
  if (page instanceof FetchError) throw page;
  return answer(context, page, item);
}

async function articleOfItem(
  context: Context,
  { itemId, forceRefresh }: FetchArticleContentRequest,
  call: HandlerContext,
) {
  const [item] = await findItems(context.db, callerOf(call).accountId, [idOf(itemId)]);
  if (!item) throw new ConnectError(`no item has the id ${quote(itemId)}`, Code.NotFound);
  return readArticle(context, item.url, forceRefresh, [item]);
}

async function articleAtUrl(context: Context, request: FetchArticleContentRequest, call: HandlerContext) {
  const text = request.url.trim();
  checkText('url', text, 4096);
  const url = URL.parse(text);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    throw invalid('url must be an absolute http or https URL');
  const itemsOfPage = await findItemsOfPage(context.db, callerOf(call).accountId, url.href);
  if (itemsOfPage.length === 0 && callerOf(call).role !== 'admin') {
    throw new ConnectError(
      "only the admin may fetch a page that is not one of the account's stored items",
      Code.PermissionDenied,
    );
  }
  return readArticle(context, url.href, request.forceRefresh, itemsOfPage);
}

export async function fetchArticleContent(context: Context, request: FetchArticleContentRequest, call: HandlerContext) {
  if (Boolean(request.itemId) === Boolean(request.url)) throw invalid('give exactly one of item_id and url');
  try {
    return await (request.itemId ? articleOfItem(context, request, call) : articleAtUrl(context, request, call));
  } catch (error) {
    throw error instanceof FetchError ? error.toConnectError('could not get the page') : error;
  }
}
