-- HIGH_VALUE is a LONG. Partitions that an interval made are not part of the definition.
SELECT p.table_name, p.partition_name, p.tablespace_name, p.logging, p.interval AS automatic, p.high_value
FROM dba_tab_partitions p
WHERE p.table_owner = :1 /* p.table_name */
ORDER BY p.table_name, p.partition_position;
