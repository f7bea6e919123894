SELECT table_name, owner, trigger_name, trigger_type, triggering_event, status, fire_once, apply_server_only
FROM dba_triggers
WHERE table_owner = :1 AND base_object_type = 'TABLE'
ORDER BY trigger_name;
