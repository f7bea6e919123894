SELECT channel_name, privilege_checks_user FROM performance_schema.replication_applier_configuration WHERE privilege_checks_user <> '';
