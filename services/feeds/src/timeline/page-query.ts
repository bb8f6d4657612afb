import { matchesQueries } from '@freshet/core/items';
import { changeLogHead, type Database, itemStories, items } from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import { hasOlderItems } from './older-items.ts';
import { inPageOrder, isOfFewLinks, otherReports, type PageRequest } from './page-request.ts';
import { mergeLinks } from './plans/merge-links.ts';
import { namedItems } from './plans/named-items.ts';
import { savedItems } from './plans/saved-items.ts';
import { search } from './plans/search.ts';
import { splitAtDisplayAge } from './plans/split-at-display-age.ts';
import { walkTimeline } from './plans/walk-timeline.ts';

interface PageRow {
  id: number;
  time: number;
  contentSize: number;
  /** Only in a grouped page. It is read here, since one given a moment later would not be what the page went by. */
  story: { storyId: string; storySize: number } | null;
}

/** The id and time of each item on the page, by the plan that reads the fewest others. */
function pageItems(page: PageRequest): SQL {
  if (page.itemIds.length > 0 || page.storyId !== undefined) return namedItems(page);
  if (page.saved) return savedItems(page);
  if (matchesQueries(page)) return splitAtDisplayAge(page, search, search);
  if (isOfFewLinks(page) || page.read !== undefined) return mergeLinks(page);
  return splitAtDisplayAge(page, walkTimeline, mergeLinks);
}

const storyOf = (page: PageRequest, itemId: SQL) => sql`json_build_object(
  'storyId', coalesce((select story_id::text from ${itemStories} where item_id = ${itemId}), ''),
  'storySize', (select 1 + count(*) ${otherReports(page, itemId)}))`;

/**
 * One statement, so one snapshot: the ids of a page, whether the age limit hides anything, and the change log's
 * head. A watch from that head therefore gets exactly what the page could not see.
 */
export function pageQuery(db: Database, page: PageRequest, contentWeight = 0) {
  const ofItem = (value: SQL) => sql`(select ${value} from ${items} where id = page.id)`;
  const contentSize =
    contentWeight > 0
      ? ofItem(
          sql`coalesce((select octet_length(content_html) from item_articles where item_id = id), octet_length(content_html)) * ${contentWeight}`,
        )
      : sql`0`;
  const story = page.groupByStory ? storyOf(page, sql`page.id`) : sql`null`;
  const rows = sql`(
    select coalesce(json_agg(json_build_object(
      'id', id, 'time', extract(epoch from time) * 1000, 'contentSize', ${contentSize}, 'story', ${story}
    ) ${inPageOrder(page)}), '[]') from ${pageItems(page)} page)`;
  // Wrapped, since drizzle drops the table's name from columns at the top of a field.
  return db
    .select({
      head: changeLogHead.position,
      hasOlder: sql<boolean>`${hasOlderItems(page)}`,
      rows: sql<PageRow[]>`${rows}`,
    })
    .from(changeLogHead);
}
