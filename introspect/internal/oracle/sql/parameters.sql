SELECT name, value
FROM v$parameter
WHERE name IN ('enable_goldengate_replication', 'compatible', 'cluster_database', 'streams_pool_size', 'sga_target', 'memory_target');
