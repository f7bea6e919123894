SELECT grantee, granted_role FROM dba_role_privs WHERE default_role = 'YES' ORDER BY 1, 2;
