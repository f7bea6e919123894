package live

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/schema"
)

func TestFromDefinitions(t *testing.T) {
	catalog, err := FromDefinitions(mysql.Syntax, &schema.Catalog{Engine: schema.MySQL}, []Definition{
		{Table: schema.Name{Schema: "shop", Name: "a"}, Statement: "CREATE TABLE a (id int)"},
		{Table: schema.Name{Schema: "shop", Name: "b"}, Problem: "denied"},
		{Table: schema.Name{Schema: "shop", Name: "c"}},
	})
	if err != nil || len(catalog.Tables) != 1 || len(catalog.Gaps) != 2 {
		t.Fatalf("got %+v, %v", catalog, err)
	}

	table := catalog.Tables[0]
	if table.Schema != "shop" || table.Location != (schema.Location{}) || table.Columns[0].Location != (schema.Location{}) {
		t.Errorf("got %+v", table)
	}
	for i, want := range []string{"the server gave no definition of b: denied", "the server gave no definition of c"} {
		if got := catalog.Gaps[i].Reason; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
