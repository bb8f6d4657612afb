ALTER TABLE "fetch_leases" ADD COLUMN "lease_token" uuid;--> statement-breakpoint
ALTER TABLE "fetch_leases" ALTER COLUMN "leased_until" DROP NOT NULL;
