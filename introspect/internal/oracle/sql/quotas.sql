-- A MAX_BYTES of -1 is no limit.
SELECT tablespace_name, bytes AS used_bytes, max_bytes FROM dba_ts_quotas WHERE username = :1 AND max_bytes > 0 ORDER BY tablespace_name;
