-- This view decides what exists: the others also list views, clusters and the recycle bin.
SELECT table_name, tablespace_name, logging, iot_type, read_only, row_movement
FROM dba_tables t
WHERE owner = :1 AND temporary = 'N' AND secondary = 'N' AND nested = 'NO' AND dropped = 'NO'
  AND (iot_type IS NULL OR iot_type = 'IOT') /* table_name */
  AND NOT EXISTS (SELECT 1 FROM dba_external_tables x WHERE x.owner = t.owner AND x.table_name = t.table_name)
  AND NOT EXISTS (SELECT 1 FROM dba_mviews m WHERE m.owner = t.owner AND m.container_name = t.table_name)
  AND NOT EXISTS (SELECT 1 FROM dba_mview_logs l WHERE l.log_owner = t.owner AND l.log_table = t.table_name);
