-- Vectors gain the item's language and each wider one, such as `$en` and `$en-gb`.
create temp table language_terms as
select language, string_agg(quote_literal('$' || array_to_string(subtags[1:depth], '-')) || ':1A', ' ')::tsvector as terms
from (select language, string_to_array(lower(language), '-') as subtags from items where language <> '' group by language) tags,
  generate_subscripts(subtags, 1) depth
group by language;--> statement-breakpoint
-- Building the index again takes far less time than adding each row to it.
DROP INDEX "items_search";--> statement-breakpoint
update items set search = search || terms from language_terms where language_terms.language = items.language;--> statement-breakpoint
CREATE INDEX "items_search" ON "items" USING gin ("search");--> statement-breakpoint
update item_findings set search = items.search || description_terms
from items where id = item_id and language <> '' and description_terms is not null;--> statement-breakpoint
update item_articles set search = item_articles.search || terms
from items join language_terms using (language) where id = item_id and item_articles.search is not null;--> statement-breakpoint
drop table language_terms;--> statement-breakpoint
-- step: compileStoredQueries
select from subscriptions where filter_tsquery is not null union all select from channel_rules limit 1;
