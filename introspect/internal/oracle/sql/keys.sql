SELECT k.table_name, k.constraint_name, k.constraint_type, k.status, k.validated, k.deferrable, k.rely, k.generated, k.delete_rule,
       k.index_name, c.column_name, p.owner AS parent_owner, p.table_name AS parent_table, p.column_name AS parent_column
FROM dba_constraints k
JOIN dba_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
LEFT JOIN dba_cons_columns p ON p.owner = k.r_owner AND p.constraint_name = k.r_constraint_name AND p.position = c.position
WHERE k.owner = :1 AND k.constraint_type IN ('P', 'U', 'R')
ORDER BY k.table_name, k.constraint_name, c.position;
