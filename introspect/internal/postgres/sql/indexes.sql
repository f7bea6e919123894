-- An index that a constraint owns is wanted only if it is the replica identity. 403 is the B-tree, and 100 the default collation.
SELECT i.indrelid, c.relname, i.indkey::text, i.indnkeyatts, i.indisunique, i.indisvalid, i.indisready,
       coalesce(i.indnullsnotdistinct /* 15 */, false), i.indisreplident, k.conindid IS NOT NULL,
       CASE WHEN i.indexprs IS NULL AND i.indpred IS NULL AND c.relam = 403 AND (NOT i.indisunique OR i.indcollation::oid[] <@ '{0,100}')
            THEN '' ELSE pg_get_indexdef(i.indexrelid) END
FROM pg_index i
JOIN pg_class c ON c.oid = i.indexrelid
LEFT JOIN pg_constraint k ON k.conrelid = i.indrelid AND k.conindid = i.indexrelid AND k.contype IN ('u', 'x', 'p')
WHERE i.indrelid = ANY ($1::oid[]) AND (i.indisreplident OR NOT i.indisprimary AND k.conindid IS NULL);
