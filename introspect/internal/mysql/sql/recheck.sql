SELECT table_name, create_time, engine
FROM information_schema.tables
WHERE table_schema = ? /* table_name */ AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED');
