SELECT table_name, column_name, comments FROM dba_col_comments WHERE owner = :1 AND comments IS NOT NULL;
