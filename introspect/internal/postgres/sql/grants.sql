-- $1: the oids of partitions, and of one table for each set that is granted alike. $2: schemas. The empty name is PUBLIC.
WITH alike AS (
  SELECT relnamespace, relowner, relacl::text AS acl, array_agg(relname::text ORDER BY relname) AS names, array_agg(oid) AS oids
  FROM pg_class
  WHERE oid IN (SELECT unnest($1::oid[]))
  GROUP BY 1, 2, 3
), granted AS (
  SELECT held.grantee, relnamespace, held.rights, names, oids
  FROM alike, LATERAL (
    SELECT grantee, array_agg(DISTINCT name) AS rights
    FROM (SELECT grantee, privilege_type AS name FROM aclexplode(coalesce(acl::aclitem[], acldefault('r', relowner)))
          UNION ALL
          SELECT relowner, 'OWNER') AS each_right
    WHERE name IN ('SELECT', 'INSERT', 'UPDATE', 'DELETE', 'OWNER')
    GROUP BY grantee
  ) AS held
  UNION ALL
  -- A right on some columns is taken for one on the table, since a pipeline may use only those.
  SELECT x.grantee, c.relnamespace, array_agg(DISTINCT x.privilege_type), ARRAY[c.relname::text], NULL
  FROM pg_shdepend d
  JOIN pg_class c ON c.oid = d.objid
  JOIN pg_attribute a ON a.attrelid = d.objid AND a.attnum = d.objsubid, aclexplode(a.attacl) AS x
  WHERE d.dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND d.classid = 'pg_class'::regclass AND d.objsubid > 0
  GROUP BY x.grantee, c.relnamespace, c.relname
  UNION ALL
  SELECT x.grantee, n.oid, ARRAY['USAGE'], NULL, NULL
  FROM pg_namespace n, aclexplode(coalesce(n.nspacl, acldefault('n', n.nspowner))) AS x
  WHERE x.privilege_type = 'USAGE' AND (n.nspname = ANY ($2::text[]) OR n.oid IN (SELECT relnamespace FROM alike))
)
SELECT CASE WHEN grantee = 0 THEN '' ELSE pg_get_userbyid(grantee) END, n.nspname, rights, names, oids
FROM granted
JOIN pg_namespace n ON n.oid = relnamespace
ORDER BY 1, 2, 3, names[1];
