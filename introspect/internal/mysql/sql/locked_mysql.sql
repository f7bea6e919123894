SELECT user, host FROM mysql.user WHERE account_locked = 'Y' OR password_expired = 'Y';
