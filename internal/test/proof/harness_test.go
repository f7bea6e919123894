package proof

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/dialect"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/report"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	seeds       = flag.Int("seeds", 1500, "random schema pairs to try without a server")
	liveSeeds   = flag.Int("live-seeds", 25, "random schema pairs to try on each server")
	verifySeeds = flag.Int("verify-seeds", 5, "random tables to verify for each pair of servers")
	exactSeeds  = flag.Int("exact-seeds", 12, "random pairs of copies to make equal on each server")
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func dialectOf(engine schema.Engine) *dialect.Dialect { return must(dialects.For(engine)) }

func load(t *testing.T, source introspect.Source) *schema.Catalog {
	t.Helper()
	catalog, err := introspect.Load(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	if len(catalog.Gaps) > 0 {
		t.Fatalf("not read: %+v", catalog.Gaps)
	}
	return catalog
}

func parse(t *testing.T, engine schema.Engine, ddl string) *schema.Catalog {
	t.Helper()
	return load(t, introspect.Source{Location: string(engine) + ":-", Stdin: strings.NewReader(ddl)})
}

func read(t *testing.T, db dbtest.Database) *schema.Catalog {
	t.Helper()
	return load(t, introspect.Source{Location: db.URL()})
}

func compare(t *testing.T, source, target *schema.Catalog) *diff.Report {
	t.Helper()
	r, err := diff.Compare(source, target, diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// script is the SQL that a report gives for one side, "source" or "target".
func script(t *testing.T, r *diff.Report, on string) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, r, report.Options{Format: "sql", On: on}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var notAChange = regexp.MustCompile(`(?m)^(--|SET |\\set |WHENEVER |ALTER SESSION ).*$`)

// statements is what a script would change.
func statements(script string) string {
	return strings.TrimSpace(notAChange.ReplaceAllString(script, ""))
}

func onEachServer(t *testing.T, test func(*testing.T, *dbtest.Server)) {
	for _, engine := range dbtest.Engines {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			test(t, dbtest.Start(t, engine))
		})
	}
}

// inUTC is the statement that puts a session in UTC.
func inUTC(engine schema.Engine) string {
	if engine == schema.Postgres {
		return "SET TimeZone = 'UTC';\n"
	}
	return "SET time_zone = '+00:00';\n"
}
