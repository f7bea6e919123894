-- last_number is the first value that is not in the cache, so no value that was given reaches it.
SELECT sequence_name, increment_by, TO_CHAR(last_number, 'FM9999999999999999999999999999') AS next_value
FROM dba_sequences
WHERE sequence_owner = :1
ORDER BY 1;
