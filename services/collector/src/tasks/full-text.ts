import { isDeepStrictEqual } from 'node:util';
import { countWords } from '@freshet/content/word-count.ts';
import { appendChanges, convertToText, shownColumns } from '@freshet/core/items';
import { lockFeedLinks } from '@freshet/core/links';
import { createArticles, staleBefore, textKeyOf, whyNotTheArticle, whyShared } from '@freshet/core/pages';
import { searchVector } from '@freshet/core/search';
import {
  all,
  type Database,
  feedLinks,
  isOneOf,
  itemArticles,
  itemFindings,
  items,
  type Queryable,
  subscriptions,
  type Transaction,
} from '@freshet/db';
import { eq, isNotNull, ne, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import type { WakeableJob } from '../queue/job.ts';
import { startFetchingTasks } from '../queue/task-workers.ts';

/** Each holds a whole page in memory, and waits for one of a few extraction threads. */
const CAPACITY = 16;

type Item = Awaited<ReturnType<typeof loadItems>>[number];

const loadItems = (db: Queryable, ids: number[]) =>
  db
    .select(shownColumns)
    .from(items)
    .innerJoin(feedLinks, eq(feedLinks.id, items.feedLinkId))
    .leftJoin(itemFindings, eq(itemFindings.itemId, items.id))
    .where(all(isOneOf(items.id, ids), ne(items.url, ''), eq(feedLinks.fullText, true)));

/** What an article and its vector are made from. */
const sourceOf = (item: Item) => [
  item.url,
  item.editedAt,
  item.title,
  item.description,
  item.authors,
  item.categories,
  item.language,
];

/** Makes `contentHtml` the item's article, unless many of the link's items prove to share it. */
async function saveArticle(db: Database, item: Item, contentHtml: string, textKey: number): Promise<void> {
  const contentText = await convertToText(contentHtml);
  const search = searchVector({ ...item, contentText });
  const wordCount = countWords(contentText);

  await db.transaction(async (tx) => {
    // Under this lock full text cannot be switched, and the last of the pages that share a text sees the others.
    await lockFeedLinks(tx, [item.feedLinkId]);
    // An edit in the meantime has queued the item again.
    const [current] = await loadItems(tx, [item.id]);
    if (!current || !isDeepStrictEqual(sourceOf(current), sourceOf(item))) return;
    if (await whyShared(tx, item, textKey)) return giveBack(tx, item, textKey);
    const saved = await tx.execute(sql`
      insert into ${itemArticles} as known (item_id, feed_link_id, text_key, content_html, word_count, search, revisions)
      select id, feed_link_id, ${textKey}, html, ${wordCount}, ${search}::tsvector, (html <> content_html)::int
      from ${items}, (select ${contentHtml}::text as html) page where id = ${item.id}
      on conflict (item_id) do update set text_key = excluded.text_key, content_html = excluded.content_html,
        word_count = excluded.word_count, search = excluded.search,
        revisions = known.revisions + (known.content_html is distinct from excluded.content_html)::int
      where (known.content_html, known.search) is distinct from (excluded.content_html, excluded.search)`);
    if (saved.count > 0) await appendChanges(tx, [], [item.id], { ofArticle: true });
  });
}

/** The first items to get a shared page could not know. They go back to the feed's content. */
async function giveBack(tx: Transaction, { feedLinkId }: Item, textKey: number): Promise<void> {
  const holders = await tx
    .update(itemArticles)
    .set({ contentHtml: null, wordCount: null, search: null, revisions: sql`${itemArticles.revisions} + 1` })
    .where(
      all(eq(itemArticles.feedLinkId, feedLinkId), eq(itemArticles.textKey, textKey), isNotNull(itemArticles.search)),
    )
    .returning({ id: itemArticles.itemId });
  const ids = holders.map((holder) => holder.id);
  await appendChanges(tx, [], ids, { ofArticle: true });
}

/** The article that an item keeps must be searched with what its entry says now. */
async function reindexKeptArticle(db: Database, item: Item): Promise<void> {
  const { contentHtml, textKey } = itemArticles;
  const [kept] = await db.select({ contentHtml, textKey }).from(itemArticles).where(eq(itemArticles.itemId, item.id));
  if (kept?.contentHtml) await saveArticle(db, item, kept.contentHtml, kept.textKey);
}

/** Extracts the articles of the items whose link has full text. */
export function startFullText(context: CollectorOptions): WakeableJob {
  const { db } = context;
  const articles = createArticles(context, { lane: context.backgroundLane });
  return startFetchingTasks(context, {
    kind: 'full_text',
    capacity: CAPACITY,
    load: (ids) => loadItems(db, ids),
    async work(item) {
      await reindexKeptArticle(db, item);
      const forAccounts = sql`select account_id from ${subscriptions} where feed_link_id = ${item.feedLinkId} and full_text`;
      // A failure must be seen, so that the task is tried again.
      const article = await articles.get(item.url, { forAccounts, notBefore: staleBefore(item), orLastGood: false });
      const doubt = await whyNotTheArticle(db, item, article);
      if (!doubt || doubt.isShared) await saveArticle(db, item, article.contentHtml, textKeyOf(article));
    },
  });
}
