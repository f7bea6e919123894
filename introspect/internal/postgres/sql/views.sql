-- $1: the oids of tables. $2: the schemas whose views are all wanted. Each row is a statement, as a dump would have it.
-- The views are those that a change of the tables may have to drop. Printing one waits for its locks, so a locked one has NULL.
WITH RECURSIVE reads AS (
  SELECT DISTINCT r.ev_class AS reader, d.refobjid AS relation
  FROM pg_rewrite r
  JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid AND d.refclassid = 'pg_class'::regclass
  WHERE r.oid >= 16384 AND r.ev_type = '1'
), wanted AS (
  (SELECT reader FROM reads WHERE relation IN (SELECT unnest($1::oid[]))
  UNION
  SELECT r.ev_class FROM pg_rewrite r JOIN pg_class c ON c.oid = r.ev_class JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE r.oid >= 16384 AND r.ev_type = '1' AND n.nspname = ANY ($2::text[]))
  UNION
  SELECT reads.reader FROM reads JOIN wanted ON wanted.reader = reads.relation
), locked AS (
  SELECT relation FROM pg_locks
  WHERE mode = 'AccessExclusiveLock' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
), views AS (
  SELECT c.oid, c.oid::regclass::text AS name, c.relowner, c.relacl, c.reloptions,
         CASE WHEN c.relkind = 'm' THEN 'MATERIALIZED VIEW ' ELSE 'VIEW ' END AS kind,
         c.oid IN (SELECT relation FROM locked UNION SELECT reader FROM reads JOIN locked USING (relation)) AS is_locked
  FROM pg_class c
  WHERE c.oid IN (SELECT reader FROM wanted)
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
), free AS (
  SELECT * FROM views WHERE NOT is_locked
), guarded AS (
  -- The tables whose rules, triggers and policies may pin a column's type. With $2, definitions.sql reads all of those.
  SELECT oid FROM unnest($1::oid[]) AS oid WHERE cardinality($2::text[]) = 0 AND oid NOT IN (SELECT relation FROM locked)
)
SELECT statement FROM (
  SELECT 0, format('CREATE EXTENSION %I SCHEMA %s VERSION %L', extname, extnamespace::regnamespace, extversion)
  FROM pg_extension WHERE extname <> 'plpgsql'
  UNION ALL
  SELECT 1, CASE WHEN NOT is_locked THEN
    'CREATE ' || kind || name || coalesce(' WITH (' || array_to_string(reloptions, ', ') || ')', '')
    || ' AS' || chr(10) || rtrim(pg_get_viewdef(oid), ';') END
  FROM views
  UNION ALL
  SELECT 2, pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid IN (SELECT oid FROM free)
  UNION ALL
  SELECT 2, pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid IN (SELECT oid FROM free)
  UNION ALL
  SELECT 2, pg_get_ruledef(oid) FROM pg_rewrite WHERE ev_type <> '1' AND ev_class IN (SELECT oid FROM free)
  UNION ALL
  SELECT 2, pg_get_ruledef(oid) FROM pg_rewrite WHERE ev_enabled = 'O' AND ev_class IN (SELECT oid FROM guarded)
  UNION ALL
  SELECT 2, pg_get_triggerdef(oid) FROM pg_trigger
  WHERE NOT tgisinternal AND (tgqual IS NOT NULL OR tgattr::text <> '') AND tgrelid IN (SELECT oid FROM guarded)
  UNION ALL
  SELECT 2, format('CREATE POLICY %I ON %s AS %s FOR %s TO %s', polname, polrelid::regclass,
                   CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
                   CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
                   CASE WHEN polroles = '{0}' THEN 'PUBLIC' ELSE array_to_string(polroles::regrole[], ', ') END)
            || coalesce(' USING (' || pg_get_expr(polqual, polrelid) || ')', '')
            || coalesce(' WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')', '')
  FROM pg_policy WHERE polrelid IN (SELECT oid FROM guarded)
  UNION ALL
  SELECT 3, format('ALTER %s%s ALTER COLUMN %I SET DEFAULT %s', kind, name, attname, pg_get_expr(adbin, adrelid))
  FROM free JOIN pg_attrdef ON adrelid = free.oid JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
  UNION ALL
  SELECT 3, format('ALTER %s%s OWNER TO %s', kind, name, relowner::regrole) FROM free
  UNION ALL
  SELECT 4, format('COMMENT ON %s IS %L', coalesce('COLUMN ' || name || '.' || quote_ident(attname), kind || name), description)
  FROM free
  JOIN pg_description ON objoid = free.oid AND classoid = 'pg_class'::regclass
  LEFT JOIN pg_attribute ON attrelid = objoid AND attnum = objsubid
  UNION ALL
  SELECT 5, format('GRANT %s%s ON %s TO %s%s', a.privilege_type, CASE WHEN attname IS NOT NULL THEN format(' (%I)', attname) END, name,
                 CASE WHEN a.grantee = 0 THEN 'PUBLIC' ELSE a.grantee::regrole::text END,
                 CASE WHEN a.is_grantable THEN ' WITH GRANT OPTION' END)
  FROM (SELECT name, relowner, relacl, NULL AS attname FROM free
        UNION ALL
        SELECT name, relowner, attacl, attname FROM free JOIN pg_attribute ON attrelid = free.oid) AS granted, aclexplode(relacl) AS a
  WHERE a.grantee <> relowner
) AS dump (rank, statement)
ORDER BY rank, statement COLLATE "C";
