CREATE TABLE "tasks" (
	"kind" text NOT NULL,
	"subject_id" bigint NOT NULL,
	"subject_time" timestamp (3) with time zone NOT NULL,
	"host" text NOT NULL,
	"position" bigint GENERATED ALWAYS AS IDENTITY (sequence name "tasks_position_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"attempts" integer DEFAULT 0 NOT NULL,
	"held_until" timestamp (3) with time zone,
	"last_error" text,
	CONSTRAINT "tasks_kind_subject_id_pk" PRIMARY KEY("kind","subject_id")
);
--> statement-breakpoint
ALTER TABLE "feed_link_availability" ADD COLUMN "is_urgent" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "feed_link_availability" ADD COLUMN "last_requested_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "feed_link_availability" ADD COLUMN "needs_new_poll" boolean DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX "tasks_ready" ON "tasks" USING btree ("kind","position") WHERE "tasks"."held_until" is null;--> statement-breakpoint
CREATE INDEX "tasks_ready_by_host" ON "tasks" USING btree ("kind","host","subject_time") WHERE "tasks"."held_until" is null;--> statement-breakpoint
CREATE INDEX "tasks_held" ON "tasks" USING btree ("kind","held_until") WHERE "tasks"."held_until" is not null;--> statement-breakpoint
CREATE INDEX "feed_link_availability_urgent" ON "feed_link_availability" USING btree ("requested_at") WHERE "feed_link_availability"."is_urgent";--> statement-breakpoint
INSERT INTO "tasks" ("kind", "subject_id", "subject_time", "host")
SELECT "kind", "item_id", "item_time", left("host", 253) FROM "item_tasks" ORDER BY "item_id";--> statement-breakpoint
DROP TABLE "item_tasks";
