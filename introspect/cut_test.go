package introspect_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// The rows hold what could be taken for the end of a statement or of the dump.
const (
	postgresToCut = `
		CREATE TYPE mood AS ENUM ('calm', 'it''s');
		CREATE TABLE a (id serial PRIMARY KEY, begin date, note text, m mood, data bytea);
		CREATE TABLE z (id int PRIMARY KEY, a int REFERENCES a, code varchar(5) UNIQUE);
		CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NEW; END $$;
		CREATE FUNCTION g(begin int) RETURNS int LANGUAGE sql BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END;
		CREATE TRIGGER t BEFORE UPDATE OF begin ON a FOR EACH ROW EXECUTE FUNCTION f();
		CREATE RULE r AS ON UPDATE TO z DO (SELECT 1; SELECT 2);
		CREATE PUBLICATION p FOR TABLE a, z;
		INSERT INTO a VALUES (1, '2020-01-01', E'é''); \\.\n-- PostgreSQL database dump complete\n', 'calm', '\x00ff27');
		INSERT INTO z VALUES (1, 1, 'x'), (2, 1, NULL);`

	mysqlToCut = `
		CREATE TABLE a (id int PRIMARY KEY, begin date, note text, data blob);
		CREATE TABLE z (id int PRIMARY KEY, a int, code varchar(5) UNIQUE, FOREIGN KEY (a) REFERENCES a (id));
		INSERT INTO a VALUES (1, '2020-01-01', 'é''); \\\n-- Dump completed\n', x'00ff27815c8127');
		INSERT INTO z VALUES (1, 1, 'x'), (2, 1, NULL);
		CREATE TRIGGER t BEFORE UPDATE ON z FOR EACH ROW SET NEW.code = 'y';
		DELIMITER //
		CREATE PROCEDURE p(begin int) BEGIN IF begin > 0 THEN UPDATE a SET begin = NULL; END IF; END//
		CREATE FUNCTION f() RETURNS int DETERMINISTIC BEGIN RETURN 1; END//`
)

// dumpForm is a way to make a dump.
type dumpForm struct {
	name    string
	options []string
	gzip    bool
}

func dumpForms(engine schema.Engine) []dumpForm {
	forms := []dumpForm{{name: "plain"}, {name: "gzip", gzip: true}}
	if engine == schema.Postgres {
		return append(forms,
			dumpForm{name: "inserts", options: []string{"--inserts"}},
			dumpForm{name: "create", options: []string{"--create", "--clean"}})
	}
	return append(forms,
		dumpForm{name: "no date", options: []string{"--skip-dump-date", "--databases"}},
		dumpForm{name: "no comments", options: []string{"--skip-comments"}},
		dumpForm{name: "no comments or zone", options: []string{"--skip-comments", "--skip-tz-utc"}})
}

func databaseToCut(t *testing.T, server *dbtest.Server) dbtest.Database {
	if server.Engine == schema.Postgres {
		return server.Create(t, postgresToCut)
	}
	return server.Create(t, mysqlToCut)
}

// makeDump leaves off the blank lines at the end, whose loss cannot be seen. A closing line without a date needs its line break.
func makeDump(t *testing.T, db dbtest.Database, form dumpForm) string {
	options := form.options
	if db.Engine != schema.Postgres {
		options = append(options, "--routines")
	}
	dump := strings.TrimSpace(db.Dump(t, options...))
	if slices.Contains(options, "--skip-dump-date") {
		dump += "\n"
	}
	if form.gzip {
		return gzipped(t, dump)
	}
	return dump
}

// cuts gives every length below the dump's, or for a quick run a sample with all of the last.
func cuts(dump string, everyByte bool) []int {
	const stride, tail = 29, 100
	everyByte = everyByte || os.Getenv("DRIFTCHECK_TEST_LONG") != ""

	var lengths []int
	for length := range len(dump) {
		if everyByte || length%stride == 0 || length >= len(dump)-tail {
			lengths = append(lengths, length)
		}
	}
	return lengths
}

// selfComparison compares a dump with itself, so that only a fault in the text can fail it. It is nil if the dump is refused.
func selfComparison(t *testing.T, engine schema.Engine, dump string) *diff.Report {
	catalog, err := introspect.Load(t.Context(), onStdin(string(engine)+":-", dump))
	if err != nil {
		return nil
	}
	report, err := diff.Compare(catalog, catalog, diff.Options{})
	if err != nil {
		return nil
	}
	return report
}

func isUnreadable(report *diff.Report) bool {
	return report.Failed() && slices.ContainsFunc(report.Findings, func(f diff.Finding) bool { return f.Rule == "unreadable" })
}

func doubtsWholeness(report *diff.Report) bool {
	return slices.ContainsFunc(report.NotChecked, func(c schema.Caveat) bool { return strings.Contains(c.What, "is whole") })
}

func TestACutDumpNeverPasses(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := databaseToCut(t, server)
		for _, form := range dumpForms(db.Engine) {
			t.Run(form.name, func(t *testing.T) { tryCuts(t, db.Engine, makeDump(t, db, form), form.name == "plain") })
		}
	})
}

func tryCuts(t *testing.T, engine schema.Engine, dump string, everyByte bool) {
	whole := selfComparison(t, engine, dump)
	if whole == nil || whole.Failed() || doubtsWholeness(whole) {
		t.Fatalf("the whole dump does not pass: %+v\n%s", whole, dump)
	}

	var refused, unreadable int
	for _, length := range cuts(dump, everyByte) {
		switch report := selfComparison(t, engine, dump[:length]); {
		case report == nil:
			refused++
		case isUnreadable(report):
			unreadable++
		default:
			t.Fatalf("it passes when cut at byte %d of %d, after %q", length, len(dump), dump[max(0, length-80):length])
		}
	}
	t.Logf("%d bytes: %d cuts refused, %d unreadable", len(dump), refused, unreadable)
}

// A compact dump that is cut between two statements is the whole dump of a smaller database.
func TestACutCompactDumpIsNeverCalledWhole(t *testing.T) {
	for _, engine := range []schema.Engine{schema.MySQL, schema.MariaDB} {
		t.Run(string(engine), func(t *testing.T) {
			dump := makeDump(t, databaseToCut(t, dbtest.Start(t, engine)), dumpForm{options: []string{"--compact"}})
			if whole := selfComparison(t, engine, dump); whole == nil || whole.Failed() {
				t.Fatalf("the whole dump does not pass: %+v", whole)
			}

			var failed, doubted int
			for _, length := range cuts(dump, false) {
				switch report := selfComparison(t, engine, dump[:length]); {
				case report == nil || isUnreadable(report):
					failed++
				case doubtsWholeness(report):
					doubted++
				default:
					t.Fatalf("nothing is said of a cut at byte %d, after %q", length, dump[max(0, length-80):length])
				}
			}
			t.Logf("%d bytes: %d cuts fail, %d are listed as not checked", len(dump), failed, doubted)
		})
	}
}
