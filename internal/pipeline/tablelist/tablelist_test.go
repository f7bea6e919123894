package tablelist

import (
	"slices"
	"testing"

	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
	"github.com/driftcheck/driftcheck/schema"
)

func mustCompile(t *testing.T, items ...string) javaregexp.List {
	t.Helper()
	list, err := javaregexp.CompileList(items)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestQualifier(t *testing.T) {
	postgres, err := dialects.For(schema.Postgres)
	if err != nil {
		t.Fatal(err)
	}
	qualifier := NewQualifier(pipeline.Side{Dialect: postgres}, mustCompile(t, "shop.a", "shop.b", `^(crm)\..*`, ".*"))

	if got := qualifier.Names(&schema.Table{Name: "t"}); !slices.Equal(got, []string{"public.t", "shop.t", "crm.t"}) {
		t.Errorf("without a schema: %q", got)
	}
	if got := qualifier.Names(&schema.Table{Schema: "hr", Name: "t"}); !slices.Equal(got, []string{"hr.t"}) {
		t.Errorf("with a schema: %q", got)
	}
}

func TestStaleReportsOnlyWhatIsSurelyGone(t *testing.T) {
	source := pipeline.TablesOf(&schema.Catalog{Tables: []*schema.Table{{Schema: "shop", Name: "t"}}})
	list := mustCompile(t, "shop.t", `shop\.gone`, "shop.gon.", "shop.gone.*", "other.gone", "gone")

	problems := Stale(list, source, "tables", schema.Location{})
	if len(problems) != 1 {
		t.Fatalf("got %+v", problems)
	}
	if got := problems[0]; got.Table.String() != "shop.gone" || got.Object != "tables" || got.Source != "absent" {
		t.Errorf("got %+v", got)
	}
}
