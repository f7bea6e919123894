-- pg_settings has no row for a setting that the login may not see.
SELECT current_database(), pg_is_in_recovery(), current_setting('hot_standby_feedback')::boolean,
       current_setting('max_replication_slots')::int, current_setting('max_wal_senders')::int,
       current_setting('max_logical_replication_workers')::int, current_setting('max_worker_processes')::int,
       current_setting('max_prepared_transactions')::int,
       coalesce(current_setting('max_active_replication_origins', true), current_setting('max_replication_slots'))::int,
       (SELECT reset_val::bigint FROM pg_settings WHERE name = 'wal_sender_timeout'),
       pg_size_bytes(current_setting('max_wal_size')),
       pg_size_bytes(coalesce(current_setting('max_slot_wal_keep_size', true), '-1')),
       (SELECT count(*) FROM pg_stat_replication),
       current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
         - coalesce(current_setting('reserved_connections', true), '0')::int
         - (SELECT count(*) FROM pg_stat_activity a
            WHERE datid IS NOT NULL AND usesysid IS NOT NULL AND pid <> pg_backend_pid()
              AND pid NOT IN (SELECT pid FROM pg_stat_replication)
              AND NOT EXISTS (SELECT FROM pg_stat_subscription w WHERE w.pid = a.pid)),
       (SELECT setting FROM pg_settings WHERE name = 'shared_preload_libraries'),
       pg_has_role('pg_read_all_stats', 'USAGE'), current_user;
