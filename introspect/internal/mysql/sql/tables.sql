-- In all these queries, ? is the database. A filter on table names takes the place of the marker that follows it.
SELECT table_name, engine, table_collation, create_options, table_comment, create_time
FROM information_schema.tables
WHERE table_schema = ? /* table_name */ AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED');
