-- step: compileStoredQueries
select from subscriptions where filter_tsquery is not null union all select from channel_rules limit 1;
