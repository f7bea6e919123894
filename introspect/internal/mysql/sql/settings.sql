-- Each release has only some of these.
SHOW GLOBAL VARIABLES WHERE Variable_name IN (
  'version', 'log_bin', 'binlog_format', 'binlog_row_image', 'binlog_row_metadata', 'binlog_row_value_options',
  'replica_type_conversions', 'slave_type_conversions', 'lower_case_table_names', 'partial_revokes',
  'server_id', 'server_uuid', 'port', 'basedir', 'read_only', 'super_read_only', 'sql_mode', 'max_connections',
  'max_allowed_packet', 'replica_max_allowed_packet', 'slave_max_allowed_packet',
  'wait_timeout', 'net_write_timeout', 'max_execution_time', 'max_statement_time',
  'log_replica_updates', 'log_slave_updates', 'binlog_transaction_compression', 'log_bin_compress',
  'binlog_expire_logs_seconds', 'expire_logs_days', 'binlog_expire_logs_auto_purge', 'gtid_mode',
  'replica_exec_mode', 'slave_exec_mode', 'replica_skip_errors', 'slave_skip_errors',
  'mandatory_roles');
