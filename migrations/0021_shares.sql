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
CREATE INDEX "alerted_items_item" ON "alerted_items" USING btree ("item_id");
