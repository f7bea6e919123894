-- EXPIRED(GRACE) can still log in.
SELECT username, CASE WHEN account_status LIKE '%LOCKED%' OR account_status = 'EXPIRED' THEN 'YES' END AS locked FROM dba_users;
