ALTER TABLE "accounts" ADD COLUMN "max_links" integer;--> statement-breakpoint
ALTER TABLE "accounts" ADD COLUMN "max_bytes" bigint;--> statement-breakpoint
ALTER TABLE "accounts" ADD COLUMN "calls_per_second" double precision;--> statement-breakpoint
ALTER TABLE "accounts" ADD COLUMN "is_full" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "feed_link_availability" ADD COLUMN "trace_parent" text;