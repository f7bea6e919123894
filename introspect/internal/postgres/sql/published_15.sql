-- $1: the oids of locked tables. A row without a table stands for TABLES IN SCHEMA.
SELECT r.prpubid, n.nspname, c.relname,
       (SELECT array_agg(attname::text ORDER BY attnum) FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY (r.prattrs::int2[])),
       coalesce(CASE WHEN c.oid <> ALL ($1::oid[]) THEN pg_get_expr(r.prqual, c.oid) END, '')
FROM pg_publication_rel r
JOIN pg_class c ON c.oid = r.prrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
UNION ALL
SELECT p.pnpubid, n.nspname, '', NULL, '' FROM pg_publication_namespace p JOIN pg_namespace n ON n.oid = p.pnnspid
ORDER BY 2, 3;
