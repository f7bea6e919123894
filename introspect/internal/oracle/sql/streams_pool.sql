SELECT ROUND(100 * total_memory_allocated / current_size) AS used_percent FROM v$streams_pool_statistics WHERE current_size > 0;
