CREATE TABLE "backfills" (
	"feed_link_id" bigint PRIMARY KEY NOT NULL,
	"next_url" text,
	"page_keys" bigint[] NOT NULL
);
--> statement-breakpoint
ALTER TABLE "backfills" ADD CONSTRAINT "backfills_feed_link_id_feed_links_id_fk" FOREIGN KEY ("feed_link_id") REFERENCES "public"."feed_links"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "feed_links" ADD COLUMN "from_page" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "feed_links" ADD COLUMN "page_rule" jsonb;--> statement-breakpoint
DROP INDEX "feed_links_shared";--> statement-breakpoint
CREATE UNIQUE INDEX "feed_links_shared" ON "feed_links" USING btree ("first_url","from_page") WHERE "feed_links"."owner_account_id" is null;--> statement-breakpoint
ALTER TABLE "feed_link_availability" ADD COLUMN "has_more_pages" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "item_changes" ADD COLUMN "is_backfill" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "item_findings" ADD COLUMN "title" text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE "ogp_cache" ADD COLUMN "title" text DEFAULT '' NOT NULL;
