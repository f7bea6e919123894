SELECT i.table_name, i.owner, i.index_name, i.index_type, i.uniqueness, i.status, i.visibility, u.status AS partition_status,
       c.column_name, c.descend
FROM dba_indexes i
JOIN dba_ind_columns c ON c.index_owner = i.owner AND c.index_name = i.index_name
LEFT JOIN (SELECT DISTINCT index_owner, index_name, status FROM dba_ind_partitions WHERE status = 'UNUSABLE') u
       ON u.index_owner = i.owner AND u.index_name = i.index_name
WHERE i.table_owner = :1 AND i.index_type NOT IN ('LOB', 'IOT - TOP', 'CLUSTER') AND i.join_index = 'NO'
ORDER BY i.table_name, i.index_name, i.owner, c.column_position;
