ALTER TABLE "webhooks" ADD COLUMN "new_items_only" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "webhooks" ADD COLUMN "alerted_through" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE TABLE "alerted_items" (
	"webhook_id" bigint NOT NULL,
	"item_id" bigint NOT NULL,
	CONSTRAINT "alerted_items_webhook_id_item_id_pk" PRIMARY KEY("webhook_id","item_id")
);
--> statement-breakpoint
ALTER TABLE "alerted_items" ADD CONSTRAINT "alerted_items_webhook_id_webhooks_id_fk" FOREIGN KEY ("webhook_id") REFERENCES "public"."webhooks"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "alerted_items" ADD CONSTRAINT "alerted_items_item_id_items_id_fk" FOREIGN KEY ("item_id") REFERENCES "public"."items"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "alerted_items_item" ON "alerted_items" USING btree ("item_id");--> statement-breakpoint
CREATE TABLE "shares" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "shares_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"account_id" bigint NOT NULL,
	"hash" text NOT NULL,
	"title" text NOT NULL,
	"feed_link_ids" jsonb NOT NULL,
	"channel" text NOT NULL,
	"query" text NOT NULL,
	"label" text NOT NULL,
	"saved" boolean NOT NULL,
	"include_private" boolean NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "shares_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
ALTER TABLE "shares" ADD CONSTRAINT "shares_account_id_accounts_id_fk" FOREIGN KEY ("account_id") REFERENCES "public"."accounts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "shares_account" ON "shares" USING btree ("account_id");
