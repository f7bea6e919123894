SELECT slot_name, total_bytes, spill_bytes FROM pg_stat_replication_slots;
