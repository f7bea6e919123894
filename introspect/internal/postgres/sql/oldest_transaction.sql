SELECT pid::text, extract(epoch FROM clock_timestamp() - xact_start)::bigint
FROM pg_stat_activity
WHERE backend_xid IS NOT NULL AND xact_start IS NOT NULL
ORDER BY xact_start
LIMIT 1;
