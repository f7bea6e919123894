SELECT event_object_table, trigger_name, action_timing, event_manipulation
FROM information_schema.triggers
WHERE event_object_schema = ? /* event_object_table */
ORDER BY trigger_name;
