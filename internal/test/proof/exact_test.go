package proof

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/report"
	"github.com/driftcheck/driftcheck/schema"
)

func readExactly(t *testing.T, db dbtest.Database) *schema.Catalog {
	t.Helper()
	return load(t, introspect.Source{Location: db.URL(), Exact: true})
}

func compareExactly(t *testing.T, source, target *schema.Catalog) *diff.Report {
	t.Helper()
	r, err := diff.Compare(source, target, diff.Options{Exact: true})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func destructiveScript(t *testing.T, r *diff.Report) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, r, report.Options{Format: "sql", AllowDestructive: true}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// createLeniently passes over the statements that fail.
func createLeniently(t *testing.T, server *dbtest.Server, script string) dbtest.Database {
	db := server.Create(t, "")
	client := db.Client()
	if db.Engine != schema.Postgres {
		client.Args = append(client.Args, "--force")
	}
	client.Stdin = strings.NewReader(script)
	_ = client.Run() // an empty database fails the comparison
	return db
}

func wholeDump(t *testing.T, db dbtest.Database) string {
	if db.Engine == schema.Postgres {
		return db.Dump(t)
	}
	return db.Dump(t, "--routines", "--events", "--skip-extended-insert")
}

var (
	// dumpNoise is what differs between two equal databases: remarks and counters.
	dumpNoise  = regexp.MustCompile(`(?m)^(--|\\(un)?restrict|DO SETVAL|SELECT SETVAL|SELECT pg_catalog.setval).*$| AUTO_INCREMENT=\d+`)
	keyLine    = regexp.MustCompile(`^  (\w+ )?KEY |^  CONSTRAINT `)
	mysqlTable = regexp.MustCompile(`(?s)CREATE TABLE .*? DEFAULT CHARSET=(\w+)(?: COLLATE=(\w+))?`)
)

// dumpLines is the vendor's dump, without what MySQL prints as it was typed: the order of a table's keys, the quotes in a trigger,
// and a column's character set that is its table's too.
func dumpLines(t *testing.T, db dbtest.Database) []string {
	text := strings.ReplaceAll(dumpNoise.ReplaceAllString(wholeDump(t, db), ""), db.Name, "db")
	text = mysqlTable.ReplaceAllStringFunc(strings.ReplaceAll(text, "`", ""), func(table string) string {
		own := mysqlTable.FindStringSubmatch(table)
		return strings.ReplaceAll(table, " CHARACTER SET "+own[1]+" COLLATE "+cmp.Or(own[2], "latin1_swedish_ci"), "")
	})
	var lines, keys []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, ",\n")
		switch {
		case keyLine.MatchString(line):
			keys = append(keys, line)
		case line != "":
			slices.Sort(keys)
			lines = append(append(lines, keys...), line)
			keys = nil
		}
	}
	return lines
}

// firstDifference is "" for equal dumps.
func firstDifference(want, got []string) string {
	for i := range max(len(want), len(got)) {
		if i >= len(want) || i >= len(got) || want[i] != got[i] {
			around := func(lines []string) string { return strings.Join(lines[max(0, i-2):min(len(lines), i+3)], "\n") }
			return "want:\n" + around(want) + "\ngot:\n" + around(got)
		}
	}
	return ""
}

func expectNoDifference(t *testing.T, what string, r *diff.Report) {
	t.Helper()
	for _, f := range r.Findings {
		t.Errorf("%s: %s: %s (%s / %s)", what, f.Subject(), f.Message, f.Source, f.Target)
	}
}

func TestExactScriptsMakeTheDumpsEqual(t *testing.T) {
	t.Parallel()
	const leastFixedPerPair = 5.0
	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		forEachSeed(t, *exactSeeds, leastFixedPerPair, func(t *testing.T, seed int) int {
			sourceDDL, targetDDL := drawCopies(server.Engine, seed)
			source := createLeniently(t, server, sourceDDL)
			target := createLeniently(t, server, targetDDL)
			wanted := readExactly(t, source)

			dumped := introspect.Source{Location: string(server.Engine) + ":-", Stdin: strings.NewReader(wholeDump(t, source)), Exact: true}
			expectNoDifference(t, "against its own dump", compareExactly(t, wanted, load(t, dumped)))

			r := compareExactly(t, wanted, readExactly(t, target))
			script := destructiveScript(t, r)
			if _, err := target.Run(script); err != nil {
				t.Fatalf("%v\nin:\n%s", err, script)
			}
			expectNoDifference(t, "after the script", compareExactly(t, wanted, readExactly(t, target)))
			if difference := firstDifference(dumpLines(t, source), dumpLines(t, target)); difference != "" {
				t.Errorf("the dumps differ; %s", difference)
			}
			if t.Failed() {
				t.Log(script)
			}
			return len(r.Findings)
		})
	})
}

func TestAnExactScriptDestroysNothingUnlessAllowed(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		source := server.Create(t, "CREATE TABLE t (id int PRIMARY KEY, price numeric(6, 1), added int);")
		target := server.Create(t, `CREATE TABLE t (id int PRIMARY KEY, price numeric(8, 3), kept int);
			CREATE TABLE spare (id int); INSERT INTO t VALUES (1, 1.234, 7); INSERT INTO spare VALUES (9);`)

		target.Exec(t, script(t, compareExactly(t, readExactly(t, source), readExactly(t, target)), "target"))
		const want = "1.234 7 9 0"
		if got := target.Exec(t, "SELECT concat(price, ' ', kept, ' ', spare.id, ' ', coalesce(added, 0)) FROM t, spare"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}
