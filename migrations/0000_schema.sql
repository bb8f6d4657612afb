CREATE TABLE "article_cache" (
	"key" text PRIMARY KEY NOT NULL,
	"checked_at" timestamp (3) with time zone NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	"failure" jsonb,
	"size_bytes" integer DEFAULT 0 NOT NULL,
	"article" jsonb
);
--> statement-breakpoint
CREATE TABLE "image_proxy_cache" (
	"key" text PRIMARY KEY NOT NULL,
	"checked_at" timestamp (3) with time zone NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	"failure" jsonb,
	"size_bytes" integer DEFAULT 0 NOT NULL,
	"failure_count" integer DEFAULT 0 NOT NULL,
	"width" integer,
	"height" integer,
	"thumbhash" "bytea",
	"webp" "bytea"
);
--> statement-breakpoint
CREATE TABLE "ogp_cache" (
	"key" text PRIMARY KEY NOT NULL,
	"checked_at" timestamp (3) with time zone NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	"failure" jsonb,
	"size_bytes" integer DEFAULT 0 NOT NULL,
	"image_url" text NOT NULL,
	"description" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "fetch_leases" (
	"key" text PRIMARY KEY NOT NULL,
	"leased_until" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "host_lanes" (
	"lane" text NOT NULL,
	"host" text NOT NULL,
	"full_at" double precision DEFAULT 0 NOT NULL,
	"paused_until" double precision DEFAULT 0 NOT NULL,
	CONSTRAINT "host_lanes_lane_host_pk" PRIMARY KEY("lane","host")
);
--> statement-breakpoint
CREATE TABLE "secrets" (
	"name" text PRIMARY KEY NOT NULL,
	"value" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "feed_documents" (
	"feed_link_id" bigint PRIMARY KEY NOT NULL,
	"read_with" text NOT NULL,
	"etag" text,
	"last_modified" text,
	"body_hash" text NOT NULL,
	"entry_count" integer NOT NULL,
	"settled_fingerprints" bigint[] NOT NULL,
	"ttl_minutes" double precision,
	"skip_hours" integer[] NOT NULL
);
--> statement-breakpoint
CREATE TABLE "feed_link_availability" (
	"feed_link_id" bigint PRIMARY KEY NOT NULL,
	"is_active" boolean DEFAULT true NOT NULL,
	"consecutive_failures" integer DEFAULT 0 NOT NULL,
	"transient_failures" integer DEFAULT 0 NOT NULL,
	"last_error" text DEFAULT '' NOT NULL,
	"last_checked_at" timestamp (3) with time zone,
	"last_success_at" timestamp (3) with time zone,
	"last_new_item_at" timestamp (3) with time zone,
	"last_result" jsonb,
	"next_check_at" timestamp (3) with time zone,
	"retry_at" timestamp (3) with time zone,
	"requested_at" timestamp (3) with time zone,
	"lease_token" uuid,
	"leased_until" timestamp (3) with time zone
);
--> statement-breakpoint
CREATE TABLE "feed_link_channels" (
	"channel" text NOT NULL,
	"feed_link_id" bigint NOT NULL,
	CONSTRAINT "feed_link_channels_channel_feed_link_id_pk" PRIMARY KEY("channel","feed_link_id")
);
--> statement-breakpoint
CREATE TABLE "feed_links" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "feed_links_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"url" text NOT NULL,
	"first_url" text NOT NULL,
	"host" text NOT NULL,
	"authorization" text,
	"feed_title" text DEFAULT '' NOT NULL,
	"site_url" text DEFAULT '' NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	"title" text,
	"paused" boolean,
	"archive" boolean,
	"poll_interval_ms" bigint,
	"item_cutoff_ms" bigint,
	"item_max_count" integer,
	"display_max_age_ms" bigint,
	"retention_ms" bigint,
	"pruned_through" bigint DEFAULT 0 NOT NULL,
	"pruned_at" bigint DEFAULT 0 NOT NULL,
	CONSTRAINT "feed_links_url_unique" UNIQUE("url")
);
--> statement-breakpoint
CREATE TABLE "change_log_head" (
	"only" boolean PRIMARY KEY NOT NULL,
	"position" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "item_changes" (
	"position" bigint PRIMARY KEY NOT NULL,
	"item_id" bigint NOT NULL,
	"is_new" boolean NOT NULL
);
--> statement-breakpoint
CREATE TABLE "item_tasks" (
	"item_id" bigint NOT NULL,
	"kind" text NOT NULL,
	"host" text NOT NULL,
	"item_time" timestamp (3) with time zone NOT NULL,
	"leased_until" timestamp (3) with time zone,
	CONSTRAINT "item_tasks_item_id_kind_pk" PRIMARY KEY("item_id","kind")
);
--> statement-breakpoint
CREATE TABLE "items" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "items_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"feed_link_id" bigint NOT NULL,
	"url_key" bigint NOT NULL,
	"guid_key" bigint NOT NULL,
	"title_key" bigint NOT NULL,
	"text_key" bigint NOT NULL,
	"published_at" timestamp (3) with time zone,
	"fingerprint" bigint NOT NULL,
	"fetched_at" timestamp (3) with time zone NOT NULL,
	"time" timestamp (3) with time zone NOT NULL,
	"url" text NOT NULL,
	"title" text NOT NULL,
	"description" text NOT NULL,
	"author" text NOT NULL,
	"categories" text[] NOT NULL,
	"enclosures" jsonb NOT NULL,
	"og_image_url" text NOT NULL,
	"thumbnail_width" integer,
	"thumbnail_height" integer,
	"thumbhash" "bytea",
	"content_html" text NOT NULL,
	"search" "tsvector" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "pruned_items" (
	"id" bigint PRIMARY KEY NOT NULL,
	"feed_link_id" bigint NOT NULL,
	"url_key" bigint NOT NULL,
	"guid_key" bigint NOT NULL,
	"title_key" bigint NOT NULL,
	"text_key" bigint NOT NULL,
	"published_at" timestamp (3) with time zone,
	"fingerprint" bigint NOT NULL,
	"unlisted_since" timestamp (3) with time zone
);
--> statement-breakpoint
ALTER TABLE "feed_documents" ADD CONSTRAINT "feed_documents_feed_link_id_feed_links_id_fk" FOREIGN KEY ("feed_link_id") REFERENCES "public"."feed_links"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "feed_link_availability" ADD CONSTRAINT "feed_link_availability_feed_link_id_feed_links_id_fk" FOREIGN KEY ("feed_link_id") REFERENCES "public"."feed_links"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "feed_link_channels" ADD CONSTRAINT "feed_link_channels_feed_link_id_feed_links_id_fk" FOREIGN KEY ("feed_link_id") REFERENCES "public"."feed_links"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "item_changes" ADD CONSTRAINT "item_changes_item_id_items_id_fk" FOREIGN KEY ("item_id") REFERENCES "public"."items"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "item_tasks" ADD CONSTRAINT "item_tasks_item_id_items_id_fk" FOREIGN KEY ("item_id") REFERENCES "public"."items"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "items" ADD CONSTRAINT "items_feed_link_id_feed_links_id_fk" FOREIGN KEY ("feed_link_id") REFERENCES "public"."feed_links"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "pruned_items" ADD CONSTRAINT "pruned_items_feed_link_id_feed_links_id_fk" FOREIGN KEY ("feed_link_id") REFERENCES "public"."feed_links"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "article_cache_expiry" ON "article_cache" USING btree ("expires_at");--> statement-breakpoint
CREATE INDEX "image_proxy_cache_expiry" ON "image_proxy_cache" USING btree ("expires_at");--> statement-breakpoint
CREATE INDEX "ogp_cache_expiry" ON "ogp_cache" USING btree ("expires_at");--> statement-breakpoint
CREATE INDEX "feed_link_availability_due" ON "feed_link_availability" USING btree ("next_check_at");--> statement-breakpoint
CREATE INDEX "feed_link_availability_requested" ON "feed_link_availability" USING btree ("requested_at") WHERE "feed_link_availability"."requested_at" is not null;--> statement-breakpoint
CREATE INDEX "feed_link_channels_link" ON "feed_link_channels" USING btree ("feed_link_id");--> statement-breakpoint
CREATE INDEX "feed_links_first_url" ON "feed_links" USING btree ("first_url");--> statement-breakpoint
CREATE INDEX "feed_links_pruned_at" ON "feed_links" USING btree ("pruned_at");--> statement-breakpoint
CREATE INDEX "feed_links_own_interval" ON "feed_links" USING btree ("id") WHERE "feed_links"."poll_interval_ms" is not null;--> statement-breakpoint
CREATE INDEX "feed_links_own_display" ON "feed_links" USING btree ("id") WHERE "feed_links"."archive" or "feed_links"."display_max_age_ms" is not null;--> statement-breakpoint
CREATE UNIQUE INDEX "item_changes_item" ON "item_changes" USING btree ("item_id","is_new");--> statement-breakpoint
CREATE INDEX "item_tasks_newest" ON "item_tasks" USING btree ("kind","item_time");--> statement-breakpoint
CREATE INDEX "items_timeline" ON "items" USING btree ("time","id");--> statement-breakpoint
CREATE INDEX "items_link_timeline" ON "items" USING btree ("feed_link_id","time","id");--> statement-breakpoint
CREATE INDEX "items_url" ON "items" USING btree ("url_key","feed_link_id");--> statement-breakpoint
CREATE INDEX "items_guid" ON "items" USING btree ("feed_link_id","guid_key");--> statement-breakpoint
CREATE INDEX "items_search" ON "items" USING gin ("search");--> statement-breakpoint
CREATE INDEX "items_awaiting_thumbnail" ON "items" USING btree (md5("og_image_url")) WHERE "items"."thumbhash" is null and "items"."og_image_url" <> '';--> statement-breakpoint
CREATE INDEX "pruned_items_link" ON "pruned_items" USING btree ("feed_link_id");
--> statement-breakpoint
-- What the schema's TypeScript cannot say.
INSERT INTO "change_log_head" ("only", "position") VALUES (true, 0);
--> statement-breakpoint
-- WebP does not compress further.
ALTER TABLE "image_proxy_cache" ALTER COLUMN "webp" SET STORAGE EXTERNAL;
--> statement-breakpoint
-- lz4 is several times faster than the default compression, but not every build of PostgreSQL has it.
DO $$
BEGIN
  ALTER TABLE "items" ALTER COLUMN "content_html" SET COMPRESSION lz4, ALTER COLUMN "search" SET COMPRESSION lz4,
    ALTER COLUMN "description" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;
