SELECT table_name, index_name, descend
FROM dba_ind_columns
WHERE table_owner = :1
ORDER BY index_owner, index_name, column_position;
