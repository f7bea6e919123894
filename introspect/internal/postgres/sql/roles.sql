-- Before release 16, a role inherits from all its roles or from none, and can switch to any.
WITH membership AS (
  SELECT m.member, pg_get_userbyid(m.roleid)::text AS role,
         (to_jsonb(m) ->> 'inherit_option')::boolean AS inherits, coalesce((to_jsonb(m) ->> 'set_option')::boolean, true) AS may_become
  FROM pg_auth_members m
  UNION ALL
  SELECT datdba, 'pg_database_owner', true, true FROM pg_database WHERE datname = current_database()
)
SELECT r.rolname, NOT r.rolcanlogin OR coalesce(r.rolvaliduntil < now(), false),
       array_remove(array_agg(DISTINCT m.role) FILTER (WHERE coalesce(m.inherits, r.rolinherit)), NULL),
       array_agg(DISTINCT m.role) FILTER (WHERE m.may_become),
       array_remove(ARRAY[
         CASE WHEN r.rolsuper THEN 'SUPERUSER' END,
         CASE WHEN r.rolreplication THEN 'REPLICATION' END,
         CASE WHEN r.rolbypassrls THEN 'BYPASSRLS' END,
         CASE WHEN has_database_privilege(r.oid, current_database(), 'CONNECT') THEN 'CONNECT' END,
         CASE WHEN has_database_privilege(r.oid, current_database(), 'CREATE') THEN 'CREATE' END], NULL)
FROM pg_roles r
LEFT JOIN membership m ON m.member = r.oid
WHERE r.rolname !~ '^pg_'
GROUP BY r.oid, r.rolname, r.rolcanlogin, r.rolvaliduntil, r.rolsuper, r.rolreplication, r.rolbypassrls
ORDER BY 1;
