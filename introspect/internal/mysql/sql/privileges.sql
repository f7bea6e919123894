-- A login that may not read the database mysql sees only its own. A right on some columns is taken for one on the table.
SELECT grantee, privilege_type, '', '' FROM information_schema.user_privileges
UNION
SELECT grantee, privilege_type, table_schema, '' FROM information_schema.schema_privileges
UNION
SELECT grantee, privilege_type, table_schema, table_name FROM information_schema.table_privileges
UNION
SELECT grantee, privilege_type, table_schema, table_name FROM information_schema.column_privileges
ORDER BY 1, 2, 3, 4;
