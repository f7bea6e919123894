SELECT table_name, index_name, non_unique, seq_in_index, column_name, sub_part, index_type /*!80013 , expression */
FROM information_schema.statistics
WHERE table_schema = ? /* table_name */;
