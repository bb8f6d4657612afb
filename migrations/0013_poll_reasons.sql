ALTER TABLE "feed_documents" RENAME COLUMN "settled_fingerprints" TO "known_fingerprints";--> statement-breakpoint
ALTER TABLE "feed_documents" ADD COLUMN "cache_control" text;--> statement-breakpoint
ALTER TABLE "feed_documents" ADD COLUMN "expires" text;--> statement-breakpoint
ALTER TABLE "feed_link_availability" ADD COLUMN "reason" text;--> statement-breakpoint
ALTER TABLE "feed_link_availability" ADD COLUMN "publisher_status" integer;--> statement-breakpoint
ALTER TABLE "feed_link_availability" ADD COLUMN "items_outside_window" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "feed_link_availability" ADD COLUMN "cut_short" boolean DEFAULT false NOT NULL;--> statement-breakpoint
CREATE TABLE "feed_entry_keys" (
	"feed_link_id" bigint PRIMARY KEY NOT NULL,
	"entry_keys" text NOT NULL
);
--> statement-breakpoint
ALTER TABLE "feed_entry_keys" ADD CONSTRAINT "feed_entry_keys_feed_link_id_feed_links_id_fk" FOREIGN KEY ("feed_link_id") REFERENCES "public"."feed_links"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
-- Hashes do not compress.
ALTER TABLE "feed_entry_keys" ALTER COLUMN "entry_keys" SET STORAGE EXTERNAL;--> statement-breakpoint
-- Until now, only the words of an error or a notice told these.
UPDATE "feed_link_availability" SET
	"publisher_status" = substring("last_error" from 'answered HTTP (\d{3})')::integer,
	"reason" = CASE
		WHEN "last_error" = '' THEN NULL
		WHEN "last_error" ~ 'answered HTTP (404|410)' THEN 'PUBLISHER_NOT_FOUND'
		WHEN "last_error" ~ 'answered HTTP 429' THEN 'PUBLISHER_RATE_LIMITED'
		WHEN "last_error" ~ 'answered HTTP 4(?!08|25)' THEN 'PUBLISHER_REFUSED'
		WHEN "last_error" ~ 'DNS name|could not connect|outbound proxy' THEN 'PUBLISHER_UNREACHABLE'
		WHEN "last_error" ~ 'is not public|its host is over' THEN 'ADDRESS_BLOCKED'
		WHEN "last_error" ~ 'body is too large' THEN 'CONTENT_TOO_LARGE'
		WHEN "last_error" ~ 'is an OPML list' THEN 'OPML_LIST'
		WHEN "last_error" ~ 'Freshet could not' THEN 'INTERNAL'
		WHEN "consecutive_failures" > 0 AND "transient_failures" = 0 THEN 'NO_FEED'
		ELSE 'PUBLISHER_FAILED'
	END,
	"items_outside_window" = coalesce(substring("notice" from '(\d+) older than')::integer, 0)
		+ coalesce(substring("notice" from '(\d+) beyond the newest')::integer, 0),
	"cut_short" = "notice" ~ 'cut short'
WHERE "last_error" <> '' OR "notice" <> '';
