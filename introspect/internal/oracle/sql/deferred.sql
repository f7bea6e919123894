SELECT table_name, constraint_name FROM dba_constraints WHERE owner = :1 AND deferred = 'DEFERRED' ORDER BY 1, 2;
