-- What is notable about a schema's tables for those who replicate them.
SELECT table_name, kind
FROM (
  SELECT owner, table_name, 'temporary table' AS kind FROM dba_tables WHERE temporary = 'Y'
  UNION SELECT owner, container_name, 'materialized view' FROM dba_mviews
  UNION SELECT owner, table_name, 'external table' FROM dba_external_tables
  UNION SELECT owner, queue_table, 'queue table' FROM dba_queue_tables
  UNION SELECT owner, table_name, 'compressed for ' || LOWER(compress_for) FROM dba_tables WHERE compression = 'ENABLED'
  UNION SELECT table_owner, table_name, 'compressed for ' || LOWER(compress_for) FROM dba_tab_partitions WHERE compression = 'ENABLED'
  UNION SELECT owner, table_name, 'encrypted' FROM dba_encrypted_columns
  UNION SELECT t.owner, t.table_name, 'encrypted'
        FROM dba_tables t JOIN dba_tablespaces s ON s.tablespace_name = t.tablespace_name WHERE s.encrypted = 'YES'
  UNION SELECT table_owner, table_name, 'reverse-key index' FROM dba_indexes WHERE index_type LIKE '%/REV'
  UNION SELECT table_owner, table_name, 'domain index' FROM dba_indexes WHERE index_type LIKE '%DOMAIN'
) notable
WHERE owner = :1
ORDER BY 1, 2;
