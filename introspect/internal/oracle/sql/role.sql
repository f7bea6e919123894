SELECT database_role, open_mode FROM v$database;
