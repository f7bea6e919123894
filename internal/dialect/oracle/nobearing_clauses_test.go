package oracle

import (
	"strings"
	"testing"
	"unicode"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
	"github.com/driftcheck/driftcheck/schema"
)

const exportedTable = `CREATE TABLE "T" ("A" NUMBER(9,0) NOT NULL ENABLE, "B" CLOB, "X" XMLTYPE,
	CONSTRAINT "K" PRIMARY KEY ("A") USING INDEX PCTFREE 10 INITRANS 2 COMPUTE STATISTICS TABLESPACE "I" LOCAL ENABLE)
	DEFAULT COLLATION "USING_NLS_COMP" SEGMENT CREATION DEFERRED PCTUSED 40 MAXTRANS 255 NOLOGGING
	COLUMN STORE COMPRESS FOR QUERY HIGH NO ROW LEVEL LOCKING TABLESPACE "D"
	INMEMORY PRIORITY NONE MEMCOMPRESS FOR QUERY LOW DISTRIBUTE AUTO NO DUPLICATE
	ILM ADD POLICY ROW STORE COMPRESS ADVANCED SEGMENT AFTER 30 DAYS OF NO MODIFICATION
	XMLTYPE COLUMN "X" STORE AS SECUREFILE BINARY XML ALLOW NONSCHEMA DISALLOW ANYSCHEMA
	LOB ("B") STORE AS BASICFILE "L"
	PARTITION BY RANGE ("A") (PARTITION "P" VALUES LESS THAN (10) NOCOMPRESS READ WRITE) ENABLE ROW MOVEMENT NOCACHE MONITORING;`

func TestClausesOfAnExport(t *testing.T) {
	table := ddltest.Table(t, Syntax, exportedTable)
	ddltest.Expect(t, table.Partitioning, "{Method:range Key:[{Column:A}] Partitions:[{Name:P To:[10]}]}")
	ddltest.Expect(t, table.Tablespaces, "[D]")
}

func TestNoWrappedKeywordPasses(t *testing.T) {
	isLetter := func(at int) bool { return unicode.IsLetter(rune(exportedTable[at])) }
	want := ddltest.Table(t, Syntax, exportedTable)

	for at := strings.Index(exportedTable, "("); at < len(exportedTable); at++ {
		isQuoted := strings.Count(exportedTable[:at], `"`)%2 == 1
		if isQuoted || !isLetter(at-1) || !isLetter(at) {
			continue
		}
		builder := ddl.NewBuilder(Syntax, nil, &schema.Catalog{})
		err := builder.Read("t.sql", strings.NewReader(exportedTable[:at]+"\n"+exportedTable[at:]))
		read := builder.Catalog()
		if err != nil || len(read.Gaps) > 0 {
			continue
		}

		// Some halves are clauses of no bearing themselves.
		got := read.Tables[0]
		if got.Partitioning == nil || got.Unlogged != want.Unlogged || got.PrimaryKey() == nil {
			t.Errorf("a break before %.20q loses a clause in silence", exportedTable[at:])
		}
	}
}

func TestANewTemplateLeavesOldPartitionsAlone(t *testing.T) {
	table := ddltest.Table(t, Syntax, `CREATE TABLE t (a INT, b INT) PARTITION BY LIST (a) SUBPARTITION BY LIST (b)
		SUBPARTITION TEMPLATE (SUBPARTITION s VALUES (1)) (PARTITION p VALUES (1));
		ALTER TABLE t SET SUBPARTITION TEMPLATE (SUBPARTITION u VALUES (2))`)
	ddltest.Expect(t, table.Partitioning.Partitions[0].Sub.Partitions, "[{Name:S Values:[[1]]}]")
	ddltest.Expect(t, table.Partitioning.Template.Partitions, "[{Name:U Values:[[2]]}]")
}

func TestStatementsThatTakeOrBringTables(t *testing.T) {
	ddltest.Run(t, Syntax,
		ddltest.Reads("DROP USER u CASCADE; DROP USER v; DROP DATABASE LINK l", "? DropSchema{Name:U}"),
		ddltest.Reads("DROP CLUSTER c INCLUDING TABLES",
			"line 1: driftcheck does not know which tables are in a cluster; drop each with DROP TABLE"),
		ddltest.Reads("FLASHBACK TABLE t TO BEFORE DROP",
			"line 1: it brings a table back from the recycle bin, which driftcheck does not follow; read it live or from an export"),
		ddltest.Reads("VACUUM t", "line 1: this is not a statement that driftcheck knows; correct it or comment it out"),
	)
}

func TestActionsOfNoBearing(t *testing.T) {
	ddltest.Run(t, Syntax,
		ddltest.Reads("ALTER TABLE t MOVE ONLINE TABLESPACE d COMPRESS FOR OLTP UPDATE INDEXES PARALLEL 4", "T MoveTable{Tablespaces:[D]}"),
		ddltest.Reads("ALTER TABLE t MOVE OVERFLOW TABLESPACE o"),
		ddltest.Reads("ALTER TABLE t MODIFY PARTITION p NOLOGGING", "T SetTable{Unlogged:true}"),
		ddltest.Reads("ALTER TABLE t ENABLE ROW MOVEMENT NOCACHE", "T SetTable{RowMovement:true}"),
		ddltest.Reads("ALTER TABLE t MODIFY LOB (b) (SHRINK SPACE)"),
		ddltest.Reads("ALTER TABLE t MOVE PARTITION p TABLESPACE old LOGGING UPDATE GLOBAL INDEXES"),
		ddltest.Reads("ALTER INDEX x MONITORING USAGE"),
		ddltest.Reads("FLASHBACK TABLE a, b TO SCN 5 ENABLE TRIGGERS"),
		ddltest.Reads("ALTER TABLE t COALESCE PARTITION", "T ResizeHash{By:-1}"),
		ddltest.Reads("ALTER INDEX x NOPARALLEL UNUSABLE", "? AlterKey{Name:X Disabled:true Index}"),
		ddltest.Reads("ALTER TABLE t DROP CONSTRAINT k CASCADE DROP INDEX", "T DropKey{Name:K Cascade}"),
		ddltest.Reads("ALTER TABLE t ADD PARTITION local VALUES (1) UPDATE INDEXES", "T AddPartition{Partition:{Name:LOCAL Values:[[1]]}}"),
		ddltest.Reads("ALTER TABLE t ADD PARTITION TABLESPACE d", "T AddPartition{}"),
	)
}
