-- This script only reads the dictionary. It writes driftcheck.lst, which driftcheck takes as a source.
-- Run it in SQL*Plus or SQLcl, as a login that has SELECT_CATALOG_ROLE:  @collect.sql
SET DEFINE OFF
SET ECHO OFF
SET FEEDBACK OFF
SET TERMOUT OFF
SET TAB OFF
SET TRIMSPOOL ON
SET LINESIZE 2000
SET SERVEROUTPUT ON SIZE UNLIMITED FORMAT WRAPPED
SPOOL driftcheck.lst
DECLARE
  -- Each value is printed in hex, and in pieces, so that no NLS setting and no line width can alter it.
  piece CONSTANT PLS_INTEGER := 200;
  pending VARCHAR2(32767);
  lines PLS_INTEGER;
  queries PLS_INTEGER := 0;
  failure VARCHAR2(5);

  FUNCTION in_hex(text VARCHAR2) RETURN VARCHAR2 IS
  BEGIN
    RETURN RAWTOHEX(UTL_I18N.STRING_TO_RAW(text, 'AL32UTF8'));
  END;

  PROCEDURE put(digits VARCHAR2) IS
  BEGIN
    pending := pending || digits;
    WHILE LENGTH(pending) > piece LOOP
      DBMS_OUTPUT.PUT_LINE('dc:more ' || SUBSTR(pending, 1, piece) || ';');
      pending := SUBSTR(pending, piece + 1);
      lines := lines + 1;
    END LOOP;
  END;

  PROCEDURE put_text(text VARCHAR2) IS
    done PLS_INTEGER := 0;
  BEGIN
    WHILE done < LENGTHC(text) LOOP
      put(in_hex(SUBSTRC(text, done + 1, 1000)));
      done := done + 1000;
    END LOOP;
  END;

  PROCEDURE put_long(c INTEGER, place PLS_INTEGER) IS
    text VARCHAR2(32767);
    got INTEGER;
    done INTEGER := 0;
  BEGIN
    LOOP
      DBMS_SQL.COLUMN_VALUE_LONG(c, place, 8000, done, text, got);
      EXIT WHEN NVL(got, 0) = 0;
      put_text(text);
      done := done + got;
    END LOOP;
  END;

  PROCEDURE put_rows(c INTEGER) IS
    is_long CONSTANT PLS_INTEGER := 8;
    total INTEGER;
    described DBMS_SQL.DESC_TAB2;
    names VARCHAR2(4000);
    text VARCHAR2(4000);
    ignored INTEGER;
  BEGIN
    DBMS_SQL.DESCRIBE_COLUMNS2(c, total, described);
    FOR i IN 1 .. total LOOP
      names := names || CASE WHEN i > 1 THEN ',' END || in_hex(described(i).col_name);
      IF described(i).col_type = is_long THEN
        DBMS_SQL.DEFINE_COLUMN_LONG(c, i);
      ELSE
        DBMS_SQL.DEFINE_COLUMN(c, i, text, 4000);
      END IF;
    END LOOP;
    DBMS_OUTPUT.PUT_LINE('dc:names ' || names || ';');
    ignored := DBMS_SQL.EXECUTE(c);
    WHILE DBMS_SQL.FETCH_ROWS(c) > 0 LOOP
      pending := NULL;
      FOR i IN 1 .. total LOOP
        put(CASE WHEN i > 1 THEN ',' END);
        IF described(i).col_type = is_long THEN
          put_long(c, i);
        ELSE
          DBMS_SQL.COLUMN_VALUE(c, i, text);
          put_text(text);
        END IF;
      END LOOP;
      DBMS_OUTPUT.PUT_LINE('dc:row ' || pending || ';');
      lines := lines + 1;
    END LOOP;
  END;

  -- A query that fails is noted with its error, and the next one runs.
  PROCEDURE ask(label VARCHAR2, schema_name VARCHAR2, query_text VARCHAR2) IS
    c INTEGER := DBMS_SQL.OPEN_CURSOR;
  BEGIN
    queries := queries + 1;
    lines := 0;
    failure := '00000';
    DBMS_OUTPUT.PUT_LINE('dc:query ' || TRIM(label || ' ' || in_hex(schema_name)) || ';');
    BEGIN
      DBMS_SQL.PARSE(c, query_text, DBMS_SQL.NATIVE);
      IF schema_name IS NOT NULL THEN
        DBMS_SQL.BIND_VARIABLE(c, ':1', schema_name);
      END IF;
      put_rows(c);
    EXCEPTION WHEN OTHERS THEN
      failure := TO_CHAR(ABS(SQLCODE), 'FM00000');
    END;
    DBMS_SQL.CLOSE_CURSOR(c);
    DBMS_OUTPUT.PUT_LINE('dc:done ' || TO_CHAR(lines) || ' ' || failure || ';');
  END;
BEGIN
  DBMS_OUTPUT.PUT_LINE('dc:begin oracle {version} ' || TO_CHAR(SYS_EXTRACT_UTC(SYSTIMESTAMP), 'YYYY-MM-DD"T"HH24:MI:SS"Z"') || ';');
{database}
  FOR chosen IN ({schemas}) LOOP
{schema}
  END LOOP;
  DBMS_OUTPUT.PUT_LINE('dc:end ' || TO_CHAR(queries) || ';');
END;
/
SPOOL OFF
SET TERMOUT ON
PROMPT The output is in driftcheck.lst
