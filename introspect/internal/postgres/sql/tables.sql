-- $1: schemas. $2: LIKE patterns, or NULL for all. $3: the oids of locked tables.
-- Tables that belong to an extension are not the user's.
SELECT c.oid, n.nspname, c.relname, c.relpersistence = 'u', c.relreplident::text, c.relnatts, c.relrowsecurity, c.relforcerowsecurity,
       c.relowner, coalesce(c.relacl::text, ''),
       CASE WHEN c.relkind = 'p' AND c.oid <> ALL ($3::oid[]) THEN pg_get_partkeydef(c.oid) ELSE '' END
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition
  AND n.nspname = ANY ($1::text[])
  AND ($2::text[] IS NULL OR lower(c.relname) LIKE ANY ($2::text[]))
  AND c.oid NOT IN (SELECT objid FROM pg_depend WHERE refclassid = 'pg_extension'::regclass AND classid = 'pg_class'::regclass AND deptype = 'e');
