-- The dictionary rows for fixtures/engines/oracle.sql, with the noise that a real dictionary has. They are model-labelled.
DO $$ DECLARE c record; BEGIN
  FOR c IN SELECT * FROM information_schema.columns JOIN (VALUES ('owner', 'SHOP'), ('table_owner', 'SHOP'), ('index_owner', 'SHOP'), ('temporary', 'N'),
    ('secondary', 'N'), ('nested', 'NO'), ('dropped', 'NO'), ('nullable', 'Y'), ('hidden_column', 'NO'), ('virtual_column', 'NO'), ('user_generated', 'YES'),
    ('status', 'ENABLED'), ('validated', 'VALIDATED'), ('join_index', 'NO'), ('object_type', 'TABLE')) v (name, usual) ON column_name = name WHERE table_schema = 'dictionary'
  LOOP EXECUTE format('ALTER TABLE %I ALTER %I SET DEFAULT %L', c.table_name, c.name, c.usual); END LOOP;
END $$;
INSERT INTO product_component_version (product, version) VALUES ('Oracle Database 11g', '11.2.0.4.0'), ('TNS for Linux', '0');
INSERT INTO objects (object_name, object_type, last_ddl_time) VALUES ('CODES', 'TABLE', '2026-03-01 09:30:00'), ('CODES', 'TABLE PARTITION', '2026-03-02');
INSERT INTO users (username) VALUES ('SHOP'), ('READER');
INSERT INTO nls_database_parameters (parameter, value) VALUES ('NLS_CHARACTERSET', 'ZHS16GBK'), ('NLS_NCHAR_CHARACTERSET', 'AL16UTF16'), ('NLS_SORT', 'BINARY');
INSERT INTO v$database (log_mode, force_logging, current_scn, supplemental_log_data_min, supplemental_log_data_pk, supplemental_log_data_ui,
  supplemental_log_data_fk, supplemental_log_data_all) VALUES ('ARCHIVELOG', 'NO', 8589935592, 'IMPLICIT', 'NO', 'NO', 'YES', 'NO');
INSERT INTO capture_prepared_schemas (schema_name, supplemental_log_data_pk, supplemental_log_data_ui, supplemental_log_data_fk, supplemental_log_data_all)
  VALUES ('SHOP', 'EXPLICIT', 'IMPLICIT', 'NO', 'NO');
INSERT INTO data_files (tablespace_name, bytes, autoextensible, maxbytes) VALUES ('USERS', 100, 'NO', 0), ('USERS', 100, 'YES', 400), ('FULL', 50, 'NO', 0);
INSERT INTO free_space (tablespace_name, bytes) VALUES ('USERS', 10), ('USERS', 20);
INSERT INTO ts_quotas (tablespace_name, username, bytes, max_bytes) VALUES ('USERS', 'SHOP', 70, 80), ('FULL', 'SHOP', 1, -1);

INSERT INTO tables (table_name, tablespace_name, logging, iot_type, temporary) VALUES ('KINDS', 'USERS', 'NO', NULL, 'N'), ('ORDERS', NULL, NULL, NULL, 'N'),
  ('CODES', NULL, NULL, 'IOT', 'N'), ('SPREAD', NULL, NULL, NULL, 'N'), ('SYS_IOT_OVER_7', NULL, 'YES', 'IOT_OVERFLOW', 'N'), ('SCRATCH', NULL, 'NO', NULL, 'Y'),
  ('MLOG$_KINDS', NULL, 'YES', NULL, 'N'), ('TOTALS', NULL, 'YES', NULL, 'N'), ('FEED', NULL, 'YES', NULL, 'N');
