-- A table in the state s has been copied, and is applied to from then on.
SELECT r.srsubid, n.nspname, c.relname, r.srsubstate IN ('s', 'r')
FROM pg_subscription_rel r
JOIN pg_class c ON c.oid = r.srrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
ORDER BY 2, 3;
