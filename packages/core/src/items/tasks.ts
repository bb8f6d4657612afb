import type { Settings } from '@freshet/base/settings';
import { type ItemRow, insertRows, type Queryable, type TaskKind, tasks } from '@freshet/db';
import { sql } from 'drizzle-orm';

/** The item or feed link that a task is about. */
export interface TaskSubject {
  id: number;
  time: Date;
  /** What the task will request, if anything. Tasks take turns by its host. */
  urlToFetch?: string;
}

type SavedItem = Pick<ItemRow, 'id' | 'time' | 'url' | 'ogImageUrl' | 'description'>;

/** DNS allows no longer name, and an index would refuse one that is much longer. */
const MAX_HOST_LENGTH = 253;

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

export function queueWarming(db: Queryable, items: Pick<ItemRow, 'id' | 'time' | 'ogImageUrl'>[]): Promise<void> {
  const subjects = items.flatMap(({ id, time, ogImageUrl }) =>
    ogImageUrl ? { id, time, urlToFetch: ogImageUrl } : [],
  );
  return queueTasks(db, 'warm', subjects);
}

/** Queues the work that new and edited items call for. */
export async function queueTasksForSaved(
  db: Queryable,
  { enrich, stories }: Pick<Settings, 'enrich' | 'stories'>,
  { added, updated }: { added: SavedItem[]; updated: SavedItem[] },
): Promise<void> {
  if (stories === 'on') await queueTasks(db, 'story', added);
  if (enrich === 'on') {
    const incomplete = added.filter((item) => !item.ogImageUrl || !item.description);
    const subjects = incomplete.map(({ id, time, url }) => ({ id, time, urlToFetch: url }));
    await queueTasks(db, 'look_up', subjects);
  }
  if (enrich !== 'off') await queueWarming(db, [...added, ...updated]);
}
