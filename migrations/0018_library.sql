ALTER TABLE "accounts" ADD COLUMN "default_overrides" jsonb;--> statement-breakpoint
ALTER TABLE "subscriptions" ADD COLUMN "inherited" text[] DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE "item_states" ADD COLUMN "labels" text[] DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE "item_states" ADD COLUMN "note" text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE "item_states" ADD COLUMN "is_annotated" boolean DEFAULT false NOT NULL;--> statement-breakpoint
DROP INDEX "item_states_link";--> statement-breakpoint
CREATE INDEX "item_states_link" ON "item_states" USING btree ("account_id","feed_link_id","read","item_id","item_time","saved","is_annotated");--> statement-breakpoint
CREATE INDEX "item_states_annotated" ON "item_states" USING btree ("account_id","item_time","item_id") WHERE "item_states"."is_annotated";--> statement-breakpoint
CREATE INDEX "item_states_labels" ON "item_states" USING gin ("labels") WHERE "item_states"."is_annotated";
