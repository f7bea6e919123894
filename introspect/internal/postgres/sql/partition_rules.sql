-- $1: the oids of partitions. Each row is a rule that a partition does not have from its parent, as a statement that would add it.
SELECT inhrelid, 'ALTER TABLE t ALTER ' || quote_ident(a.attname) || ' SET NOT NULL', 0, ''
FROM pg_inherits
JOIN pg_attribute a ON a.attrelid = inhrelid AND a.attnum > 0 AND a.attnotnull
WHERE inhrelid IN (SELECT unnest($1::oid[]))
  AND NOT EXISTS (SELECT FROM pg_attribute above WHERE above.attrelid = inhparent AND above.attname = a.attname AND above.attnotnull)
UNION ALL
SELECT conrelid, 'ALTER TABLE t ADD CONSTRAINT ' || quote_ident(conname) || ' ' || pg_get_constraintdef(oid), 0, ''
FROM pg_constraint
WHERE conrelid IN (SELECT unnest($1::oid[])) AND contype IN ('p', 'u', 'f', 'c', 'x') AND conparentid = 0 AND coninhcount = 0
UNION ALL
SELECT indrelid, pg_get_indexdef(indexrelid), 0, ''
FROM pg_index
WHERE indrelid IN (SELECT unnest($1::oid[])) AND indisunique AND indisready
  AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = indexrelid)
  AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = indrelid AND conindid = indexrelid AND contype IN ('p', 'u', 'x'))
UNION ALL
-- A trigger is given by its name, type and state, whether or not its parent has it.
SELECT tgrelid, tgname, tgtype::int, tgenabled::text
FROM pg_trigger
WHERE tgrelid IN (SELECT unnest($1::oid[])) AND (NOT tgisinternal OR tgconstraint = 0)
ORDER BY 1, 2;
