DROP INDEX "subscriptions_own_display";--> statement-breakpoint
ALTER TABLE "subscriptions" ADD COLUMN "sighted_times" timestamp (3) with time zone[];--> statement-breakpoint
ALTER TABLE "subscriptions" ADD COLUMN "unlisted_ids" bigint[];--> statement-breakpoint
ALTER TABLE "subscriptions" ADD COLUMN "subscribed_at" timestamp (3) with time zone;--> statement-breakpoint
CREATE INDEX "items_sighted" ON "items" USING btree ("feed_link_id") WHERE ("items"."published_at" is null or "items"."published_at" > "items"."time");--> statement-breakpoint
CREATE INDEX "subscriptions_own_display" ON "subscriptions" USING btree ("account_id") WHERE "subscriptions"."archive" or "subscriptions"."display_max_age_ms" is not null or "subscriptions"."sighted_times" is not null;--> statement-breakpoint
-- step: hideFeedKeys
SELECT 1 FROM "items" LIMIT 1;