INSERT INTO mviews (container_name) VALUES ('TOTALS');
INSERT INTO external_tables (table_name) VALUES ('FEED');
INSERT INTO tab_cols (table_name, column_name, internal_column_id, data_type, data_length, data_precision, data_scale, char_length, char_used) VALUES
  ('KINDS', 'ID', 1, 'NUMBER', 22, NULL, 0, 0, NULL), ('KINDS', 'A', 2, 'NUMBER', 22, NULL, NULL, 0, NULL), ('KINDS', 'B', 3, 'NUMBER', 22, 5, -2, 0, NULL),
  ('KINDS', 'C', 4, 'FLOAT', 22, 63, NULL, 0, NULL), ('KINDS', 'D', 5, 'BINARY_DOUBLE', 8, NULL, NULL, 0, NULL), ('KINDS', 'E', 6, 'VARCHAR2', 40, NULL, NULL, 20, 'C'),
  ('KINDS', 'F', 7, 'CHAR', 1, NULL, NULL, 1, 'B'), ('KINDS', 'G', 8, 'NVARCHAR2', 18, NULL, NULL, 9, 'C'), ('KINDS', 'H', 9, 'DATE', 7, NULL, NULL, 0, NULL),
  ('KINDS', 'I', 10, 'TIMESTAMP(6) WITH LOCAL TIME ZONE', 11, NULL, 6, 0, NULL), ('KINDS', 'J', 11, 'INTERVAL DAY(2) TO SECOND(6)', 11, 2, 6, 0, NULL),
  ('KINDS', 'K', 12, 'INTERVAL YEAR(2) TO MONTH', 5, 2, 0, 0, NULL), ('KINDS', 'L', 13, 'RAW', 16, NULL, NULL, 0, NULL), ('KINDS', 'M', 14, 'UROWID', 4000, NULL, NULL, 0, NULL),
  ('KINDS', 'N', 15, 'CLOB', 466, NULL, NULL, 0, NULL), ('KINDS', 'O', 16, 'XMLTYPE', 2000, NULL, NULL, 0, NULL), ('KINDS', 'SYS_NC00017$', 17, 'BLOB', 4000, NULL, NULL, 0, NULL),
  ('KINDS', 'Twice', 18, 'NUMBER', 22, NULL, NULL, 0, NULL), ('KINDS', 'SYS_NC00019$', 19, 'VARCHAR2', 40, NULL, NULL, 20, 'C'),
  ('ORDERS', 'ID', 1, 'NUMBER', 22, 10, 0, 0, NULL), ('ORDERS', 'SYS_C00002_26030114:00:00$', 2, 'DATE', 7, NULL, NULL, 0, NULL), ('ORDERS', 'KIND', 3, 'NUMBER', 22, NULL, 0, 0, NULL),
  ('ORDERS', 'PLACED', 4, 'DATE', 7, NULL, NULL, 0, NULL), ('ORDERS', 'REGION', 5, 'VARCHAR2', 2, NULL, NULL, 2, 'B'), ('CODES', 'CODE', 1, 'NUMBER', 22, 3, 0, 0, NULL),
  ('SPREAD', 'ID', 1, 'NUMBER', 22, NULL, NULL, 0, NULL), ('BIN$x==$0', 'ID', 1, 'DATE', 7, NULL, NULL, 0, NULL), ('A_VIEW', 'ID', 1, 'DATE', 7, NULL, NULL, 0, NULL);
UPDATE tab_cols SET column_id = internal_column_id, segment_column_id = internal_column_id;
UPDATE tab_cols SET hidden_column = 'YES', user_generated = 'NO', column_id = CASE column_name WHEN 'SYS_NC00017$' THEN 16 END WHERE column_name LIKE 'SYS%';
UPDATE tab_cols SET virtual_column = 'YES', segment_column_id = NULL WHERE column_name IN ('O', 'Twice', 'SYS_NC00019$');
UPDATE tab_cols SET nullable = 'N' WHERE (table_name, column_name) IN (('KINDS', 'ID'), ('KINDS', 'E'), ('CODES', 'CODE'));
UPDATE tab_cols SET data_default = d, default_length = length(d) FROM (VALUES ('H', E'sysdate -- now\n'), ('E', '''it''''s'' '), ('A', 'NULL'), ('Twice', '"A"*2'),
  ('SYS_NC00019$', 'UPPER("E")')) v (c, d) WHERE column_name = c;
INSERT INTO tab_comments (table_name, comments) VALUES ('KINDS', '全部'), ('ORDERS', NULL), ('BIN$x==$0', 'gone');
INSERT INTO col_comments (table_name, column_name, comments) VALUES ('KINDS', 'E', 'A name');

