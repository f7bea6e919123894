SELECT table_name FROM dba_object_tables WHERE owner = :1 AND nested = 'NO';
