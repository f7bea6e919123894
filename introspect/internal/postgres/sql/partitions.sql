-- $1: the oids of partitioned tables. Parents come before their partitions.
WITH RECURSIVE tree AS (
  SELECT inhrelid, inhparent, 1 AS depth FROM pg_inherits WHERE inhparent = ANY ($1::oid[])
  UNION ALL
  SELECT i.inhrelid, i.inhparent, depth + 1 FROM pg_inherits i JOIN tree ON i.inhparent = tree.inhrelid
)
SELECT c.oid, tree.inhparent, n.nspname, c.relname, c.relpersistence = 'u', c.relreplident::text, pg_get_expr(c.relpartbound, 0),
       CASE WHEN c.relkind = 'p' THEN pg_get_partkeydef(c.oid) ELSE '' END
FROM tree
JOIN pg_class c ON c.oid = tree.inhrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
ORDER BY depth, c.oid;
