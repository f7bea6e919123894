SELECT username FROM all_users;
