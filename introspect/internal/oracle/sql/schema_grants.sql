-- 23 and later.
SELECT grantee, privilege FROM dba_schema_privs p WHERE p.schema = :1 ORDER BY 1, 2;
