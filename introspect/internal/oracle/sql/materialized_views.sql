SELECT container_name AS table_name FROM dba_mviews WHERE owner = :1 ORDER BY container_name;
