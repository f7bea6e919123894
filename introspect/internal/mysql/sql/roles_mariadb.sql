SELECT user, host FROM mysql.user WHERE default_role <> '';
