import type { Settings } from '@freshet/base/settings';
import {
  all,
  feedLinks,
  type ItemRow,
  insertRows,
  isOneOf,
  items,
  type Queryable,
  type TaskKind,
  tasks,
} from '@freshet/db';
import { MAX_HOST_LENGTH } from '@freshet/net';
import { desc, eq, ne, type SQL, sql } from 'drizzle-orm';
import type { Written } from './insert-items.ts';

/** The item or feed link that a task is about. */
interface TaskSubject {
  id: number;
  time: Date;
  /** What the task will request, if anything. Tasks take turns by its host. */
  urlToFetch?: string;
}

const atItsPage = ({ id, time, url }: Written): TaskSubject => ({ id, time, urlToFetch: url });

/** How far back turning full text on reaches. */
const MAX_ARTICLES_QUEUED = 10_000;

/** Queues a task for each subject. One that is already queued starts afresh, and work under way cannot end it. */
export async function queueTasks(db: Queryable, kind: TaskKind, subjects: TaskSubject[]): Promise<void> {
  if (subjects.length === 0) return;
  const rows = subjects
    .map(({ id, time, urlToFetch = '' }) => ({
      kind,
      subjectId: id,
      subjectTime: time,
      host: URL.parse(urlToFetch)?.hostname.slice(0, MAX_HOST_LENGTH) ?? '',
    }))
    // Writers that lock rows in the same order cannot deadlock.
    .sort((a, b) => a.subjectId - b.subjectId);
  await db.execute(sql`${insertRows(tasks, rows)} on conflict (kind, subject_id) do update
    set host = excluded.host, position = default, attempts = 0, lease_token = null, leased_until = null, last_error = null`);
}

export function queueWarming(db: Queryable, shown: Pick<ItemRow, 'id' | 'time' | 'ogImageUrl'>[]): Promise<void> {
  const subjects = shown.flatMap(({ id, time, ogImageUrl }) =>
    ogImageUrl ? { id, time, urlToFetch: ogImageUrl } : [],
  );
  return queueTasks(db, 'warm', subjects);
}

/** Queues the articles of the newest of these items, where their link has full text. */
export async function queueArticles(db: Queryable, which: SQL): Promise<void> {
  const wanted = await db
    .select({ id: items.id, time: items.time, urlToFetch: items.url })
    .from(items)
    .innerJoin(feedLinks, eq(feedLinks.id, items.feedLinkId))
    .where(all(which, eq(feedLinks.fullText, true), ne(items.url, '')))
    .orderBy(desc(items.time))
    .limit(MAX_ARTICLES_QUEUED);
  await queueTasks(db, 'full_text', wanted);
}

/** Queues the work that new and edited items call for. */
export async function queueTasksForSaved(
  db: Queryable,
  { enrich, stories }: Pick<Settings, 'enrich' | 'stories'>,
  { added, updated }: { added: Written[]; updated: Written[] },
): Promise<void> {
  if (stories === 'on') await queueTasks(db, 'story', added);
  if (enrich === 'on') {
    const incomplete = added.filter((item) => !item.ogImageUrl || !item.description);
    await queueTasks(db, 'look_up', incomplete.map(atItsPage));
  }
  const saved = [...added, ...updated];
  if (saved.length === 0) return;
  if (enrich !== 'off') await queueWarming(db, saved);
  const linkIds = [...new Set(saved.map((item) => item.feedLinkId))];
  const withFullText = await db
    .select({ id: feedLinks.id })
    .from(feedLinks)
    .where(all(isOneOf(feedLinks.id, linkIds), eq(feedLinks.fullText, true)));
  const wanting = new Set(withFullText.map((link) => link.id));
  await queueTasks(db, 'full_text', saved.filter((item) => item.url && wanting.has(item.feedLinkId)).map(atItsPage));
}
