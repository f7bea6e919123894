-- On the server's own clock. A GRANT counts as DDL too.
SELECT object_name AS table_name, TO_CHAR(last_ddl_time, 'YYYY-MM-DD HH24:MI:SS') AS last_ddl_time
FROM dba_objects
WHERE owner = :1 AND object_type = 'TABLE';
