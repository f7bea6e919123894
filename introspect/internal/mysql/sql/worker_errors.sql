SELECT channel_name, last_error_message FROM performance_schema.replication_applier_status_by_worker WHERE last_error_number <> 0;
