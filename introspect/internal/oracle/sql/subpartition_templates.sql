SELECT table_name, subpartition_name, high_bound AS high_value
FROM dba_subpartition_templates
WHERE user_name = :1
ORDER BY table_name, subpartition_position;
