-- The copies that a foreign key gets for each partition of its parent have a conparentid.
SELECT k.conrelid, k.conname, k.contype::text, coalesce(array_to_string(k.conkey, ' '), ''), k.condeferrable, k.convalidated,
       CASE WHEN k.contype IN ('p', 'u') THEN '' ELSE pg_get_constraintdef(k.oid) END
FROM pg_constraint k
WHERE k.conrelid = ANY ($1::oid[]) AND k.contype IN ('p', 'u', 'f', 'c', 'x') AND k.conparentid = 0
ORDER BY k.oid;
