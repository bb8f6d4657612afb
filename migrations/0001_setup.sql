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
