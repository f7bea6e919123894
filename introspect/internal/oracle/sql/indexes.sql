SELECT i.table_name, i.index_name, i.index_type, i.uniqueness, i.status, c.column_name,
       CASE WHEN i.status = 'N/A' AND i.uniqueness = 'UNIQUE' THEN (
         SELECT MAX(p.status) FROM dba_ind_partitions p WHERE p.index_owner = i.owner AND p.index_name = i.index_name AND p.status = 'UNUSABLE'
       ) END AS partition_status
FROM dba_indexes i
JOIN dba_ind_columns c ON c.index_owner = i.owner AND c.index_name = i.index_name
WHERE i.table_owner = :1 AND i.index_type NOT IN ('LOB', 'IOT - TOP', 'CLUSTER') AND i.join_index = 'NO'
ORDER BY i.table_name, i.index_name, i.owner, c.column_position;
