-- $1: the oids of tables. The copies that a foreign key gets for each partition of its parent have a conparentid.
-- From release 18 on, each NOT NULL is listed too. Only one that is not valid tells more than its column does.
SELECT k.conrelid, k.conname, k.contype::text, coalesce(array_to_string(k.conkey, ' '), ''), k.condeferrable, k.convalidated,
       CASE WHEN k.contype = 'u' THEN (SELECT coalesce(i.indnullsnotdistinct /* 15 */, false) FROM pg_index i WHERE i.indexrelid = k.conindid)
            ELSE false END,
       CASE WHEN k.contype IN ('p', 'u', 'n') THEN '' ELSE pg_get_constraintdef(k.oid) END
FROM pg_constraint k
WHERE k.conrelid = ANY ($1::oid[]) AND k.conparentid = 0
  AND (k.contype IN ('p', 'u', 'f', 'c', 'x') OR k.contype = 'n' AND NOT k.convalidated)
ORDER BY k.oid;
