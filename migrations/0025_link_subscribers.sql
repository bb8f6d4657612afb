DROP INDEX "subscriptions_link";--> statement-breakpoint
CREATE INDEX "subscriptions_link" ON "subscriptions" USING btree ("feed_link_id","account_id");