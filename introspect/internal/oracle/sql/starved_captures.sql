-- The capture processes whose restart needs a log that has been deleted, and of which no other copy is left.
SELECT c.capture_name
FROM dba_capture c
WHERE c.required_checkpoint_scn > 0 AND EXISTS (
  SELECT 1
  FROM v$archived_log l
  WHERE l.standby_dest = 'NO' AND l.next_change# > c.required_checkpoint_scn
  GROUP BY l.resetlogs_id, l.thread#, l.sequence#
  HAVING MIN(l.deleted) = 'YES')
ORDER BY 1;
