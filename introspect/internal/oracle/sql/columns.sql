SELECT table_name, column_name, data_type, data_type_mod, data_length, data_precision, data_scale, char_length, char_used, nullable,
       column_id, segment_column_id, hidden_column, virtual_column,
       user_generated /* 12.1 */, default_on_null /* 12.1 */, c.collation /* 12.2 */, vector_info /* 23 */
FROM dba_tab_cols c
WHERE owner = :1 /* table_name */
ORDER BY table_name, internal_column_id;
