SELECT DISTINCT table_name, grantee, privilege, grantable FROM dba_tab_privs WHERE owner = :1 ORDER BY 1, 2, 3;
