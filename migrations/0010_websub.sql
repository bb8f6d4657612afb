CREATE TABLE "hub_leases" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "hub_leases_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"feed_link_id" bigint,
	"link_url" text NOT NULL,
	"hub_url" text NOT NULL,
	"topic_url" text NOT NULL,
	"callback_base" text NOT NULL,
	"secret" text NOT NULL,
	"pending_mode" text,
	"due_at" timestamp (3) with time zone NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"has_failed" boolean DEFAULT false NOT NULL,
	"is_ending" boolean DEFAULT false NOT NULL,
	"expires_at" timestamp (3) with time zone,
	"last_push_at" timestamp (3) with time zone,
	"seen_pushes" bigint[] DEFAULT '{}' NOT NULL,
	"wants_poll" boolean DEFAULT false NOT NULL,
	"polls_full_at" timestamp (3) with time zone,
	CONSTRAINT "hub_leases_feed_link_id_unique" UNIQUE("feed_link_id")
);
--> statement-breakpoint
CREATE TABLE "hub_pushes" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "hub_pushes_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"lease_id" bigint NOT NULL,
	"content_type" text,
	"body" "bytea" NOT NULL,
	"received_at" timestamp (3) with time zone NOT NULL,
	"held_until" timestamp (3) with time zone,
	"attempts" integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
ALTER TABLE "feed_documents" ADD COLUMN "hub_url" text;--> statement-breakpoint
ALTER TABLE "feed_documents" ADD COLUMN "topic_url" text;--> statement-breakpoint
ALTER TABLE "feed_documents" ADD COLUMN "new_feed_url" text;--> statement-breakpoint
ALTER TABLE "hub_leases" ADD CONSTRAINT "hub_leases_feed_link_id_feed_links_id_fk" FOREIGN KEY ("feed_link_id") REFERENCES "public"."feed_links"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "hub_pushes" ADD CONSTRAINT "hub_pushes_lease_id_hub_leases_id_fk" FOREIGN KEY ("lease_id") REFERENCES "public"."hub_leases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "hub_leases_due" ON "hub_leases" USING btree ("due_at");--> statement-breakpoint
CREATE INDEX "hub_leases_want_poll" ON "hub_leases" USING btree ("id") WHERE "hub_leases"."wants_poll";--> statement-breakpoint
CREATE INDEX "hub_pushes_lease" ON "hub_pushes" USING btree ("lease_id","id");