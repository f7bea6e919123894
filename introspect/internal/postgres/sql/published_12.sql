SELECT r.prpubid, n.nspname, c.relname, NULL::text[], ''
FROM pg_publication_rel r
JOIN pg_class c ON c.oid = r.prrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
ORDER BY 2, 3;
