ALTER TABLE "article_cache" ADD COLUMN "failure_count" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "ogp_cache" ADD COLUMN "failure_count" integer DEFAULT 0 NOT NULL;