package definition_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/schema"
)

func keep(script string) []schema.Definition {
	keeper := definition.NewKeeper(&postgres.Dialect.Exact.Language, true, nil)
	for statement := range strings.SplitSeq(script, ";") {
		keeper.Read("", statement)
	}
	return keeper.List()
}

func TestViewsAreDroppedBeforeWhatTheyRead(t *testing.T) {
	views := definition.ViewsIn(postgres.Syntax, keep(`
		CREATE VIEW low AS SELECT t.a FROM t JOIN u ON u.b = t.id;
		CREATE VIEW high AS SELECT * FROM low;
		CREATE VIEW other AS SELECT u.a FROM u, t;
		CREATE VIEW gone AS SELECT a FROM t; DROP VIEW gone;
		CREATE POLICY mine ON t USING (a = 1)`))

	table := schema.Name{Name: "t"}
	var names []string
	for _, view := range views.WithReaders(slices.Concat(views.Using(table, "a"), views.Reading(table, "a"))) {
		names = append(names, view.Name)
	}
	if want := []string{"mine", "high", "low"}; !slices.Equal(names, want) {
		t.Errorf("got %v, want %v", names, want)
	}
}

func TestCascadeDropsTheCallersOfARoutineThatWasNotSeen(t *testing.T) {
	kept := keep(`
		CREATE TRIGGER gone BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION stamp();
		CREATE VIEW gone_too AS SELECT 1 + other(a) FROM t;
		CREATE TRIGGER stays BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION other();
		DROP FUNCTION stamp(), other(int) CASCADE`)
	if len(kept) != 1 || kept[0].Name != "stays" {
		t.Errorf("got %+v", kept)
	}
}

func TestAPasswordInARoutineIsNotKept(t *testing.T) {
	kept := keep("CREATE FUNCTION f() RETURNS text LANGUAGE sql AS $$ SELECT dblink_connect('host=h password=hunter2') $$")
	if len(kept) != 1 || strings.Contains(kept[0].SQL, "hunter2") || kept[0].Inexact == "" {
		t.Errorf("got %+v", kept)
	}
}

func FuzzKeeper(f *testing.F) {
	f.Add("CREATE VIEW v (a) AS SELECT a FROM t; ALTER VIEW v RENAME TO w; GRANT SELECT (a) ON w TO r; DROP VIEW w CASCADE")
	f.Add("CREATE FUNCTION f(a int) RETURNS int AS 'x' LANGUAGE sql; CREATE TRIGGER g BEFORE UPDATE ON t EXECUTE FUNCTION f()")
	f.Add("CREATE TABLE t (a int UNIQUE WITH (fillfactor = 1)); CREATE INDEX i ON t (a DESC); CREATE SEQUENCE s START 2")
	f.Fuzz(func(t *testing.T, script string) {
		kept := keep(script)
		definition.ViewsIn(postgres.Syntax, kept)
		for i := range kept {
			if kept[i].Kind == "" {
				t.Errorf("%+v has no kind", kept[i])
			}
			postgres.Dialect.Exact.Describe(&kept[i])
			definition.Cut(postgres.Syntax, &kept[i])
		}
	})
}
