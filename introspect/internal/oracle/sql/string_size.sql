SELECT value FROM v$parameter WHERE name = 'max_string_size';
