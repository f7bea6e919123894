package introspect_test

import (
	"encoding/hex"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// collect runs the script through the vendor's client, as its first lines say.
func collect(t *testing.T, db dbtest.Database, schemas ...string) string {
	t.Helper()
	script, err := introspect.CollectScript(db.Engine, schemas)
	if err != nil {
		t.Fatal(err)
	}
	client := db.Client()
	if db.Engine == schema.Postgres {
		client = db.Program("psql", "-X", db.URL())
	} else {
		client.Args = append(client.Args, "--xml", "--force", "--column-names")
	}
	client.Stdin = strings.NewReader(script)
	var complaints strings.Builder
	client.Stderr = &complaints
	output, _ := client.Output() // mysql fails on the statements of other releases
	if db.Engine == schema.Postgres && complaints.Len() > 0 {
		t.Errorf("psql says: %.2000s", complaints.String())
	}
	return string(output)
}

// moving matches what changes from one moment to the next on a server that other tests share.
var moving = regexp.MustCompile(`"(free_connections|position|bytes|seconds|session)": *"?[^,"}\n]*"?`)

func steadySnapshot(t *testing.T, catalog *schema.Catalog) string {
	catalog.Name = ""
	catalog.ReadAt = time.Time{}
	catalog.Server.OldestTransaction = nil
	return moving.ReplaceAllString(snapshotOf(t, catalog), "")
}

func TestCollectedOutputEqualsTheLiveReading(t *testing.T) {
	eachServer(t, func(t *testing.T, shared *dbtest.Server) {
		// Other tests make logins and databases, which are part of a reading.
		server := dbtest.Instance(t, shared.Engine, "collect")
		db := server.Create(t, everyFeature(t, server))
		want := strings.Split(steadySnapshot(t, loadFrom(t, db.URL())), "\n")
		output := collect(t, db)
		for form, text := range map[string]string{"as it is": output, "from Windows": strings.ReplaceAll(output, ">\n", ">\r\n")} {
			got := strings.Split(steadySnapshot(t, load(t, onStdin("-", text))), "\n")
			for i := range max(len(want), len(got)) {
				if i >= len(want) || i >= len(got) || want[i] != got[i] {
					t.Fatalf("%s, from line %d:\nwant %.600s\ngot  %.600s", form, i, strings.Join(want[i:], ""), strings.Join(got[i:], ""))
				}
			}
		}
	})
}

func TestCollectedOutputThatIsNotWholeIsRefused(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, "CREATE TABLE t (id int PRIMARY KEY, n int);")
		output := collect(t, db)
		expectRefused := func(what, text string) {
			t.Helper()
			if _, err := introspect.Load(t.Context(), onStdin("-", text)); err == nil {
				t.Errorf("it is read though %s", what)
			}
		}
		const cuts = 40
		for i := 1; i < cuts; i++ {
			expectRefused("it is cut", output[:len(output)*i/cuts])
		}
		expectRefused("it is wrapped", regexp.MustCompile(`(.{80})`).ReplaceAllString(output, "$1\n"))
		expectRefused("lines are missing", regexp.MustCompile(`(?m)^(dc:row .*|\s*<field name="COLUMN_NAME".*)\n(?i)`).
			ReplaceAllString(strings.ReplaceAll(output, "</row>", ""), ""))
		expectRefused("its schema is not there", collect(t, db, "no_such'schema"))
	})
}

func TestASchemasNameStaysTextInTheScript(t *testing.T) {
	const hostile = `a'"` + "`" + `;\q :v &x /* %s $1 ? é`
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		d, err := dialects.For(server.Engine)
		if err != nil {
			t.Fatal(err)
		}
		db := server.Create(t, fmt.Sprintf("CREATE SCHEMA %s; CREATE TABLE %[1]s.t (id int);", d.Quote(hostile)))
		defer db.Exec(t, fmt.Sprintf("DROP TABLE %s.t; DROP SCHEMA %[1]s;", d.Quote(hostile)))

		tables := load(t, onStdin("-", collect(t, db, hostile))).Tables
		if len(tables) != 1 || tables[0].Schema != hostile {
			t.Errorf("got %+v", tables)
		}
	})
}

func TestFrozenOutputOpensWhole(t *testing.T) {
	for name, want := range map[string]string{
		"postgres.lst": "postgres 15.18: 2 tables, 5 columns, 5 keys and checks",
		"mysql.xml":    "mysql 8.4.2: 2 tables, 5 columns, 6 keys and checks",
		"oracle.lst":   "oracle 23.5.0.24.07: 5 tables, 28 columns, 8 keys and checks",
	} {
		catalog := loadFrom(t, "../fixtures/formats/collected-v1-"+name)
		var columns, keys int
		for _, table := range catalog.Tables {
			columns += len(table.Columns)
			keys += len(table.Constraints) + len(table.Indexes)
		}
		got := fmt.Sprintf("%s %s: %d tables, %d columns, %d keys and checks", catalog.Engine, catalog.Version, len(catalog.Tables), columns, keys)
		if got != want || len(catalog.Gaps) > 0 || catalog.Server == nil {
			t.Errorf("%s gives %s, with the gaps %v", name, got, catalog.Gaps)
		}
	}
}

// The line formats are fuzzed with their hex decoded, so that a mutation reaches the readers behind them.
func FuzzCollected(f *testing.F) {
	encoded := regexp.MustCompile(`(?m)^dc:row [0-9a-fA-F]+;$`)
	decoded := regexp.MustCompile(`(?m)^dc:text .*;$`)
	for _, name := range []string{"postgres.lst", "mysql.xml", "oracle.lst"} {
		text, err := os.ReadFile("../fixtures/formats/collected-v1-" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(encoded.ReplaceAllStringFunc(string(text), func(line string) string {
			row, _ := hex.DecodeString(strings.TrimSuffix(strings.TrimPrefix(line, "dc:row "), ";")) // the pattern has checked it
			return "dc:text " + string(row) + ";"
		}))
	}

	f.Fuzz(func(t *testing.T, text string) {
		text = decoded.ReplaceAllStringFunc(text, func(line string) string {
			return fmt.Sprintf("dc:row %x;", strings.TrimSuffix(strings.TrimPrefix(line, "dc:text "), ";"))
		})
		catalog, err := introspect.Load(t.Context(), onStdin("-", text))
		if err != nil {
			return
		}
		if _, err := schema.ReadSnapshot(strings.NewReader(snapshotOf(t, catalog))); err != nil {
			t.Errorf("its snapshot does not open: %v", err)
		}
		_, _ = diff.Compare(catalog, catalog, diff.Options{}) // it may refuse, but must not panic
	})
}
