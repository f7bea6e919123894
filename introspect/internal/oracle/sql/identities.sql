-- 12.1 and later.
SELECT table_name, column_name, generation_type FROM dba_tab_identity_cols WHERE owner = :1;
