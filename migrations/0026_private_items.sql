ALTER TABLE "items" ADD COLUMN "is_private" boolean DEFAULT false NOT NULL;--> statement-breakpoint
-- Unsubscribing erased a link's credentials, so any private link that was left may have had some.
UPDATE "items" SET "is_private" = true WHERE "feed_link_id" IN (
  SELECT "id" FROM "feed_links" WHERE "owner_account_id" IS NOT NULL
    AND NOT EXISTS (SELECT FROM "subscriptions" WHERE "feed_link_id" = "feed_links"."id"));
