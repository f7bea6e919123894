-- $1: schemas. Each sequence, once for each column of numbers that takes its values as they are.
-- A column's last value is read only through an index, and only if the login sees all rows.
WITH fills AS (
  SELECT objid AS sequence, refobjid AS relid, refobjsubid AS attnum
  FROM pg_depend
  WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass AND deptype = 'i'
  UNION
  SELECT d.refobjid, f.adrelid, f.adnum
  FROM pg_attrdef f
  JOIN pg_depend d ON d.classid = 'pg_attrdef'::regclass AND d.objid = f.oid AND d.refclassid = 'pg_class'::regclass
  WHERE pg_get_expr(f.adbin, f.adrelid) ~ '^\(?nextval\([^()]*\)(\)::\w+)?$' AND d.refobjid <> f.adrelid
), filled AS (
  SELECT fills.sequence, n.nspname, t.relname, a.attname,
         has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(t.oid, a.attnum, 'SELECT') AND NOT row_security_active(t.oid)
           AND EXISTS (SELECT FROM pg_index i WHERE i.indrelid = t.oid AND i.indkey[0] = a.attnum AND i.indpred IS NULL) AS readable
  FROM fills
  JOIN pg_class t ON t.oid = fills.relid AND t.relkind IN ('r', 'p') AND NOT t.relispartition
  JOIN pg_namespace n ON n.oid = t.relnamespace
  JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum = fills.attnum
  JOIN pg_type y ON y.oid = a.atttypid AND y.typcategory = 'N'
)
SELECT n.nspname, c.relname, s.seqincrement, has_schema_privilege(n.oid, 'USAGE') AND has_sequence_privilege(s.seqrelid, 'SELECT'),
       coalesce(f.nspname, ''), coalesce(f.relname, ''), coalesce(f.attname, ''), coalesce(f.readable, false)
FROM pg_sequence s
JOIN pg_class c ON c.oid = s.seqrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN filled f ON f.sequence = s.seqrelid
WHERE coalesce(f.nspname, n.nspname) = ANY ($1::text[])
ORDER BY 1, 2, 5, 6, 7;
