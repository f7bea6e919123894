-- The apply worker of each subscription that has one. The others copy a table, or help with a large transaction.
SELECT subid, pid,
       CASE WHEN received_lsn IS NOT NULL OR latest_end_lsn IS NOT NULL
            THEN extract(epoch FROM clock_timestamp() - last_msg_receipt_time)::bigint END
FROM pg_stat_subscription w
WHERE pid IS NOT NULL AND relid IS NULL AND to_jsonb(w) ->> 'leader_pid' IS NULL;
