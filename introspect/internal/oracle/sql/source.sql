-- The first line starts with the kind. Those with BIN$ are in the recycle bin, and SYS_PLSQL_ types belong to packages.
SELECT type, name, text
FROM dba_source
WHERE owner = :1 AND type <> 'JAVA SOURCE' AND type <> 'LIBRARY' AND name NOT LIKE 'BIN$%' AND name NOT LIKE 'SYS_PLSQL_%'
ORDER BY type, name, line;
