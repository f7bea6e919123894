SELECT tablespace_name FROM dba_tablespaces WHERE force_logging = 'YES';
