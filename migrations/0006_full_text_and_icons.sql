CREATE TABLE "item_pages" (
	"item_id" bigint PRIMARY KEY NOT NULL,
	"feed_link_id" bigint NOT NULL,
	"text_key" bigint NOT NULL,
	"is_content" boolean DEFAULT false NOT NULL
);
--> statement-breakpoint
ALTER TABLE "feed_links" ADD COLUMN "icon_sought_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "items" ADD COLUMN "feed_content_html" text;--> statement-breakpoint
ALTER TABLE "items" ADD COLUMN "feed_search" "tsvector";--> statement-breakpoint
ALTER TABLE "item_pages" ADD CONSTRAINT "item_pages_item_id_items_id_fk" FOREIGN KEY ("item_id") REFERENCES "public"."items"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "item_pages_text" ON "item_pages" USING btree ("feed_link_id","text_key");--> statement-breakpoint
CREATE INDEX "items_feed_search" ON "items" USING gin ("feed_search") WHERE "items"."feed_search" is not null;--> statement-breakpoint
-- Not every build of PostgreSQL has lz4.
DO $$
BEGIN
  ALTER TABLE "items" ALTER COLUMN "feed_content_html" SET COMPRESSION lz4, ALTER COLUMN "feed_search" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;
