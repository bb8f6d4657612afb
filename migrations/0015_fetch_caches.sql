-- A remembered failure names its ErrorReason.
DO $$
DECLARE cache text;
BEGIN
	FOREACH cache IN ARRAY ARRAY['image_proxy_cache', 'article_cache', 'ogp_cache'] LOOP
		EXECUTE format($update$
			UPDATE %I SET "failure" = ("failure" - 'kind') || jsonb_build_object('reason', CASE "failure" ->> 'kind'
				WHEN 'unreachable' THEN 'PUBLISHER_UNREACHABLE'
				WHEN 'too_large' THEN 'CONTENT_TOO_LARGE'
				WHEN 'wrong_type' THEN 'WRONG_CONTENT'
				WHEN 'blocked' THEN 'ADDRESS_BLOCKED'
				WHEN 'robots' THEN 'ROBOTS'
				ELSE CASE
					WHEN "failure" ->> 'status' IN ('404', '410') THEN 'PUBLISHER_NOT_FOUND'
					WHEN "failure" ->> 'status' = '429' THEN 'PUBLISHER_RATE_LIMITED'
					WHEN "failure" ->> 'status' LIKE '4__' AND "failure" ->> 'status' NOT IN ('408', '425') THEN 'PUBLISHER_REFUSED'
					ELSE 'PUBLISHER_FAILED'
				END
			END) WHERE "failure" ->> 'kind' IS NOT NULL
		$update$, cache);
	END LOOP;
END $$;
