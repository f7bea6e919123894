package postgres

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestGrammarOfPsql(t *testing.T) {
	ddltest.Run(t, Syntax,
		ddltest.Reads("COPY t FROM stdin;\nit's; DROP TABLE a;\n\\.\n\\ir next.sql\nDROP TABLE B", "include next.sql", "b DropTable{}"),
		ddltest.Reads("\\copy t from STDIN\n1\n", "line 1: a block of COPY rows starts here and is never closed, so the rest of the file was not read"),
		ddltest.Reads("SELECT 'DROP TABLE t' \\gexec\nSELECT 'DROP TABLE u' \\gset", "t? DropTable{}"),
		ddltest.Reads("DO $x$ BEGIN DROP TABLE t; END $x$", "t? DropTable{}"),
		ddltest.Reads("CREATE FUNCTION f() RETURNS void AS $$ ALTER TABLE t DROP a $$; SELECT f()", "t? DropColumn{Name:a}"),
		ddltest.Reads("DROP TABLE "+strings.Repeat("x", 70), strings.Repeat("x", 63)+" DropTable{}"),
	)
}

func TestGrammarOfSessions(t *testing.T) {
	ddltest.Run(t, Syntax,
		ddltest.Reads(`SET search_path TO "$user", app; DROP TABLE t`, "app.t DropTable{}"),
		ddltest.Reads("SET search_path = app; SELECT pg_catalog.set_config('search_path', '', false); DROP TABLE t", "t DropTable{}"),
		ddltest.Reads("ALTER SYSTEM SET wal_level = LOGICAL", "SetLogging{Logging:{WALLevel:logical}}"),
		ddltest.Reads("BEGIN; DROP TABLE t; SAVEPOINT s; ROLLBACK TO s; COMMIT; ROLLBACK", "t DropTable{}"),
		ddltest.Reads("CREATE TRIGGER g AFTER INSERT ON t EXECUTE FUNCTION f(); DROP FUNCTION f(int) CASCADE; DROP FUNCTION public.f() CASCADE",
			"t AddTrigger{Trigger:{Name:g Timing:after Events:[insert]} Function:f}",
			"DropObjects{Objects:[{Kind:function Name:f}]}",
			"DropObjects{Objects:[{Kind:trigger function Name:public.f} {Kind:function Name:public.f}]}"),
	)
}

func TestGrammarOfTables(t *testing.T) {
	ddltest.Run(t, Syntax,
		ddltest.Reads("CREATE UNLOGGED TABLE t () INHERITS (u)", "t CreateTable{Table:{Name:t Unlogged} Inherits:[u]}"),
		ddltest.Reads("CREATE TABLE p PARTITION OF t FOR VALUES FROM (MINVALUE) TO (to_date('2024', 'YYYY'))",
			"t Attach{Child:p Partition:{From:[MINVALUE] To:['2024-01-01']} Create}"),
		ddltest.Reads("ALTER TABLE t ATTACH PARTITION p FOR VALUES WITH (MODULUS 4, REMAINDER 1)", "t Attach{Child:p Partition:{Modulus:4 Remainder:1}}"),
		ddltest.Reads("ALTER TABLE t DROP partition, DROP CONSTRAINT k", "t DropColumn{Name:partition}", "t DropKey{Name:k}"),
		ddltest.Reads("ALTER TABLE t REPLICA IDENTITY USING INDEX x", "t SetTable{ReplicaIdentity:{Kind:index Index:x}}"),
		ddltest.Reads("SELECT public.AddGeometryColumn('s', 't', 'g', 4326, 'POINT', 3, true)", "s.t AddColumn{Column:{Name:g Type:geometry(pointz,4326)}}"),
		ddltest.Reads("SELECT 1 INTO t", "line 1: its columns come from a query, so only the server knows their types; read it live or from a dump"),
		ddltest.Reads("ALTER TABLE ALL IN TABLESPACE a SET TABLESPACE b; CREATE EXTENSION x; DROP FOREIGN DATA WRAPPER w"),
	)
}

func TestGrammarOfTypesAndPublications(t *testing.T) {
	ddltest.Run(t, Syntax,
		ddltest.Reads("CREATE TYPE e AS ENUM ('a'); ALTER TYPE e ADD VALUE 'b' BEFORE 'a'; CREATE TYPE c AS (x int)",
			"CreateType{Type:{Name:e Labels:[a]}}", "AlterType{Name:e Label:b Before:a}",
			"CreateType{Type:{Name:c Kind:composite Fields:[{Name:x Type:integer}]}}"),
		ddltest.Reads("CREATE DOMAIN d text NOT NULL CHECK (VALUE <> '')",
			"CreateType{Type:{Name:d Base:text NotNull}}", "AlterType{Name:d AddCheck:{Kind:check Expression:VALUE <> ''}}"),
		ddltest.Reads("CREATE PUBLICATION p FOR TABLES IN SCHEMA a, b, TABLE t (x) WHERE (x > 0), u WITH (publish = 'insert, update')",
			"Publish{Publication:{Name:p Schemas:[a b] Tables:[{Table:t Columns:[x] Where:x > 0} {Table:u}] Omits:[delete truncate]}}"),
	)
}

func TestKeysAreNamedAsTheServerDoes(t *testing.T) {
	table := &schema.Table{Name: "t", Indexes: []schema.Index{{Name: "t_a_idx"}}}
	ddltest.Expect(t, nameKey(table, schema.PrimaryKey, []string{"a"}), "t_pkey")
	ddltest.Expect(t, nameKey(table, schema.Unique, []string{"a", "b"}), "t_a_b_key")
	ddltest.Expect(t, nameKey(table, schema.Check, []string{"a", "b"}), "t_check")
	ddltest.Expect(t, nameKey(table, "", []string{"a"}), "t_a_idx1")

	long := &schema.Table{Name: strings.Repeat("t", 40)}
	ddltest.Expect(t, nameKey(long, schema.Unique, []string{strings.Repeat("c", 40)}), strings.Repeat("t", 29)+"_"+strings.Repeat("c", 29)+"_key")
}
