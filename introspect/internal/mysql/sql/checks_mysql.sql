-- MySQL 8.0.16 and later; earlier releases parse a CHECK and forget it.
SELECT t.table_name, c.constraint_name, c.check_clause, t.enforced
FROM information_schema.check_constraints c
JOIN information_schema.table_constraints t
  ON t.constraint_schema = c.constraint_schema AND t.constraint_name = c.constraint_name AND t.constraint_type = 'CHECK'
WHERE t.table_schema = ? /* table_name */
ORDER BY c.constraint_name;
