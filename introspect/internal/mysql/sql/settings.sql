SHOW GLOBAL VARIABLES WHERE Variable_name IN ('version', 'log_bin', 'binlog_format', 'binlog_row_image', 'binlog_row_metadata',
  'binlog_row_value_options', 'replica_type_conversions', 'slave_type_conversions', 'lower_case_table_names', 'version_comment',
  'partial_revokes');
