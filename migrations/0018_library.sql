ALTER TABLE "accounts" ADD COLUMN "default_overrides" jsonb;--> statement-breakpoint
ALTER TABLE "subscriptions" ADD COLUMN "inherited" text[] DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE "item_states" ADD COLUMN "labels" text[] DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE "item_states" ADD COLUMN "note" text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE "item_states" ADD COLUMN "is_annotated" boolean DEFAULT false NOT NULL;--> statement-breakpoint
DROP INDEX "item_states_link";--> statement-breakpoint
CREATE INDEX "item_states_link" ON "item_states" USING btree ("account_id","feed_link_id","read","item_id","item_time","saved","is_annotated");--> statement-breakpoint
CREATE INDEX "item_states_annotated" ON "item_states" USING btree ("account_id","item_time","item_id") WHERE "item_states"."is_annotated";--> statement-breakpoint
CREATE INDEX "item_states_labels" ON "item_states" USING gin ("labels") WHERE "item_states"."is_annotated";--> statement-breakpoint
CREATE TABLE "waiting_marks" (
	"account_id" bigint NOT NULL,
	"url_key" bigint NOT NULL,
	"guid_key" bigint NOT NULL,
	"title_key" bigint NOT NULL,
	"feed_key" bigint NOT NULL,
	"is_only_in_feed" boolean NOT NULL,
	"is_guid_global" boolean NOT NULL,
	"is_url_shared" boolean NOT NULL,
	"stand_in_id" bigint,
	"imported_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "waiting_marks_pk" PRIMARY KEY("account_id","url_key","guid_key","title_key","feed_key")
);
--> statement-breakpoint
ALTER TABLE "waiting_marks" ADD CONSTRAINT "waiting_marks_account_id_accounts_id_fk" FOREIGN KEY ("account_id") REFERENCES "public"."accounts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "waiting_marks_guid" ON "waiting_marks" USING btree ("account_id","guid_key");--> statement-breakpoint
CREATE INDEX "waiting_marks_age" ON "waiting_marks" USING btree ("imported_at");
