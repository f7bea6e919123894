-- $1: schemas. What keeps a write to a table from reaching that table, with the name of the rule or the partition.
SELECT n.nspname, c.relname, r.rulename, 'rule'
FROM pg_rewrite r
JOIN pg_class c ON c.oid = r.ev_class AND c.relkind IN ('r', 'p')
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE r.is_instead AND r.ev_enabled IN ('O', 'A') AND n.nspname = ANY ($1::text[])
UNION ALL
SELECT n.nspname, root.relname, c.relname, 'foreign partition'
FROM pg_class c
JOIN pg_class root ON root.oid = pg_partition_root(c.oid)
JOIN pg_namespace n ON n.oid = root.relnamespace
WHERE c.oid = ANY (ARRAY(SELECT ftrelid FROM pg_foreign_table)) AND c.relispartition AND n.nspname = ANY ($1::text[])
ORDER BY 1, 2, 3;
