-- $1: schemas. The two small catalogs spare a scan of pg_class.
SELECT n.nspname, c.relname, CASE c.relkind WHEN 'm' THEN 'materialized view' ELSE 'foreign table' END
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.oid = ANY (ARRAY(SELECT ev_class FROM pg_rewrite UNION SELECT ftrelid FROM pg_foreign_table))
  AND c.relkind IN ('m', 'f') AND n.nspname = ANY ($1::text[])
ORDER BY 1, 2;
