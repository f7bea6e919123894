package ddl_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/schema"
)

func FuzzOracle(f *testing.F)   { fuzzScripts(f, schema.Oracle) }
func FuzzMySQL(f *testing.F)    { fuzzScripts(f, schema.MySQL) }
func FuzzMariaDB(f *testing.F)  { fuzzScripts(f, schema.MariaDB) }
func FuzzPostgres(f *testing.F) { fuzzScripts(f, schema.Postgres) }

// seeds reach the parts of the grammar that the engines' own scripts do not.
var seeds = []string{
	"ALTER TABLE t ADD c int, DROP b, RENAME COLUMN a TO d",
	"ALTER TABLE t SPLIT PARTITION p AT (2) INTO (PARTITION q, PARTITION r)",
	"BEGIN EXECUTE IMMEDIATE 'DROP TABLE t'; END;\n/",
	"DO $$ BEGIN ALTER TABLE t ALTER b TYPE text; END $$",
	"SET @s = 'ALTER TABLE t MODIFY b text FIRST'",
	"CREATE PROCEDURE p() BEGIN ALTER TABLE t ADD KEY (b); END; CALL p()",
	"CREATE TABLE u AS SELECT a FROM t",
	"COPY t FROM stdin;\n1\n\\.\n",
}

// fuzzScripts checks that any bytes give gaps that say where they are, and tables that a snapshot can hold.
func fuzzScripts(f *testing.F, engine schema.Engine) {
	d, err := dialects.For(engine)
	if err != nil {
		f.Fatal(err)
	}
	script, err := os.ReadFile("../../fixtures/engines/" + string(engine) + ".sql")
	if err != nil {
		f.Fatal(err)
	}

	const table = "CREATE TABLE t (a int PRIMARY KEY, b int) PARTITION BY RANGE (a) (PARTITION p VALUES LESS THAN (5));\n"
	for statement := range strings.SplitAfterSeq(string(script), ";\n") {
		f.Add([]byte(statement))
	}
	for _, seed := range seeds {
		f.Add([]byte(table + seed))
	}

	_, code := codeScripts(f, string(engine))
	for _, script := range code {
		f.Add([]byte(script.text))
	}

	f.Fuzz(func(t *testing.T, text []byte) {
		builder := ddl.NewBuilder(d.Syntax, nil, &schema.Catalog{Engine: engine})
		if builder.Read("input", textfile.Decode(nil, "input", bytes.NewReader(text))) != nil {
			return
		}
		catalog := builder.Catalog()
		for _, gap := range catalog.Gaps {
			if gap.Location.Line < 1 || gap.Reason == "" {
				t.Errorf("a gap lacks its line or reason: %+v", gap)
			}
		}

		var snapshot bytes.Buffer
		if err := catalog.WriteSnapshot(&snapshot); err != nil {
			t.Fatal(err)
		}
		if _, err := schema.ReadSnapshot(&snapshot); err != nil {
			t.Error(err)
		}
	})
}