INSERT INTO constraints (table_name, constraint_name, constraint_type, index_name, search_condition) VALUES ('KINDS', 'KINDS_PK', 'P', 'KINDS_ID', NULL),
  ('KINDS', 'SYS_C001', 'C', NULL, '"E" IS NOT NULL'), ('KINDS', 'SYS_C002', 'C', NULL, '"F" IS NOT NULL'), ('KINDS', 'POSITIVE', 'C', NULL, 'a > 0 '),
  ('KINDS', 'KINDS_UK', 'U', NULL, NULL), ('ORDERS', 'ORDERS_PK', 'P', 'ORDERS_PK', NULL), ('ORDERS', 'ORDERS_FK', 'R', NULL, NULL),
  ('CODES', 'CODES_PK', 'P', 'CODES_PK', NULL), ('BIN$x==$0', 'BIN$y==$0', 'P', NULL, NULL), ('A_VIEW', 'SYS_C003', 'O', NULL, NULL);
UPDATE constraints SET status = 'DISABLED', validated = 'NOT VALIDATED', rely = 'RELY' WHERE constraint_name = 'KINDS_UK';
UPDATE constraints SET validated = 'NOT VALIDATED' WHERE constraint_name IN ('SYS_C002', 'POSITIVE');
UPDATE constraints SET "deferrable" = 'DEFERRABLE' WHERE constraint_name = 'ORDERS_PK';
UPDATE constraints SET r_owner = 'SHOP', r_constraint_name = 'KINDS_PK', delete_rule = 'CASCADE' WHERE constraint_name = 'ORDERS_FK';
INSERT INTO cons_columns (constraint_name, column_name, position) VALUES ('KINDS_PK', 'ID', 1), ('KINDS_UK', 'A', 2), ('KINDS_UK', 'B', 1), ('ORDERS_PK', 'ID', 1),
  ('ORDERS_FK', 'KIND', 1), ('CODES_PK', 'CODE', 1), ('BIN$y==$0', 'ID', 1), ('SYS_C001', 'E', NULL);
UPDATE cons_columns c SET table_name = k.table_name FROM constraints k WHERE k.constraint_name = c.constraint_name;
INSERT INTO indexes (table_name, index_name, index_type, uniqueness, status) VALUES ('KINDS', 'KINDS_ID', 'NORMAL', 'UNIQUE', 'VALID'),
  ('KINDS', 'BY_NAME', 'FUNCTION-BASED NORMAL', 'UNIQUE', 'VALID'), ('KINDS', 'BY_FLAG', 'BITMAP', 'NONUNIQUE', 'UNUSABLE'), ('KINDS', 'SYS_IL01$$', 'LOB', 'UNIQUE', 'VALID'),
  ('ORDERS', 'ORDERS_PK', 'NORMAL', 'NONUNIQUE', 'N/A'), ('CODES', 'CODES_PK', 'IOT - TOP', 'UNIQUE', 'VALID');
INSERT INTO ind_columns (index_name, column_name, column_position) VALUES ('KINDS_ID', 'ID', 1), ('BY_NAME', 'SYS_NC00019$', 1), ('BY_NAME', 'SYS_NC00020$', 2),
  ('BY_FLAG', 'F', 1), ('ORDERS_PK', 'ID', 1), ('CODES_PK', 'CODE', 1);
UPDATE ind_columns SET descend = 'DESC' WHERE column_name = 'SYS_NC00020$';
INSERT INTO ind_expressions (table_name, index_name, column_position, column_expression) VALUES ('KINDS', 'BY_NAME', 1, 'UPPER("E")'), ('KINDS', 'BY_NAME', 2, '"H"');

INSERT INTO part_tables (table_name, partitioning_type, subpartitioning_type, def_subpartition_count, "interval") VALUES
  ('ORDERS', 'RANGE', 'LIST', 1, 'NUMTOYMINTERVAL(1,''MONTH'') '), ('SPREAD', 'HASH', 'NONE', 0, NULL), ('BIN$x==$0', 'LIST', 'NONE', 0, NULL);
INSERT INTO part_key_columns (name, object_type, column_name, column_position) VALUES ('ORDERS', 'TABLE', 'PLACED', 1), ('ORDERS', 'INDEX', 'ID', 1), ('SPREAD', 'TABLE', 'ID', 1);
INSERT INTO subpart_key_columns (name, column_name, column_position) VALUES ('ORDERS', 'REGION', 1);
INSERT INTO tab_partitions (table_name, partition_name, partition_position, "interval", high_value) VALUES
  ('ORDERS', 'P0', 1, 'NO', $$TO_DATE(' 2026-01-01 00:00:00', 'SYYYY-MM-DD HH24:MI:SS', 'NLS_CALENDAR=GREGORIAN')$$),
  ('ORDERS', 'SYS_P41', 2, 'YES', $$TO_DATE(' 2026-02-01 00:00:00', 'SYYYY-MM-DD HH24:MI:SS', 'NLS_CALENDAR=GREGORIAN')$$),
  ('SPREAD', 'SYS_P1', 1, 'NO', NULL), ('SPREAD', 'SYS_P2', 2, 'NO', NULL);
