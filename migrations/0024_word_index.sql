ALTER TABLE "accounts" ADD COLUMN "revision" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "pruned_items" ADD COLUMN "alerted_webhook_ids" bigint[];