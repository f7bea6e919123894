package oracle

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

const ordersDDL = `
CREATE TABLE app.orders (
  id NUMBER(10) CONSTRAINT orders_pk PRIMARY KEY,
  code CHAR(5) DEFAULT 'x' NOT NULL,
  note VARCHAR2(20),
  placed DATE,
  UNIQUE (code),
  CONSTRAINT positive CHECK (id > 0) DISABLE,
  SUPPLEMENTAL LOG GROUP by_note (note) ALWAYS
)
PARTITION BY RANGE (placed) SUBPARTITION BY LIST (code) SUBPARTITION TEMPLATE (SUBPARTITION a VALUES ('a'))
(PARTITION p2023 VALUES LESS THAN (DATE '2024-01-01'));
CREATE INDEX app.orders_note ON app.orders (note);
COMMENT ON COLUMN app.orders.note IS 'free text';
CREATE TRIGGER app.stamp BEFORE INSERT ON app.orders BEGIN NULL; END;
/
`

func TestRender(t *testing.T) {
	const alter = "ALTER TABLE APP.ORDERS "
	newKey := schema.Constraint{Name: "K", Kind: schema.PrimaryKey, Columns: []string{"ID", "CODE"}, Rely: true}
	tests := []struct {
		name string
		op   change.Op
		want []string
	}{
		{"drop table", change.DropTable{}, []string{"DROP TABLE APP.ORDERS"}},
		{"rename stays in its schema", change.RenameTable{To: schema.Name{Schema: "OTHER", Name: "order"}}, []string{alter + `RENAME TO "order"`}},
		{"truncate", change.Truncate{}, []string{"TRUNCATE TABLE APP.ORDERS"}},
		{"truncate a partition", change.Truncate{Partitions: []string{"P2023"}}, []string{alter + "TRUNCATE PARTITION P2023 UPDATE INDEXES"}},
		{"create schema", change.CreateSchema{Name: "HR"}, []string{"CREATE USER HR NO AUTHENTICATION"}},
		{"nologging", change.SetTable{Unlogged: new(true), Comment: new("left out")}, []string{alter + "NOLOGGING"}},
		{"comment", change.SetTable{Comment: new("it's\n all")}, []string{"COMMENT ON TABLE APP.ORDERS IS 'it''s all'"}},
		{
			"add column",
			change.AddColumn{
				Column:   schema.Column{Name: "LEVEL", Type: "NUMBER(3)", Default: "0", DefaultOnNull: true, Comment: "left out"},
				Position: change.Position{First: true},
			},
			[]string{alter + `ADD ("LEVEL" NUMBER(3) DEFAULT ON NULL 0)`},
		},
		{
			"add virtual column",
			change.AddColumn{Column: schema.Column{Name: "V", Type: "DERIVED", Generated: "ID + 1", Stored: true, Invisible: true}},
			[]string{alter + "ADD (V INVISIBLE GENERATED ALWAYS AS (ID + 1) VIRTUAL)"},
		},
		{
			"add identity",
			change.AddColumn{Column: schema.Column{Name: "N", Type: "NUMBER", Identity: schema.IdentityAlways}},
			[]string{alter + "ADD (N NUMBER GENERATED ALWAYS AS IDENTITY)"},
		},
		{"drop column", change.DropColumn{Name: "NOTE", Unused: true}, []string{alter + "SET UNUSED (NOTE)"}},
		{"rename column", change.RenameColumn{From: "NOTE", To: "MEMO"}, []string{alter + "RENAME COLUMN NOTE TO MEMO"}},
		{
			"modify states only what changes",
			change.AlterColumn{Name: "CODE", Type: &change.Type{Type: "VARCHAR2(9 CHAR)", Collation: "BINARY_CI"}, NotNull: new(true), Default: new("")},
			[]string{alter + "MODIFY (CODE VARCHAR2(9 CHAR) COLLATE BINARY_CI DEFAULT NULL)"},
		},
		{"modify nothing", change.AlterColumn{Name: "CODE", NotNull: new(true)}, nil},
		{
			"modify in several statements",
			change.AlterColumn{Name: "NOTE", NotNull: new(true), Invisible: new(true), Comment: new("")},
			[]string{alter + "MODIFY (NOTE NOT NULL)", alter + "MODIFY (NOTE INVISIBLE)", "COMMENT ON COLUMN APP.ORDERS.NOTE IS ''"},
		},
		{
			"a key's column gets NULL by itself",
			change.AlterColumn{Name: "ID", Type: &change.Type{Type: "NUMBER(12)"}, NotNull: new(false)},
			[]string{alter + "MODIFY (ID NUMBER(12))", alter + "MODIFY (ID NULL)"},
		},
		{"enable", change.AlterKey{Key: change.Key{Name: "POSITIVE"}, Disabled: new(false)}, []string{alter + "ENABLE CONSTRAINT POSITIVE"}},
		{"disable", change.AlterKey{Key: change.Key{Name: "ORDERS_PK"}, Disabled: new(true)}, []string{alter + "DISABLE CONSTRAINT ORDERS_PK"}},
		{"drop unnamed key", change.DropKey{Key: change.Key{Kind: schema.Unique, Columns: []string{"CODE"}}}, []string{alter + "DROP UNIQUE (CODE) DROP INDEX"}},
		{"drop index", change.DropKey{Key: change.Key{Name: "ORDERS_NOTE"}, Index: true}, []string{"DROP INDEX APP.ORDERS_NOTE"}},
		{
			"replace key",
			dialect.ReplaceKey{DropKey: change.DropKey{Key: change.Key{Name: "ORDERS_PK"}}, With: newKey},
			[]string{alter + "DROP CONSTRAINT ORDERS_PK DROP INDEX", alter + "ADD CONSTRAINT K PRIMARY KEY (ID, CODE)"},
		},
		{
			"add index",
			change.AddIndex{Index: schema.Index{Name: "X", Unique: true, Unusable: true, Parts: []schema.IndexPart{{Expression: "UPPER(NOTE)"}}}},
			[]string{"CREATE UNIQUE INDEX X ON APP.ORDERS ((UPPER(NOTE)))"},
		},
		{"disable trigger", change.AlterTrigger{Name: "STAMP", Fires: schema.FiresNever}, []string{"ALTER TRIGGER APP.STAMP DISABLE"}},
		{
			"add partition",
			change.AddPartition{Partition: schema.Partition{Name: "P2", To: []string{"'2024-06-01 12:00:00'"}}},
			[]string{alter + "ADD PARTITION P2 VALUES LESS THAN (TIMESTAMP '2024-06-01 12:00:00')"},
		},
		{
			"add subpartition",
			change.AddPartition{Parent: "P2023", Partition: schema.Partition{Name: "REST", Default: true}},
			[]string{alter + "MODIFY PARTITION P2023 ADD SUBPARTITION REST VALUES (DEFAULT)"},
		},
		{"drop partition", change.DropPartition{Name: "P2023"}, []string{alter + "DROP PARTITION P2023 UPDATE INDEXES"}},
		{"interval", change.SetInterval{Interval: "NUMTOYMINTERVAL(1, 'YEAR')"}, []string{alter + "SET INTERVAL (NUMTOYMINTERVAL(1, 'YEAR'))"}},
		{
			"log all columns",
			change.AddLogGroup{Group: schema.LogGroup{Name: "SYS_C1", Kind: schema.LogAll, Always: true}},
			[]string{alter + "ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS"},
		},
		{
			"add log group",
			change.AddLogGroup{Group: schema.LogGroup{Name: "G", Kind: schema.LogColumns, Columns: []string{"ID", "CODE"}, Always: true}},
			[]string{alter + "ADD SUPPLEMENTAL LOG GROUP G (ID, CODE) ALWAYS"},
		},
		{
			"drop log group",
			change.DropLogGroup{Group: schema.LogGroup{Name: "BY_NOTE", Kind: schema.LogColumns, Columns: []string{"NOTE"}, Always: true}},
			[]string{alter + "DROP SUPPLEMENTAL LOG GROUP BY_NOTE"},
		},
		{
			"server logging",
			change.SetLogging{Logging: schema.Logging{
				Archive:  schema.On,
				Force:    schema.On,
				Database: schema.Supplemental{Minimal: schema.On, PrimaryKey: schema.On, Unique: schema.Off},
				PDB:      schema.Supplemental{Unique: schema.On, ForeignKey: schema.On, All: schema.On},
			}},
			[]string{
				"ALTER DATABASE ARCHIVELOG",
				"ALTER DATABASE FORCE LOGGING",
				"ALTER DATABASE ADD SUPPLEMENTAL LOG DATA",
				"ALTER DATABASE ADD SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS",
				"ALTER PLUGGABLE DATABASE ADD SUPPLEMENTAL LOG DATA (UNIQUE) COLUMNS",
				"ALTER PLUGGABLE DATABASE ADD SUPPLEMENTAL LOG DATA (FOREIGN KEY) COLUMNS",
				"ALTER PLUGGABLE DATABASE ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS",
			},
		},
	}

	cat := dialecttest.Read(t, Dialect, ordersDDL)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := dialecttest.SQL(dialecttest.Render(t, Dialect, cat, cat.Tables[0], test.op))
			if !slices.Equal(got, test.want) {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestCreateTable(t *testing.T) {
	tests := []struct {
		name, ddl string
		want      []string
	}{
		{"composite, with an index", ordersDDL, []string{
			`CREATE TABLE APP.ORDERS (
  ID NUMBER(10) NOT NULL,
  CODE CHAR(5 BYTE) DEFAULT 'x' NOT NULL,
  NOTE VARCHAR2(20 BYTE),
  PLACED DATE,
  CONSTRAINT ORDERS_PK PRIMARY KEY (ID),
  UNIQUE (CODE),
  CONSTRAINT POSITIVE CHECK (id > 0)
)
PARTITION BY RANGE (PLACED)
SUBPARTITION BY LIST (CODE) SUBPARTITION TEMPLATE (
  SUBPARTITION A VALUES ('a')
) (
  PARTITION P2023 VALUES LESS THAN (DATE '2024-01-01')
)
ENABLE ROW MOVEMENT`,
			"CREATE INDEX ORDERS_NOTE ON APP.ORDERS (NOTE)",
		}},
		{"hash", "CREATE TABLE t (a DATE) PARTITION BY HASH (a) PARTITIONS 4", []string{
			"CREATE TABLE T (\n  A DATE\n)\nPARTITION BY HASH (A) PARTITIONS 4\nENABLE ROW MOVEMENT",
		}},
		{"a long list", "CREATE TABLE t (a NUMBER) PARTITION BY LIST (a) AUTOMATIC (PARTITION p VALUES (1,2,3,4,5,6,7,8,9,10,11))", []string{
			"CREATE TABLE T (\n  A NUMBER\n)\nPARTITION BY LIST (A) AUTOMATIC (\n  PARTITION P VALUES (1, 2, 3, 4, 5, 6, 7, 8, 9, 10,\n    11)\n)\nENABLE ROW MOVEMENT",
		}},
		{"no key", "CREATE TABLE t (a DATE) PARTITION BY SYSTEM (PARTITION p)", []string{"CREATE TABLE T (\n  A DATE\n)"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			create := change.CreateTable{Table: dialecttest.Read(t, Dialect, test.ddl).Tables[0]}
			got := dialecttest.SQL(dialecttest.Render(t, Dialect, &schema.Catalog{}, nil, create))
			if !slices.Equal(got, test.want) {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestStatementsLeftToAPerson(t *testing.T) {
	tests := []struct {
		name   string
		op     change.Op
		hazard string
	}{
		{"quote in a name", change.AddColumn{Column: schema.Column{Name: `a"b`, Type: "DATE"}}, "cannot hold a double quote"},
		{"line break in a name", change.AddColumn{Column: schema.Column{Name: "a\nb", Type: "DATE"}}, "SQL*Plus would misread"},
		{"long line", change.SetTable{Comment: new(strings.Repeat("x", sqlPlusLineLimit))}, "SQL*Plus would misread"},
		{"NULL for a key's column", change.AlterColumn{Name: "ID", NotNull: new(false)}, "ORA-01451"},
		{"archiving", change.SetLogging{Logging: schema.Logging{Archive: schema.On}}, "needs a restart"},
	}

	cat := dialecttest.Read(t, Dialect, ordersDDL)
	for _, test := range tests {
		got := Dialect.On(cat, cat.Tables[0]).Render(test.op)
		if len(got) != 1 || !got[0].Manual || !strings.Contains(got[0].Hazard, test.hazard) {
			t.Errorf("%s: got %+v, want one manual statement that warns of %q", test.name, got, test.hazard)
		}
	}
}

func TestLiteralStaysOnOneLine(t *testing.T) {
	const want = `'it''s' || CHR(10) || '/'`
	if got := literal("it's\n/"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
