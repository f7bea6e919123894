-- They have no bounds, so only what sets them apart is read.
SELECT DISTINCT table_name, tablespace_name, logging
FROM dba_tab_subpartitions
WHERE table_owner = :1 AND COALESCE(high_value_length, 0) = 0
ORDER BY table_name, tablespace_name;
