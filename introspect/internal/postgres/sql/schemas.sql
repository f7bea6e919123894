-- The user schemas, and whether each holds a table.
SELECT n.nspname, n.oid IN (SELECT DISTINCT relnamespace FROM pg_class WHERE relkind IN ('r', 'p') AND NOT relispartition)
FROM pg_namespace n
WHERE n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
ORDER BY 1;