INSERT INTO tab_subpartitions (table_name, partition_name, subpartition_name, subpartition_position, high_value, high_value_length) VALUES
  ('ORDERS', 'P0', 'P0_REST', 2, 'DEFAULT', 7), ('ORDERS', 'P0', 'P0_EU', 1, $$'DE', 'FR'$$, 10), ('ORDERS', 'SYS_P41', 'SYS_SUBP40', 1, 'DEFAULT', 7);
INSERT INTO triggers (table_name, trigger_name, trigger_type, triggering_event, status, base_object_type, fire_once, apply_server_only) VALUES
  ('KINDS', 'STAMP', 'BEFORE EACH ROW', 'UPDATE OR INSERT', 'DISABLED', 'TABLE', 'YES', 'NO'), (NULL, 'ON_LOGON', 'AFTER EVENT', 'LOGON ', 'ENABLED', 'DATABASE', 'YES', 'NO');
INSERT INTO log_groups (table_name, log_group_name, log_group_type, always) VALUES ('ORDERS', 'GGS_1', 'USER LOG GROUP', 'ALWAYS'),
  ('ORDERS', 'SYS_C004', 'PRIMARY KEY LOGGING', 'ALWAYS'), ('ORDERS', 'SYS_C005', 'UNIQUE KEY LOGGING', 'CONDITIONAL'), ('BIN$x==$0', 'SYS_C006', 'ALL COLUMN LOGGING', 'ALWAYS');
INSERT INTO log_group_columns (table_name, log_group_name, column_name, position, logging_property) VALUES ('ORDERS', 'GGS_1', 'ID', 1, 'LOG'), ('ORDERS', 'GGS_1', 'KIND', 2, 'NO LOG');

-- Later releases only.
UPDATE product_component_version SET version = '23.0.0.0.0', version_full = '23.5.0.24.07';
INSERT INTO v$parameter (name, value) VALUES ('max_string_size', 'EXTENDED');
INSERT INTO supplemental_logging (minimal, primary_key, unique_index, foreign_key, all_column) VALUES ('YES', 'YES', 'NO', 'NO', 'NO');
INSERT INTO tables (table_name) VALUES ('MODERN');
INSERT INTO tab_cols (table_name, column_name, column_id, segment_column_id, internal_column_id, data_type, nullable, hidden_column, user_generated, default_on_null, data_default, default_length) VALUES
  ('MODERN', 'ID', 1, 1, 1, 'NUMBER', 'N', 'NO', 'YES', 'NO', '"SHOP"."ISEQ$$_7".nextval', 25), ('MODERN', 'SECRET', NULL, 2, 2, 'DATE', 'Y', 'YES', 'YES', 'NO', NULL, NULL),
  ('MODERN', 'MOVED', 4, 3, 3, 'BOOLEAN', 'Y', 'NO', 'YES', 'NO', NULL, NULL), ('MODERN', 'SYS_NC00004$', NULL, 4, 4, 'RAW', 'Y', 'YES', 'NO', 'NO', NULL, NULL),
  ('MODERN', 'QTY', 2, 5, 5, 'NUMBER', 'N', 'NO', 'YES', 'YES', '1', 1), ('MODERN', 'DOC', 3, 6, 6, 'JSON', 'Y', 'NO', 'YES', 'NO', NULL, NULL);
UPDATE tab_cols SET "collation" = 'USING_NLS_COMP' WHERE char_used IS NOT NULL;
INSERT INTO tab_identity_cols (table_name, column_name, generation_type) VALUES ('MODERN', 'ID', 'ALWAYS');
INSERT INTO part_tables (table_name, partitioning_type, subpartitioning_type, autolist) VALUES ('MODERN', 'LIST', 'NONE', 'YES');
INSERT INTO part_key_columns (name, column_name, column_position) VALUES ('MODERN', 'QTY', 1);
INSERT INTO tab_partitions (table_name, partition_name, partition_position, "interval", high_value) VALUES ('MODERN', 'FEW', 1, 'NO', '1, 2');
