-- The performance schema may be off, or closed to the login.
SELECT l.object_name, t.processlist_id
FROM performance_schema.metadata_locks l
JOIN performance_schema.threads t ON t.thread_id = l.owner_thread_id
WHERE l.object_schema = ? AND l.object_type = 'TABLE' AND l.lock_type = 'EXCLUSIVE' AND l.lock_status = 'GRANTED';
