-- A log is listed once for each place that it was archived to.
SELECT MAX(is_deleted) AS any_deleted,
       TO_CHAR(MIN(CASE WHEN is_deleted = 0 THEN first_time END), 'YYYY-MM-DD HH24:MI:SS') AS oldest_kept,
       TO_CHAR(SYSDATE, 'YYYY-MM-DD HH24:MI:SS') AS server_time,
       SUM(CASE WHEN first_time > SYSDATE - INTERVAL '7' DAY THEN log_bytes END) AS bytes_of_week
FROM (
  SELECT MIN(CASE WHEN deleted = 'YES' THEN 1 ELSE 0 END) AS is_deleted, MIN(first_time) AS first_time, MAX(blocks * block_size) AS log_bytes
  FROM v$archived_log
  WHERE standby_dest = 'NO'
  GROUP BY resetlogs_id, thread#, sequence#
) logs;
