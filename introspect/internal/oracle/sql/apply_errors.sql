SELECT DISTINCT apply_name FROM dba_apply_error ORDER BY 1;
