CREATE TABLE "alerted_entries" (
	"webhook_id" bigint NOT NULL,
	"url_key" bigint NOT NULL,
	"guid_key" bigint NOT NULL,
	"title_key" bigint NOT NULL,
	"text_key" bigint NOT NULL,
	"published_at" timestamp (3) with time zone,
	"fingerprint" bigint NOT NULL,
	"left_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "alerted_entries_pk" PRIMARY KEY("webhook_id","guid_key","url_key","fingerprint")
);
--> statement-breakpoint
ALTER TABLE "alerted_entries" ADD CONSTRAINT "alerted_entries_webhook_id_webhooks_id_fk" FOREIGN KEY ("webhook_id") REFERENCES "public"."webhooks"("id") ON DELETE cascade ON UPDATE no action;