SELECT user, host FROM mysql.global_priv WHERE JSON_EXTRACT(priv, '$.account_locked') = true;
