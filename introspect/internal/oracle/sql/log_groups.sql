-- Only named groups have columns.
SELECT g.table_name, g.log_group_name, g.log_group_type, g.always, c.column_name, c.logging_property
FROM dba_log_groups g
LEFT JOIN dba_log_group_columns c ON c.owner = g.owner AND c.log_group_name = g.log_group_name AND c.table_name = g.table_name
WHERE g.owner = :1
ORDER BY g.table_name, g.log_group_name, c.position;
