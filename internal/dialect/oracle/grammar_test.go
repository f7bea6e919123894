package oracle

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
)

func TestGrammarOfSQLPlus(t *testing.T) {
	ddltest.Run(t, Syntax,
		ddltest.Reads("SET DEFINE OFF\nCOLUMN a -\n FORMAT a5\nPROMPT it's -\nDROP TABLE t#\n/\n@@next.sql 1", "T# DropTable{}", "include next.sql"),
		ddltest.Reads("BEGIN x := 4\n/ 2; EXECUTE IMMEDIATE q'[DROP TABLE t]'; END;\n/", "T? DropTable{}"),
		ddltest.Reads("EXEC EXECUTE IMMEDIATE 'DROP TABLE t'", "T? DropTable{}"),
		ddltest.Reads("CREATE EDITIONABLE TYPE BODY x AS a; b; END;\nDROP TABLE t;", "T DropTable{}"),
		ddltest.Reads("GRANT a TO b\nALTER INDEX x UNUSABLE", "? AlterKey{Name:X Disabled:true Index}"),
		ddltest.Reads(`CREATE UNIQUE INDEX "SYS_IL01C02$$" ON t (PCTFREE 10;`),
	)
}

func TestGrammarOfTables(t *testing.T) {
	table := ddltest.Table(t, Syntax, `ALTER SESSION SET CURRENT_SCHEMA = app NLS_LENGTH_SEMANTICS = CHAR;
		CREATE TABLE t SHARING=DATA (a VARCHAR2(5) DEFAULT ON NULL 'x' ENCRYPT NO SALT, b CLOB DEFAULT '', SUPPLEMENTAL LOG GROUP g (a, b NO LOG) ALWAYS)
		TABLESPACE users LOB (b) STORE AS SECUREFILE (TABLESPACE lobs)
		PARTITION BY LIST (a) AUTOMATIC (PARTITION p VALUES ('x') NOLOGGING)`)

	ddltest.Expect(t, table.ID(), "APP.T")
	ddltest.Expect(t, table.Columns, "[{Name:A Type:VARCHAR2(5 CHAR) Default:'x' NotNull DefaultOnNull} {Name:B Type:CLOB}]")
	ddltest.Expect(t, table.LogGroups, "[{Name:G Kind:columns Columns:[A] Always}]")
	ddltest.Expect(t, table.Tablespaces, "[USERS]")
	ddltest.Expect(t, table.Partitioning, "{Method:list Key:[{Column:A}] Automatic Partitions:[{Name:P Values:[['x']]}]}")
	ddltest.Expect(t, table.Unlogged, "true")

	ddltest.Run(t, Syntax, ddltest.Reads("CREATE TABLE t (a DATE) ORGANIZATION EXTERNAL (TYPE x)", "T Declare{}"))
}

func TestGrammarOfActions(t *testing.T) {
	ddltest.Run(t, Syntax,
		ddltest.Reads("ALTER TABLE t PCTFREE 5 NOLOGGING ADD (a CLOB) LOB (a) STORE AS x DISABLE CONSTRAINT k",
			"T SetTable{Unlogged:true}", "T AddColumn{Column:{Name:A Type:CLOB}}", "T AlterKey{Name:K Disabled:true NotValidated:false}"),
		ddltest.Reads("ALTER TABLE t DROP CONSTRAINT k DROP INDEX", "T DropKey{Name:K}"),
		ddltest.Reads("ALTER TABLE t SET UNUSED (a) CASCADE CONSTRAINTS; ALTER TABLE t DROP UNUSED COLUMNS",
			"T DropColumn{Name:A Unused Cascade}", "T DropUnused{}"),
		ddltest.Reads("ALTER TABLE t MODIFY a CONSTRAINT k NOT NULL",
			"T AlterColumn{Name:A NotNull:true}", `T AddConstraint{Constraint:{Name:K Kind:check Expression:"A" IS NOT NULL}}`),
		ddltest.Reads("ALTER TABLE t ADD SUPPLEMENTAL LOG DATA (ALL, UNIQUE INDEX) COLUMNS", "T AddLogGroup{Group:{Kind:all}}", "T AddLogGroup{Group:{Kind:unique}}"),
		ddltest.Reads("ALTER TABLE t MODIFY PARTITION p DROP VALUES (1)", "T AlterValues{Name:P Values:[[1]] Drop}"),
		ddltest.Reads("ALTER DATABASE NO FORCE LOGGING", "SetLogging{Logging:{Force:off}}"),
		ddltest.Reads("ALTER PLUGGABLE DATABASE ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS", "SetLogging{Logging:{PDB:{Minimal:on All:on}}}"),
	)
}

func TestGrammarOfDateMasks(t *testing.T) {
	for call, want := range map[string]string{
		"TO_DATE(' 2024-03-01 00:00:00', 'SYYYY-MM-DD HH24:MI:SS', 'NLS_CALENDAR=GREGORIAN')": "'2024-03-01'",
		"TO_DATE('1-march-24', 'dd/mm/rr')":                                                   "'2024-03-01'",
		"TO_TIMESTAMP('202403011205', 'YYYYMMDDHH24MISS')":                                    "'2024-03-01 12:05:00'",
		"TO_DATE('2024-03-01')":                                                               "'2024-03-01'",
		"TO_DATE('2024', 'YYYY') + 1":                                                         "TO_DATE('2024', 'YYYY') + 1",
		"TO_DATE('soon', 'YYYY')":                                                             "TO_DATE('soon', 'YYYY')",
	} {
		part, err := ddl.ParseBound(Syntax, "VALUES LESS THAN ("+call+")")
		if err != nil || part.To[0] != want {
			t.Errorf("%s: %v, %v", call, part.To, err)
		}
	}
}
