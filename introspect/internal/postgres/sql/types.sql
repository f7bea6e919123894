-- Enums, domains, composites and ranges. The names and texts are those of a domain's checks, or of the others' fields.
-- The composites and ranges of extensions are known by their names alone, as in a dump.
SELECT n.nspname, t.typname, t.typtype::text, ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder),
       CASE WHEN t.typtype = 'd' THEN format_type(t.typbasetype, t.typtypmod) ELSE '' END, t.typnotnull,
       coalesce(pg_get_expr(t.typdefaultbin, 0), ''),
       coalesce((SELECT collname FROM pg_collation WHERE oid = t.typcollation AND t.typtype = 'd' AND collname <> 'default'), ''),
       parts.names, parts.texts
FROM pg_type t
JOIN pg_namespace n ON n.oid = t.typnamespace, LATERAL (
  SELECT array_agg(name ORDER BY place, name) AS names, array_agg(text ORDER BY place, name) AS texts
  FROM (SELECT conname::text AS name, pg_get_expr(conbin, 0) AS text, 0 AS place FROM pg_constraint WHERE contypid = t.oid AND contype = 'c'
        UNION ALL
        SELECT attname, format_type(atttypid, atttypmod), attnum FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT '', format_type(rngsubtype, -1), 0 FROM pg_range WHERE rngtypid = t.oid) AS part
) AS parts
WHERE n.nspname NOT IN ('pg_catalog', 'information_schema') AND (
  t.typtype IN ('e', 'd')
  OR (t.typtype = 'r' OR t.typrelid IN (SELECT oid FROM pg_class WHERE relkind = 'c'))
     AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_type'::regclass AND objid = t.oid AND deptype = 'e'))
ORDER BY 1, 2;
