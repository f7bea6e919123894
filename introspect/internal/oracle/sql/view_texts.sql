-- TEXT is a LONG.
SELECT view_name AS name, text FROM dba_views WHERE owner = :1 ORDER BY view_name;
