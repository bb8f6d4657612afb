CREATE TABLE "item_stories" (
	"item_id" bigint PRIMARY KEY NOT NULL,
	"item_time" timestamp (3) with time zone NOT NULL,
	"story_id" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "stories" (
	"id" bigint PRIMARY KEY NOT NULL,
	"account_id" bigint,
	"profile" json NOT NULL,
	"written_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "story_terms" (
	"key" bigint PRIMARY KEY NOT NULL,
	"item_count" integer NOT NULL,
	"story_ids" bigint[] NOT NULL,
	"written_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
ALTER TABLE "stories" ADD CONSTRAINT "stories_account_id_accounts_id_fk" FOREIGN KEY ("account_id") REFERENCES "public"."accounts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "item_stories" ADD CONSTRAINT "item_stories_item_id_items_id_fk" FOREIGN KEY ("item_id") REFERENCES "public"."items"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "item_stories_timeline" ON "item_stories" USING btree ("story_id","item_time","item_id");