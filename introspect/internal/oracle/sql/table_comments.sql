SELECT table_name, comments FROM dba_tab_comments WHERE owner = :1 AND comments IS NOT NULL;
