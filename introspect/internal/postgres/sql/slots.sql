-- $1: the position of the read. A reader that has confirmed it is not behind, whatever was written since.
SELECT s.slot_name, coalesce(s.database, ''), coalesce(s.plugin, ''), s.active, coalesce(r.usename, ''),
       CASE WHEN to_jsonb(s) ->> 'conflicting' = 'true' OR to_jsonb(s) ->> 'invalidation_reason' <> '' THEN 'lost'
            ELSE coalesce(to_jsonb(s) ->> 'wal_status', '') END,
       (CASE WHEN s.restart_lsn IS NOT NULL THEN greatest(position - s.restart_lsn, 0) END)::bigint,
       (CASE WHEN s.confirmed_flush_lsn IS NOT NULL THEN greatest(position - s.confirmed_flush_lsn, 0) END)::bigint,
       extract(epoch FROM r.replay_lag)::bigint
FROM pg_replication_slots s
LEFT JOIN pg_stat_replication r ON r.pid = s.active_pid, coalesce(nullif($1::text, ''), '0/0') AS given, CAST(given AS pg_lsn) AS position
ORDER BY 1;
