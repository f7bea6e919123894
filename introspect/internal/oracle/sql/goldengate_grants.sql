SELECT username, privilege_type FROM dba_goldengate_privileges ORDER BY 1, 2;
