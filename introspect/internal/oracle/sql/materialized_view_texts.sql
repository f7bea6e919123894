-- QUERY is a LONG.
SELECT mview_name AS name, query AS text FROM dba_mviews WHERE owner = :1 ORDER BY mview_name;
