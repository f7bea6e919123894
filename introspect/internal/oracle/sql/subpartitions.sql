SELECT table_name, partition_name, subpartition_name, tablespace_name, logging, high_value
FROM dba_tab_subpartitions
WHERE table_owner = :1 AND high_value_length > 0 /* table_name */
ORDER BY table_name, partition_name, subpartition_position;
