SELECT DISTINCT grantee, privilege, table_name
FROM dba_tab_privs
WHERE owner = :1 AND privilege IN ('SELECT', 'READ', 'INSERT', 'UPDATE', 'DELETE')
ORDER BY 1, 2, 3;
