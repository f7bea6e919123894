-- The settings that a new session gets, each after those that it wins over. The empty name is for every login.
-- What this session has from its own login or its client says nothing of the others.
SELECT login, name, value
FROM (
  SELECT '' AS login, name, CASE WHEN source IN ('client', 'user', 'database user') THEN boot_val ELSE reset_val END AS value, 0 AS rank
  FROM pg_settings
  UNION ALL
  SELECT coalesce(r.rolname, ''), split_part(item, '=', 1), split_part(item, '=', 2), 1 + (s.setdatabase <> 0)::int
  FROM pg_db_role_setting s
  LEFT JOIN pg_roles r ON r.oid = s.setrole, unnest(s.setconfig) AS item
  WHERE s.setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
) AS settings
WHERE name IN ('default_transaction_read_only', 'statement_timeout', 'idle_in_transaction_session_timeout', 'session_replication_role')
ORDER BY login, rank;
