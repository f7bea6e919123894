SELECT f.tablespace_name, f.allocated - COALESCE(s.unused_bytes, 0) AS used_bytes, f.most AS max_bytes
FROM (SELECT tablespace_name, SUM(bytes) AS allocated,
             SUM(CASE WHEN autoextensible = 'YES' AND maxbytes > bytes THEN maxbytes ELSE bytes END) AS most
      FROM dba_data_files GROUP BY tablespace_name) f
LEFT JOIN (SELECT tablespace_name, SUM(bytes) AS unused_bytes FROM dba_free_space GROUP BY tablespace_name) s
  ON s.tablespace_name = f.tablespace_name
ORDER BY f.tablespace_name;
