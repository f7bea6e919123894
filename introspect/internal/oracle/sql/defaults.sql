-- DATA_DEFAULT is a LONG: it is selected bare, in a small query of its own.
SELECT table_name, column_name, virtual_column, data_default FROM dba_tab_cols WHERE owner = :1 AND default_length > 0 /* table_name */;
