ALTER TABLE "change_log_head" ADD COLUMN "incarnation" text;--> statement-breakpoint
-- A database that has given out ids may be a restored one.
UPDATE "change_log_head" SET "incarnation" = 'unknown'
WHERE "position" > 0 OR EXISTS (SELECT FROM "feed_links") OR EXISTS (SELECT FROM "api_keys") OR EXISTS (SELECT FROM "webhooks");
