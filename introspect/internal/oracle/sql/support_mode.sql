-- 11.2.0.4 and later. It can be slow, so it is read only on request.
SELECT object_name AS table_name, support_mode FROM dba_goldengate_support_mode WHERE owner = :1 AND support_mode <> 'FULL';
