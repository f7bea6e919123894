-- SEARCH_CONDITION is a LONG. NOT NULL constraints are among these.
SELECT k.table_name, k.constraint_name, k.status, k.validated, k.deferrable, k.rely, k.generated, k.search_condition
FROM dba_constraints k
WHERE k.owner = :1 AND k.constraint_type = 'C' /* k.table_name */;
