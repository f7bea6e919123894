-- COLUMN_EXPRESSION is a LONG. A descending column is an expression too.
SELECT table_name, index_name, column_position, column_expression FROM dba_ind_expressions WHERE table_owner = :1;
