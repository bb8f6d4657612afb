CREATE TABLE "data_keys" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "data_keys_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"label" text NOT NULL,
	"wrapped" text NOT NULL,
	"salt" text NOT NULL,
	"cost" integer NOT NULL,
	"is_previous" boolean NOT NULL
);
--> statement-breakpoint
ALTER TABLE "change_log_head" ADD COLUMN "incarnation" text;--> statement-breakpoint
-- A database that has given out ids may be a restored one.
UPDATE "change_log_head" SET "incarnation" = 'unknown'
WHERE "position" > 0 OR EXISTS (SELECT FROM "feed_links") OR EXISTS (SELECT FROM "api_keys") OR EXISTS (SELECT FROM "webhooks");
