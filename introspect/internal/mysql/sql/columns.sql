SELECT table_name, ordinal_position, column_name, column_type, is_nullable, column_default, collation_name, extra,
       generation_expression, column_comment /*!80003 , srs_id */
FROM information_schema.columns
WHERE table_schema = ? /* table_name */;
