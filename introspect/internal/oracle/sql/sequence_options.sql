-- An identity column's sequence has a name that is made from a number.
SELECT sequence_name, TO_CHAR(min_value, 'FM9999999999999999999999999990') AS min_value,
       TO_CHAR(max_value, 'FM9999999999999999999999999990') AS max_value, increment_by, cache_size, cycle_flag, order_flag
FROM dba_sequences
WHERE sequence_owner = :1 AND sequence_name NOT LIKE 'ISEQ$$%'
ORDER BY 1;
