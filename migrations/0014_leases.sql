ALTER TABLE "fetch_leases" ADD COLUMN "lease_token" uuid;--> statement-breakpoint
ALTER TABLE "fetch_leases" ALTER COLUMN "leased_until" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "tasks" RENAME COLUMN "held_until" TO "leased_until";--> statement-breakpoint
ALTER TABLE "tasks" ADD COLUMN "lease_token" uuid;--> statement-breakpoint
ALTER TABLE "hub_pushes" RENAME COLUMN "held_until" TO "leased_until";--> statement-breakpoint
ALTER TABLE "hub_pushes" ADD COLUMN "lease_token" uuid;--> statement-breakpoint
ALTER TABLE "webhooks" ALTER COLUMN "lease_token" SET DATA TYPE uuid USING "lease_token"::uuid;--> statement-breakpoint
ALTER TABLE "webhooks" ADD COLUMN "leased_until" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "webhooks" ADD COLUMN "pending_part_size" integer;--> statement-breakpoint
ALTER TABLE "hub_leases" ADD COLUMN "hub_has_secret" boolean DEFAULT false NOT NULL;--> statement-breakpoint
UPDATE "hub_leases" SET "hub_has_secret" = true WHERE "hub_url" ILIKE 'https:%';--> statement-breakpoint
-- The other leases' secrets went out in the clear. A lease that no longer names its link is ended and made anew.
UPDATE "hub_leases" SET "link_url" = '' WHERE NOT "hub_has_secret";--> statement-breakpoint
-- Polls that were slowed for such a lease, or for one that has brought no push, return to their usual pace.
UPDATE "feed_link_availability" SET "next_check_at" = now() WHERE "next_check_at" > now() AND "feed_link_id" IN (
	SELECT "feed_link_id" FROM "hub_leases" WHERE "expires_at" IS NOT NULL AND (NOT "hub_has_secret" OR "last_push_at" IS NULL)
);
