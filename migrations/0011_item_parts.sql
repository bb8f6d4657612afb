-- step: mendCodeBlocks
SELECT 1 FROM "items" UNION ALL SELECT 1 FROM "article_cache" LIMIT 1;--> statement-breakpoint
-- step: reindexApostrophes
SELECT 1 FROM "items" LIMIT 1;--> statement-breakpoint
CREATE TABLE "item_findings" (
	"item_id" bigint PRIMARY KEY NOT NULL,
	"image_url" text NOT NULL,
	"description" text NOT NULL,
	"description_terms" "tsvector",
	"search" "tsvector"
);--> statement-breakpoint
CREATE TABLE "item_thumbnails" (
	"item_id" bigint PRIMARY KEY NOT NULL,
	"width" integer NOT NULL,
	"height" integer NOT NULL,
	"thumbhash" "bytea" NOT NULL
);--> statement-breakpoint
CREATE TABLE "item_articles" (
	"item_id" bigint PRIMARY KEY NOT NULL,
	"feed_link_id" bigint NOT NULL,
	"text_key" bigint NOT NULL,
	"content_html" text,
	"word_count" integer,
	"search" "tsvector",
	"revisions" integer NOT NULL
);--> statement-breakpoint
CREATE TABLE "kept_articles" (
	"item_id" bigint NOT NULL,
	"account_id" bigint NOT NULL,
	CONSTRAINT "kept_articles_item_id_account_id_pk" PRIMARY KEY("item_id","account_id")
);--> statement-breakpoint
CREATE TABLE "article_fetches" (
	"key" text NOT NULL,
	"account_id" bigint NOT NULL,
	"url_key" bigint NOT NULL,
	CONSTRAINT "article_fetches_key_account_id_url_key_pk" PRIMARY KEY("key","account_id","url_key")
);--> statement-breakpoint
-- Not every build of PostgreSQL has lz4.
DO $$
BEGIN
  ALTER TABLE "item_articles" ALTER COLUMN "content_html" SET COMPRESSION lz4, ALTER COLUMN "search" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;--> statement-breakpoint
DROP INDEX "items_feed_search";--> statement-breakpoint
DROP INDEX "items_awaiting_thumbnail";--> statement-breakpoint
INSERT INTO "item_thumbnails"
SELECT id, coalesce(thumbnail_width, 0), coalesce(thumbnail_height, 0), thumbhash FROM "items" WHERE thumbhash IS NOT NULL;--> statement-breakpoint
INSERT INTO "item_articles"
SELECT id, items.feed_link_id, coalesce(page.text_key, 0), content_html, coalesce(word_count, 0), search, (revision > 1)::int
FROM "items" LEFT JOIN "item_pages" page ON page.item_id = id WHERE feed_content_html IS NOT NULL;--> statement-breakpoint
INSERT INTO "kept_articles"
SELECT item_id, account_id FROM "item_states" state JOIN "item_articles" USING (item_id)
WHERE saved AND NOT EXISTS (
  SELECT FROM "subscriptions" WHERE account_id = state.account_id AND feed_link_id = state.feed_link_id);--> statement-breakpoint
-- Who fetched a cached article was not recorded, so it counts for all who follow or saved an item that has its page.
INSERT INTO "article_fetches"
SELECT DISTINCT key, account_id, url_key
FROM "item_pages" page JOIN "items" ON id = page.item_id
  JOIN "article_cache" ON key = encode(sha256(convert_to(split_part(url, '#', 1), 'UTF8')), 'hex'),
  LATERAL (
    SELECT account_id FROM "subscriptions" WHERE feed_link_id = items.feed_link_id
    UNION SELECT account_id FROM "item_states" WHERE item_id = items.id AND saved
  ) readers;--> statement-breakpoint
