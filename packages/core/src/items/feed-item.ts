import { create } from '@bufbuild/protobuf';
import { durationFromMs, timestampFromMs, timestampMs } from '@bufbuild/protobuf/wkt';
import { LIGHT } from '@freshet/base/budget';
import { MB } from '@freshet/base/bytes';
import type { Clock } from '@freshet/base/clock';
import { rewriteImages } from '@freshet/content/html';
import {
  all,
  arrayText,
  builtOnce,
  columnsNamed,
  epochMs,
  type ItemRow,
  itemArticles,
  itemFindings,
  itemStories,
  items,
  itemThumbnails,
  type Queryable,
} from '@freshet/db';
import {
  EnclosureSchema,
  EpisodeSchema,
  type FeedItem,
  FeedItem_ArticleSource,
  Freshness,
  freshnessOf,
  ThumbnailSchema,
} from '@freshet/proto';
import { eq, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import type { Role } from '../access/index.ts';
import type { ImageSigner } from '../images/index.ts';
import { convertContent } from './convert-content.ts';
import {
  type FeedSecrets,
  feedAddresses,
  shownDescription,
  shownImageUrl,
  shownTitle,
  withoutFeedSecrets,
} from './find-items.ts';
import { itemVersion, type ListedItem, listItems } from './listed-item.ts';

// The one way from stored items to the wire. A `ListedItem` has an item's version and the caller's state. All
// the rest is the same for every account, and is cached by version, so it cannot be stale.

export interface ItemsContext {
  db: Queryable;
  clock: Clock;
  signer: ImageSigner;
  /** For items that are read once, in bulk, and would only push others out of the cache. */
  cachesNothing?: boolean;
  /** Set when the work is for one caller alone. */
  signal?: AbortSignal;
}

/** The forms in which a request wants items' content. */
export interface ContentFormats {
  html: boolean;
  text: boolean;
  markdown: boolean;
  /** Leaves out the URLs that could give away a key in the feed's address. */
  isForReader: boolean;
}

export const formatsOf = (
  request: Partial<Record<`include${'Content' | 'Text' | 'Markdown'}`, boolean>>,
  role: Role = 'member',
): ContentFormats => ({
  html: request.includeContent ?? false,
  text: request.includeText ?? false,
  markdown: request.includeMarkdown ?? false,
  isForReader: role === 'reader',
});

/** How many times over a response holds each item's content. */
export const contentWeight = ({ html, text, markdown }: ContentFormats): number =>
  [html, text, markdown].filter(Boolean).length;

const PLAIN_COLUMNS = [
  ...(['guid', 'url', 'authors', 'categories', 'language'] as const),
  ...(['commentsUrl', 'externalUrl', 'episode', 'enclosures'] as const),
];
const TIME_COLUMNS = ['publishedAt', 'updatedAt', 'fetchedAt', 'time'] as const;

/** What an entry says, apart from its content. Its times may be in milliseconds. */
type ShownEntry = Pick<
  ItemRow,
  (typeof PLAIN_COLUMNS)[number] | 'title' | 'description' | 'wordCount' | 'ogImageUrl'
> & {
  [Name in (typeof TIME_COLUMNS)[number]]: ItemRow[Name] | number;
};

interface Parts extends ShownEntry, ItemName, FeedSecrets, Pick<ItemRow, 'feedLinkId' | 'revision'> {
  version: number;
  isArticle: boolean;
  storyId: number | null;
  thumbnail: [width: number, height: number, thumbhashInHex: string] | null;
}

const selectParts = builtOnce((db) => {
  const isAmong = (name: string) => sql`${items.id} = any((select ${sql.placeholder(name)}::bigint[])::bigint[])`;
  const { width, height, thumbhash } = itemThumbnails;
  const parts = {
    ...columnsNamed(items, ...PLAIN_COLUMNS, 'id', 'feedLinkId', 'secretPrefix'),
    ...Object.fromEntries(TIME_COLUMNS.map((name) => [name, epochMs(items[name])])),
    version: itemVersion,
    feedAddresses: sql`case when ${sql.placeholder('isForReader')} then ${feedAddresses} else '[]' end`,
    withArticle: sql`${itemArticles.itemId} is not null`,
    isArticle: sql`${itemArticles.contentHtml} is not null`,
    wordCount: sql`coalesce(${itemArticles.wordCount}, ${items.wordCount})`,
    revision: sql`${items.revision} + coalesce(${itemArticles.revisions}, 0)`,
    title: shownTitle,
    description: shownDescription,
    ogImageUrl: shownImageUrl,
    storyId: itemStories.storyId,
    thumbnail: sql`case when ${width} is not null then json_build_array(${width}, ${height}, encode(${thumbhash}, 'hex')) end`,
  };
  const named = Object.entries(parts).map(([name, value]) => sql`${value} as ${sql.identifier(name)}`);
  return db
    .select({
      // The driver and Drizzle take several times as long over so many columns. JSON would be slower for the content.
      parts: sql<Parts>`(select to_json(parts) from (select ${sql.join(named, sql`, `)}) parts)`,
      contentHtml: sql<string>`case when ${sql.placeholder('withContent')}
        then coalesce(${itemArticles.contentHtml}, ${items.contentHtml}) else '' end`,
    })
    .from(items)
    .leftJoin(itemArticles, all(eq(itemArticles.itemId, items.id), isAmong('idsWithArticle')))
    .leftJoin(itemFindings, eq(itemFindings.itemId, items.id))
    .leftJoin(itemThumbnails, eq(itemThumbnails.itemId, items.id))
    .leftJoin(itemStories, eq(itemStories.itemId, items.id))
    .where(all(isAmong('ids'), sql`octet_length(${items.contentHtml}) <= ${sql.placeholder('mostBytes')}::int`))
    .prepare('item_parts');
});

const timestampOf = (time: Date | number) => timestampFromMs(Number(time));

/** An entry as a message. It needs no stored item. */
export function feedItemOf(row: ShownEntry, signer: ImageSigner): FeedItem {
  // A literal: V8 keeps a large message from `create` as a hash table, which is a hundred times slower to copy.
  return {
    $typeName: 'freshet.v1.FeedItem',
    guid: row.guid,
    url: row.url,
    title: row.title,
    description: row.description,
    author: row.authors[0] ?? '',
    authors: row.authors,
    categories: row.categories,
    language: row.language,
    wordCount: row.wordCount,
    commentsUrl: row.commentsUrl,
    externalUrl: row.externalUrl,
    episode: row.episode ? create(EpisodeSchema, row.episode) : undefined,
    enclosures: row.enclosures.map(({ url, mediaType, sizeBytes, durationMs }) =>
      create(EnclosureSchema, {
        url,
        mediaType,
        sizeBytes: BigInt(sizeBytes),
        duration: durationMs ? durationFromMs(durationMs) : undefined,
      }),
    ),
    publishedAt: row.publishedAt === null ? undefined : timestampOf(row.publishedAt),
    updatedAt: row.updatedAt === null ? undefined : timestampOf(row.updatedAt),
    fetchedAt: timestampOf(row.fetchedAt),
    time: timestampOf(row.time),
    ogImageUrl: row.ogImageUrl,
    ogImageProxyUrl: signer.proxyUrl(row.ogImageUrl),
    contentSource: FeedItem_ArticleSource.FEED,
    revision: 1,
    id: '',
    feedLinkId: '',
    feedTitle: '',
    contentHtml: '',
    contentText: '',
    contentMarkdown: '',
    snippetHtml: '',
    thumbnail: undefined,
    freshness: Freshness.UNSPECIFIED,
    read: false,
    saved: false,
    labels: [],
    note: '',
    storyId: '',
    storySize: 0,
    savedStoryItemIds: [],
  };
}

const CACHE_BYTES = 32 * MB;
/** What a message takes besides its texts. */
const MESSAGE_BYTES = 1500;

function bytesOf(item: FeedItem): number {
  let characters = 0;
  for (const values of [Object.values(item), item.authors, item.categories, item.enclosures.map(({ url }) => url)])
    for (const value of values) if (typeof value === 'string') characters += value.length;
  return MESSAGE_BYTES + 2 * characters;
}

interface SharedItem {
  version: number;
  item: FeedItem;
}

/** Ids and versions mean something only in one database. A transaction, which may be rolled back, has its own. */
const cacheOf = builtOnce(
  () =>
    new LRUCache<string, SharedItem>({
      maxSize: CACHE_BYTES,
      maxEntrySize: CACHE_BYTES / 8,
      sizeCalculation: ({ item }) => bytesOf(item),
    }),
);

type ItemName = Pick<ListedItem, 'id' | 'withArticle'>;

const cacheKey = ({ id, withArticle }: ItemName, { html, text, markdown, isForReader }: ContentFormats) =>
  `${id} ${+withArticle}${+html}${+text}${+markdown}${+isForReader}`;

const thumbnailOf = ([width, height, hash]: NonNullable<Parts['thumbnail']>) =>
  create(ThumbnailSchema, { width, height, thumbhash: Buffer.from(hash, 'hex') });

const ANY_SIZE = 2 ** 31 - 1;

/** Reads what all accounts share of these items, and caches it with the version that it has by now. */
async function loadShared(
  { db, signer, signal, cachesNothing }: ItemsContext,
  listed: ItemName[],
  formats: ContentFormats,
  mostBytes = ANY_SIZE,
) {
  const idsOf = (some: ItemName[]) => arrayText(some.map((item) => item.id));
  const stored = await selectParts(db).execute({
    ids: idsOf(listed),
    idsWithArticle: idsOf(listed.filter((item) => item.withArticle)),
    withContent: contentWeight(formats) > 0,
    isForReader: formats.isForReader,
    mostBytes,
  });
  const rows = formats.isForReader ? stored.map((row) => withoutFeedSecrets(row.parts, row)) : stored;
  const converted = await convertContent(
    rows.map((row) => row.contentHtml),
    formats,
    signal,
  );
  return new Map(
    rows.map(({ parts: row, contentHtml }, index) => {
      const item: FeedItem = Object.assign(feedItemOf(row, signer), converted[index], {
        id: String(row.id),
        feedLinkId: String(row.feedLinkId),
        storyId: String(row.storyId ?? ''),
        revision: row.revision,
        contentHtml: formats.html ? rewriteImages(contentHtml, signer.pictureUrl) : '',
        contentSource: row.isArticle ? FeedItem_ArticleSource.PAGE : FeedItem_ArticleSource.FEED,
        thumbnail: row.thumbnail ? thumbnailOf(row.thumbnail) : undefined,
      });
      if (!cachesNothing) cacheOf(db).set(cacheKey(row, formats), { version: row.version, item });
      return [row.id, item];
    }),
  );
}

/** Caches items that are about to be listed, while that is under way. It leaves out any that would make it heavy work. */
export async function preloadItems(context: ItemsContext, ids: number[], formats: ContentFormats): Promise<void> {
  const cache = cacheOf(context.db);
  const isCached = (id: number, withArticle: boolean) => cache.has(cacheKey({ id, withArticle }, formats));
  const missing = ids.filter((id) => !isCached(id, false) && !isCached(id, true));
  if (missing.length === 0) return;
  const mostBytes = Math.min(Math.floor(LIGHT / missing.length / contentWeight(formats)), ANY_SIZE);
  await loadShared(
    context,
    missing.map((id) => ({ id, withArticle: false })),
    formats,
    mostBytes,
  );
}

/** The messages of listed items, in their order. One that was deleted since it was listed may be left out. */
export async function loadListedItems(context: ItemsContext, listed: ListedItem[], formats: ContentFormats) {
  const cache = cacheOf(context.db);
  const cached = listed.map((row) => {
    const shared = cache.get(cacheKey(row, formats));
    return shared?.version === row.version ? shared.item : undefined;
  });
  const missing = listed.filter((_, index) => !cached[index]);
  const loaded = missing.length > 0 ? await loadShared(context, missing, formats) : undefined;
  const now = context.clock.now();
  return listed.flatMap(({ id, feedTitle, read, saved, annotations }, index): FeedItem | [] => {
    const shared = cached[index] ?? loaded?.get(id);
    if (!shared?.time) return [];
    return {
      ...shared,
      ...annotations,
      feedTitle,
      read,
      saved,
      freshness: freshnessOf(new Date(timestampMs(shared.time)), now),
    };
  });
}

/** The items of these ids, in their order. Those that the account may not see are left out. */
export async function loadFeedItems(context: ItemsContext, accountId: number, ids: number[], formats = formatsOf({})) {
  return loadListedItems(context, await listItems(context.db, accountId, ids), formats);
}
