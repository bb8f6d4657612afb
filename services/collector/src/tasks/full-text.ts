import { countWords } from '@freshet/content/word-count.ts';
import { appendChanges, convertContent, feedContent, queueArticles } from '@freshet/core/items';
import { lockFeedLinks } from '@freshet/core/links';
import { type Article, createArticles, pageUrlOf, staleBefore, textKeyOf, whyNotTheArticle } from '@freshet/core/pages';
import { searchVector } from '@freshet/core/search';
import { feedLinks, isOneOf, itemPages, items, type Transaction } from '@freshet/db';
import { and, eq, isNull, ne, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import type { WakeableJob } from '../queue/job.ts';
import { startFetchingTasks } from '../queue/task-workers.ts';

/** Each holds a whole page in memory, and waits for one of a few extraction threads. */
const CAPACITY = 16;

type Item = Awaited<ReturnType<typeof loadItems>>[number];

interface Content {
  html: string;
  text: string;
}

function loadItems({ db }: CollectorOptions, ids: number[]) {
  const { id, feedLinkId, url, fetchedAt, editedAt, feedContentHtml } = items;
  return db
    .select({ id, feedLinkId, url, fetchedAt, editedAt, feedContentHtml })
    .from(items)
    .innerJoin(feedLinks, eq(feedLinks.id, feedLinkId))
    .where(and(isOneOf(id, ids), ne(url, ''), eq(feedLinks.fullText, true)));
}

async function withText(html: string): Promise<Content> {
  const [converted] = await convertContent([html], { text: true, markdown: false });
  return { html, text: converted?.contentText ?? '' };
}

/** Makes `content` the item's, and says whether a reader would see a change. */
async function setContent(tx: Transaction, item: Item, content: Content, source: 'page' | 'feed'): Promise<boolean> {
  const { title, description, author, authors, categories, url, contentHtml, feedContentHtml } = items;
  const isThisItem = eq(items.id, item.id);
  const [stored] = await tx
    .select({ title, description, author, authors, categories, url, contentHtml, feedContentHtml })
    .from(items)
    .where(isThisItem);
  if (!stored) return false;
  await tx
    .update(itemPages)
    .set({ isContent: source === 'page' })
    .where(eq(itemPages.itemId, item.id));
  const isNewContent = stored.contentHtml !== content.html;
  if (!isNewContent && source === (stored.feedContentHtml === null ? 'feed' : 'page')) return false;
  await tx
    .update(items)
    .set({
      contentHtml: content.html,
      feedContentHtml: source === 'page' ? feedContent : null,
      feedSearch: source === 'page' ? sql`coalesce(${items.feedSearch}, ${items.search})` : null,
      search: searchVector({ ...stored, contentText: content.text }),
      wordCount: countWords(content.text),
      revision: sql`${items.revision} + ${Number(isNewContent)}`,
    })
    .where(isThisItem);
  return true;
}

/** The link's items whose content is this page's text. */
function holdersOf(tx: Transaction, { feedLinkId }: Item, article: Article) {
  const { isContent, textKey } = itemPages;
  return tx
    .select({ id: items.id, time: items.time, url: items.url })
    .from(itemPages)
    .innerJoin(items, eq(items.id, itemPages.itemId))
    .where(and(eq(itemPages.feedLinkId, feedLinkId), eq(textKey, textKeyOf(article)), isContent));
}

/** Gives the item its page's article, unless that proves not to be one. */
async function saveArticle({ db }: CollectorOptions, item: Item, article: Article): Promise<void> {
  const ofPage = await withText(article.contentHtml);
  const ofFeed = item.feedContentHtml === null ? undefined : await withText(item.feedContentHtml);

  async function apply(tx: Transaction): Promise<boolean> {
    const doubt = await whyNotTheArticle(tx, item, article);
    if (!doubt) return setContent(tx, item, ofPage, 'page');
    if (!doubt.isShared) return false;
    // The first items to get a shared page could not know. Each gives it back when its own task runs again.
    const holders = await holdersOf(tx, item, article);
    const others = holders.filter(({ id }) => id !== item.id);
    if (ofFeed && others.length < holders.length) return setContent(tx, item, ofFeed, 'feed');
    await queueArticles(tx, others);
    return false;
  }

  await db.transaction(async (tx) => {
    await lockFeedLinks(tx, [item.feedLinkId]);
    // An edit in the meantime has queued the item again.
    const wasEditedAsLoaded = item.editedAt ? eq(items.editedAt, item.editedAt) : isNull(items.editedAt);
    const isUnedited = await tx.$count(items, and(eq(items.id, item.id), wasEditedAsLoaded));
    if (isUnedited && (await apply(tx))) await appendChanges(tx, [], [item.id]);
  });
}

/** Extracts the articles of the items whose link has full text, and makes each its item's content. */
export function startFullText(context: CollectorOptions): WakeableJob {
  const articles = createArticles(context, { lane: context.backgroundLane });
  return startFetchingTasks(context, {
    kind: 'full_text',
    capacity: CAPACITY,
    load: (ids) => loadItems(context, ids),
    async work(item) {
      // A failure must be seen, so that the task is tried again.
      const article = await articles.get(pageUrlOf(item.url), { notBefore: staleBefore(item), orLastGood: false });
      await saveArticle(context, item, article);
    },
  });
}
