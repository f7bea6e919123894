SELECT t.table_name, t.partitioning_type, t.subpartitioning_type, t.def_subpartition_count, t.interval AS step, autolist /* 12.2 */
FROM dba_part_tables t
WHERE t.owner = :1;
