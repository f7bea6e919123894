-- 12.1 and later.
SELECT sequence_name /* 12.1.0.2 */, table_name, column_name FROM dba_tab_identity_cols WHERE owner = :1;
