-- $1: the oids of tables. $2: the schemas whose other objects are wanted. $3: the oids of partitions.
-- Each row is a statement, as a dump would have it. Objects below the oid 16384 are the server's own.
-- The owners of tables come from owners.sql.
WITH members AS (
  SELECT classid, objid FROM pg_depend WHERE deptype = 'e'
  UNION ALL
  SELECT classid, objid FROM pg_depend WHERE deptype = 'i' AND classid = 'pg_proc'::regclass
), schemas AS (
  SELECT oid, nspname FROM pg_namespace WHERE nspname = ANY ($2::text[])
), stored_unusually AS (
  SELECT oid FROM pg_class WHERE reloptions IS NOT NULL OR reltablespace <> 0
), unusual_tables AS (
  SELECT c.oid, format('%I.%I', n.nspname, c.relname) AS name, relowner, relacl, reloptions, reltoastrelid, reltablespace, relam
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.oid = ANY ($1::oid[])
    AND (relacl IS NOT NULL OR reloptions IS NOT NULL OR reltablespace <> 0 OR relam > 2
         OR reltoastrelid IN (SELECT oid FROM stored_unusually))
), holders AS (
  SELECT unnest($1::oid[] || $3::oid[]) AS oid
), sequences AS (
  SELECT s.*, c.relowner, c.relacl, d.deptype, d.refobjid, a.attname,
         format('INCREMENT BY %s MINVALUE %s MAXVALUE %s START WITH %s CACHE %s%s',
                seqincrement, seqmin, seqmax, seqstart, seqcache, CASE WHEN seqcycle THEN ' CYCLE' END) AS options
  FROM pg_sequence s
  JOIN pg_class c ON c.oid = seqrelid AND c.relnamespace IN (SELECT oid FROM schemas)
  LEFT JOIN pg_depend d ON d.classid = 'pg_class'::regclass AND d.objid = seqrelid AND d.refobjsubid > 0 AND d.deptype IN ('a', 'i')
  LEFT JOIN pg_attribute a ON a.attrelid = d.refobjid AND a.attnum = d.refobjsubid
  WHERE ('pg_class'::regclass, seqrelid) NOT IN (SELECT * FROM members)
), routines AS (
  SELECT oid, prokind, proowner, proacl, proparallel,
         format('%s.%I(%s)', pronamespace::regnamespace, proname, pg_get_function_identity_arguments(oid)) AS name
  FROM pg_proc
  WHERE oid >= 16384 AND pronamespace IN (SELECT oid FROM schemas) AND ('pg_proc'::regclass, oid) NOT IN (SELECT * FROM members)
), marked_indexes AS MATERIALIZED (
  -- Each index, marked if it has parts that the model does not describe in full. 100 is the default collation.
  SELECT indexrelid, indrelid, indisprimary, indisclustered, indnatts, indnkeyatts,
         NOT indisprimary AND (0 <> ANY (indoption::int2[])
           OR 0 <> ANY (indcollation::oid[]) AND NOT indcollation::oid[] <@ '{0,100}'
           OR indclass::oid[] && ARRAY(SELECT oid FROM pg_opclass WHERE NOT opcdefault)) AS has_unusual_parts
  FROM pg_index
  WHERE indrelid = ANY ($1::oid[] || $3::oid[])
), unusual_indexes AS MATERIALIZED (
  SELECT i.*, c.reloptions, c.reltablespace, c.relispartition
  FROM marked_indexes i, LATERAL (SELECT * FROM pg_class WHERE oid = indexrelid OFFSET 0) AS c
  WHERE has_unusual_parts OR indisclustered OR indnatts > indnkeyatts OR indrelid IN (SELECT unnest($3::oid[]))
     OR indexrelid IN (SELECT oid FROM stored_unusually)
), granted AS (
  SELECT name, relowner AS owner, relacl AS acl, NULL AS attname FROM unusual_tables WHERE relacl IS NOT NULL
  UNION ALL
  SELECT 'SEQUENCE ' || seqrelid::regclass, relowner, relacl, NULL FROM sequences WHERE deptype IS DISTINCT FROM 'i'
  UNION ALL
  SELECT 'ROUTINE ' || name, proowner, proacl, NULL FROM routines
), unusual_columns AS MATERIALIZED (
  SELECT attrelid, attname, attacl, attoptions, nullif(attstattarget, -1) AS target,
         nullif(a.attcompression /* 14 */::text, '') AS compression, atttypid, attstorage
  FROM pg_attribute a
  WHERE attnum > 0 AND attrelid = ANY ($1::oid[]) AND NOT attisdropped
    AND (attacl IS NOT NULL OR attoptions IS NOT NULL OR attstattarget <> -1 OR a.attcompression /* 14 */ <> ''
         -- This passes over the usual storage, which is extended, or main for numeric. The join below judges the rest.
         OR attlen < 0 AND CASE attstorage WHEN 'x' THEN atttypid IN (SELECT oid FROM pg_type WHERE typlen < 0 AND typstorage <> 'x')
                                           WHEN 'm' THEN atttypid <> 'numeric'::regtype ELSE true END)
), columns AS (
  SELECT attrelid::regclass AS name, attname, attacl, attoptions, target, compression, nullif(attstorage, typstorage) AS storage
  FROM unusual_columns JOIN pg_type t ON t.oid = atttypid
)
SELECT statement FROM (
  SELECT 0, format('CREATE SCHEMA %I', nspname) FROM schemas WHERE ('pg_namespace'::regclass, oid) NOT IN (SELECT * FROM members)
  UNION ALL
  SELECT 1, format('CREATE SEQUENCE %s AS %s %s', seqrelid::regclass, seqtypid::regtype, options)
            || CASE WHEN deptype = 'a' THEN format(' OWNED BY %s.%I', refobjid::regclass, attname) ELSE '' END
  FROM sequences WHERE deptype IS DISTINCT FROM 'i'
  UNION ALL
  SELECT 1, format('ALTER TABLE %s ALTER COLUMN %I ADD GENERATED ALWAYS AS IDENTITY (%s)', refobjid::regclass, attname, options)
  FROM sequences WHERE deptype = 'i' AND refobjid IN (SELECT unnest($1::oid[]))
  UNION ALL
  SELECT 1, pg_get_functiondef(oid) FROM routines WHERE prokind <> 'a'
  UNION ALL
  SELECT 1, 'CREATE AGGREGATE ' || replace(name, '()', '(*)') || ' (' || concat_ws(', ',
    'SFUNC = ' || aggtransfn, 'STYPE = ' || aggtranstype::regtype, 'SSPACE = ' || nullif(aggtransspace, 0),
    'INITCOND = ' || quote_literal(agginitval), 'FINALFUNC = ' || nullif(aggfinalfn::text, '-'),
    CASE WHEN aggfinalextra THEN 'FINALFUNC_EXTRA' END, 'COMBINEFUNC = ' || nullif(aggcombinefn::text, '-'),
    'SERIALFUNC = ' || nullif(aggserialfn::text, '-'), 'DESERIALFUNC = ' || nullif(aggdeserialfn::text, '-'),
    'MSFUNC = ' || nullif(aggmtransfn::text, '-'), 'MINVFUNC = ' || nullif(aggminvtransfn::text, '-'),
    'MSTYPE = ' || nullif(aggmtranstype, 0)::regtype, 'MINITCOND = ' || quote_literal(aggminitval),
    'MFINALFUNC = ' || nullif(aggmfinalfn::text, '-'),
    (SELECT format('SORTOP = OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) FROM pg_operator WHERE oid = aggsortop),
    CASE WHEN aggkind = 'h' THEN 'HYPOTHETICAL' END,
    'PARALLEL = ' || CASE proparallel WHEN 's' THEN 'safe' WHEN 'r' THEN 'restricted' END) || ')'
  FROM routines JOIN pg_aggregate ON aggfnoid = routines.oid
  UNION ALL
  SELECT 1, pg_get_triggerdef(oid) FROM pg_trigger t
  WHERE tgrelid IN (SELECT oid FROM holders) AND NOT tgisinternal AND coalesce(t.tgparentid /* 13 */, 0) = 0
  UNION ALL
  SELECT 1, pg_get_ruledef(oid) FROM pg_rewrite WHERE ev_class IN (SELECT oid FROM holders)
  UNION ALL
  SELECT 1, pg_get_statisticsobjdef(oid) FROM pg_statistic_ext WHERE stxrelid IN (SELECT oid FROM holders)
  UNION ALL
  SELECT 1, format('CREATE POLICY %I ON %s AS %s FOR %s TO %s', polname, polrelid::regclass,
                   CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
                   CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
                   CASE WHEN polroles = '{0}' THEN 'PUBLIC' ELSE array_to_string(polroles::regrole[], ', ') END)
            || coalesce(' USING (' || pg_get_expr(polqual, polrelid) || ')', '')
            || coalesce(' WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')', '')
  FROM pg_policy WHERE polrelid IN (SELECT oid FROM holders)
  UNION ALL
  -- Only the indexes and constraints that have more than the model keeps.
  SELECT 1, regexp_replace(pg_get_indexdef(indexrelid), '( WHERE .*)?$',
                           coalesce(' TABLESPACE ' || (SELECT quote_ident(spcname) FROM pg_tablespace WHERE oid = reltablespace), '') || '\1')
  FROM unusual_indexes
  WHERE NOT relispartition AND NOT indisprimary
    AND (indrelid IN (SELECT unnest($3::oid[])) OR indnatts > indnkeyatts OR reloptions IS NOT NULL OR reltablespace <> 0
         OR has_unusual_parts)
    AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = indrelid AND conindid = indexrelid AND contype IN ('u', 'x'))
  UNION ALL
  SELECT 1, format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(k.oid))
            || coalesce(' WITH (' || array_to_string(i.reloptions, ', ') || ')', '')
            || coalesce(' USING INDEX TABLESPACE ' || (SELECT quote_ident(spcname) FROM pg_tablespace WHERE oid = i.reltablespace), '')
  FROM pg_constraint k LEFT JOIN unusual_indexes i ON i.indexrelid = conindid AND contype IN ('p', 'u')
  WHERE conrelid IN (SELECT oid FROM holders) AND conparentid = 0
    AND (condeferred OR confmatchtype = 'f' OR 'r' IN (confdeltype, confupdtype) OR confdeltype IN ('n', 'd')
         OR contype = 'c' AND connoinherit OR indnatts > indnkeyatts OR i.reloptions IS NOT NULL OR i.reltablespace <> 0)
  UNION ALL
  SELECT 2, format('ALTER TABLE %s ', name) || concat_ws(', ',
    'SET (' || array_to_string(reloptions, ', ') || ')',
    (SELECT 'SET (toast.' || array_to_string(reloptions, ', toast.') || ')' FROM pg_class WHERE oid = unusual_tables.reltoastrelid),
    CASE WHEN reltablespace <> 0 THEN (SELECT format('SET TABLESPACE %I', spcname) FROM pg_tablespace WHERE oid = reltablespace) END,
    CASE WHEN relam > 2 THEN (SELECT format('SET ACCESS METHOD %I', amname) FROM pg_am WHERE oid = relam) END)
  FROM unusual_tables
  WHERE reloptions IS NOT NULL OR reltablespace <> 0 OR relam > 2
     OR (SELECT reloptions FROM pg_class WHERE oid = unusual_tables.reltoastrelid) IS NOT NULL
  UNION ALL
  SELECT 2, format('ALTER TABLE %s ', inhrelid::regclass) || string_agg('INHERIT ' || inhparent::regclass, ', ' ORDER BY inhseqno)
  FROM pg_inherits WHERE inhrelid IN (SELECT unnest($1::oid[])) GROUP BY inhrelid
  UNION ALL
  SELECT 2, format('ALTER TABLE %s CLUSTER ON %I', indrelid::regclass, (SELECT relname FROM pg_class WHERE oid = indexrelid))
  FROM unusual_indexes WHERE indisclustered
  UNION ALL
  SELECT 2, format('ALTER TABLE %s ALTER COLUMN %I SET %s', name, attname, clause)
  FROM columns, unnest(ARRAY[
    'STATISTICS ' || target, '(' || array_to_string(attoptions, ', ') || ')',
    'COMPRESSION ' || CASE compression WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END,
    'STORAGE ' || CASE storage WHEN 'p' THEN 'plain' WHEN 'e' THEN 'external' WHEN 'm' THEN 'main' WHEN 'x' THEN 'extended' END]) AS clause
  WHERE clause IS NOT NULL
  UNION ALL
  SELECT 2, format('ALTER SEQUENCE %s OWNER TO %s', seqrelid::regclass, relowner::regrole) FROM sequences WHERE deptype IS DISTINCT FROM 'i'
  UNION ALL
  SELECT 2, format('ALTER ROUTINE %s OWNER TO %s', name, proowner::regrole) FROM routines
  UNION ALL
  -- The model has the comments on tables and their columns, and views.sql those on views.
  SELECT 3, format('COMMENT ON %s %s IS %L', regexp_replace(upper(o.type), '^TABLE | OBJECT$', ''), o.identity, description)
  FROM pg_description, pg_identify_object(classoid, objoid, objsubid) AS o
  WHERE objoid >= 16384 AND objsubid = 0 AND objoid NOT IN (SELECT oid FROM holders)
    AND o.type IN ('index', 'sequence', 'function', 'procedure', 'aggregate', 'type', 'table constraint', 'trigger', 'policy', 'rule',
                   'schema', 'statistics object')
    AND (classoid, objoid) NOT IN (SELECT * FROM members)
  UNION ALL
  SELECT 4, 'REVOKE ALL ON ROUTINE ' || name || ' FROM PUBLIC' FROM routines WHERE proacl IS NOT NULL
  UNION ALL
  SELECT 5, format('GRANT %s%s ON %s TO %s%s', a.privilege_type, CASE WHEN attname IS NOT NULL THEN format(' (%I)', attname) END, name,
                 CASE WHEN a.grantee = 0 THEN 'PUBLIC' ELSE a.grantee::regrole::text END,
                 CASE WHEN a.is_grantable THEN ' WITH GRANT OPTION' END)
  FROM (SELECT * FROM granted UNION ALL SELECT name::text, 0, attacl, attname FROM columns) AS every, aclexplode(acl) AS a
  WHERE a.grantee <> owner OR attname IS NOT NULL
) AS dump (rank, statement)
ORDER BY rank, statement COLLATE "C";
