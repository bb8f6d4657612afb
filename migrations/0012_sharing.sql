ALTER TABLE "items" ADD COLUMN "secret_prefix" text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE "subscriptions" ADD COLUMN "expired_through" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "subscriptions" ADD COLUMN "forgotten_through" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "item_states" ADD COLUMN "unsaved_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "items" ADD COLUMN "is_withdrawn" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "pruned_items" ADD COLUMN "time" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "pruned_items" ADD COLUMN "is_withdrawn" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "item_removals" ADD COLUMN "account_ids" bigint[];--> statement-breakpoint
ALTER TABLE "item_removals" ADD COLUMN "is_expiry" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "item_removals" ADD COLUMN "arrival" bigint;--> statement-breakpoint
ALTER TABLE "account_changes" ADD COLUMN "admitted_through" timestamp (3) with time zone;--> statement-breakpoint
-- An undated entry's time was not kept. It cannot have been seen before its link was made.
UPDATE "pruned_items" SET "time" = CASE WHEN "published_at" <= now() THEN "published_at" ELSE "created_at" END
FROM "feed_links" WHERE "feed_links"."id" = "feed_link_id";--> statement-breakpoint
ALTER TABLE "pruned_items" ALTER COLUMN "time" SET NOT NULL;--> statement-breakpoint
-- What went although an older item stayed did not go by age.
UPDATE "pruned_items" gone SET "is_withdrawn" = true WHERE gone."time" > (
  SELECT min("time") FROM "items" WHERE "feed_link_id" = gone."feed_link_id" AND NOT "is_removed");--> statement-breakpoint
UPDATE "items" gone SET "is_withdrawn" = true WHERE "is_removed" AND gone."time" > (
  SELECT min("time") FROM "items" WHERE "feed_link_id" = gone."feed_link_id" AND NOT "is_removed");--> statement-breakpoint
-- A link that nobody follows has only saved items.
UPDATE "items" SET "is_removed" = true WHERE "feed_link_id" IN (
  SELECT "id" FROM "feed_links" WHERE NOT EXISTS (SELECT FROM "subscriptions" WHERE "feed_link_id" = "feed_links"."id"));--> statement-breakpoint
-- A cursor from before the newest item that was pruned stays out of range.
UPDATE "subscriptions" SET "forgotten_through" = greatest(
  CASE WHEN link."forgotten_through" > "since" THEN link."forgotten_through" END,
  CASE WHEN link."pruned_through" > "since" THEN link."pruned_through" END, 0)
FROM "feed_links" link WHERE link."id" = "feed_link_id" AND link."forgotten_through" + link."pruned_through" > 0;--> statement-breakpoint
DROP INDEX "feed_links_forgotten";--> statement-breakpoint
DROP INDEX "feed_links_pruned_at";--> statement-breakpoint
DROP INDEX "item_removals_link";--> statement-breakpoint
ALTER TABLE "feed_links" DROP COLUMN "pruned_through";--> statement-breakpoint
ALTER TABLE "feed_links" DROP COLUMN "pruned_at";--> statement-breakpoint
ALTER TABLE "feed_links" DROP COLUMN "forgotten_through";--> statement-breakpoint
CREATE INDEX "item_removals_link" ON "item_removals" USING btree ("feed_link_id","position");--> statement-breakpoint
CREATE INDEX "subscriptions_forgotten" ON "subscriptions" USING btree ("account_id","forgotten_through");--> statement-breakpoint
CREATE INDEX "items_removed" ON "items" USING btree ("feed_link_id") WHERE "items"."is_removed";--> statement-breakpoint
CREATE INDEX "item_states_unsaved" ON "item_states" USING btree ("unsaved_at") WHERE "item_states"."unsaved_at" is not null;--> statement-breakpoint
CREATE INDEX "account_changes_admitted" ON "account_changes" USING btree ("account_id","feed_link_id") WHERE "account_changes"."admitted_through" is not null;
