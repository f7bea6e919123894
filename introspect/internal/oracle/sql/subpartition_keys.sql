SELECT name AS table_name, column_name FROM dba_subpart_key_columns WHERE owner = :1 AND object_type = 'TABLE' ORDER BY name, column_position;
