-- step: indexItemFields
SELECT 1 FROM "items" LIMIT 1;
