-- This takes MariaDB's plugin metadata_lock_info.
SELECT table_name, thread_id
FROM information_schema.metadata_lock_info
WHERE table_schema = ? AND lock_mode = 'MDL_EXCLUSIVE';
