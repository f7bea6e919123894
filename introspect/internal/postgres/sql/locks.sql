-- The locks that stop a definition from being printed. One that is only asked for does so too, as readers queue behind it.
-- Nothing is printed from a partition, unless it has partitions or rules of its own, or is published.
SELECT c.oid, coalesce(pg_partition_root(c.oid)::oid, c.oid), n.nspname || '.' || c.relname, coalesce(l.pid, 0), l.granted,
       CASE WHEN l.granted THEN '' ELSE array_to_string(pg_blocking_pids(l.pid), ', ') END
FROM pg_locks l
JOIN pg_class c ON c.oid = l.relation
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE l.locktype = 'relation' AND l.mode = 'AccessExclusiveLock'
  AND l.database IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
  AND c.relkind IN ('r', 'p')
  AND (NOT c.relispartition OR c.relkind = 'p' OR c.oid IN (SELECT prrelid FROM pg_publication_rel)
       OR EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype <> 'n' AND conparentid = 0 AND coninhcount = 0)
       OR EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisunique AND indexrelid NOT IN (SELECT inhrelid FROM pg_inherits)))
ORDER BY n.nspname <> 'pg_catalog', l.granted DESC, c.relispartition, c.oid;