-- The count of the feed's own words, for items that have none or have their article's.
CREATE TEMPORARY TABLE "word_counts" (id bigint PRIMARY KEY, words integer NOT NULL) ON COMMIT DROP;--> statement-breakpoint
-- step: countFeedWords
SELECT 1 FROM "items" WHERE word_count IS NULL OR feed_content_html IS NOT NULL LIMIT 1;--> statement-breakpoint
-- A description beside no text of the feed's came from the item's page.
INSERT INTO "item_findings"
SELECT id, '', description, ts_filter(coalesce(feed_search, search), '{d}'), coalesce(feed_search, search)
FROM "items" LEFT JOIN "word_counts" USING (id) WHERE coalesce(words, word_count) = 0 AND description <> '';--> statement-breakpoint
-- Only the rows that change are written, each of them once.
UPDATE "items" SET
  content_html = coalesce(feed_content_html, content_html),
  search = coalesce(feed_search, search),
  feed_content_html = NULL,
  feed_search = NULL,
  revision = revision - (feed_content_html IS NOT NULL AND revision > 1)::int,
  word_count = coalesce(words, word_count),
  authors = CASE WHEN authors = '{}' AND author <> '' THEN ARRAY[author] ELSE authors END,
  description = CASE WHEN found.item_id IS NULL THEN items.description ELSE '' END
FROM "word_counts" FULL JOIN (SELECT item_id FROM "item_findings") found ON found.item_id = word_counts.id
WHERE items.id = coalesce(word_counts.id, found.item_id);--> statement-breakpoint
ALTER TABLE "items" ALTER COLUMN "word_count" SET NOT NULL, DROP COLUMN "author", DROP COLUMN "thumbnail_width",
  DROP COLUMN "thumbnail_height", DROP COLUMN "thumbhash", DROP COLUMN "feed_content_html", DROP COLUMN "feed_search";--> statement-breakpoint
ALTER TABLE "item_pages" DROP COLUMN "is_content";--> statement-breakpoint
ALTER TABLE "item_changes" ADD COLUMN "of_article" boolean DEFAULT false NOT NULL;--> statement-breakpoint
DROP INDEX "item_changes_item";--> statement-breakpoint
CREATE UNIQUE INDEX "item_changes_item" ON "item_changes" USING btree ("item_id","is_new","keeps_words","of_article");--> statement-breakpoint
ALTER TABLE "feed_links" ADD COLUMN "site_icon_url" text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE "feed_links" ADD COLUMN "checked_icon_url" text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE "item_findings" ADD CONSTRAINT "item_findings_item_id_items_id_fk" FOREIGN KEY ("item_id") REFERENCES "public"."items"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "item_thumbnails" ADD CONSTRAINT "item_thumbnails_item_id_items_id_fk" FOREIGN KEY ("item_id") REFERENCES "public"."items"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "item_articles" ADD CONSTRAINT "item_articles_item_id_items_id_fk" FOREIGN KEY ("item_id") REFERENCES "public"."items"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "kept_articles" ADD CONSTRAINT "kept_articles_item_id_items_id_fk" FOREIGN KEY ("item_id") REFERENCES "public"."items"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "kept_articles" ADD CONSTRAINT "kept_articles_account_id_accounts_id_fk" FOREIGN KEY ("account_id") REFERENCES "public"."accounts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "article_fetches" ADD CONSTRAINT "article_fetches_key_article_cache_key_fk" FOREIGN KEY ("key") REFERENCES "public"."article_cache"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "article_fetches" ADD CONSTRAINT "article_fetches_account_id_accounts_id_fk" FOREIGN KEY ("account_id") REFERENCES "public"."accounts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "items_image" ON "items" USING btree (md5("og_image_url")) WHERE "items"."og_image_url" <> '';--> statement-breakpoint
CREATE INDEX "item_findings_image" ON "item_findings" USING btree (md5("image_url")) WHERE "item_findings"."image_url" <> '';--> statement-breakpoint
CREATE INDEX "item_findings_search" ON "item_findings" USING gin ("search") WHERE "item_findings"."search" is not null;--> statement-breakpoint
CREATE INDEX "item_articles_text" ON "item_articles" USING btree ("feed_link_id","text_key");--> statement-breakpoint
CREATE INDEX "item_articles_search" ON "item_articles" USING gin ("search");--> statement-breakpoint
CREATE INDEX "article_fetches_account" ON "article_fetches" USING btree ("account_id");
