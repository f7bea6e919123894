package change

import (
	"maps"
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestProgressAddsUpToTheCatalog(t *testing.T) {
	partitioned := definition("id")
	partitioned.Partitioning = &schema.Partitioning{}
	changes := []Change{
		create("a", "id", "x"),
		create("b", "id", "parent"),
		on("a", addKey("a_pkey", schema.PrimaryKey, "id")),
		on("b", addForeignKey("b_fkey", "parent", "a", "id")),
		on("a", RenameColumn{From: "id", To: "number"}),
		on("a", RenameTable{To: named("c")}),
		on("p", CreateTable{Table: partitioned}),
		create("p1", "id"),
		on("p", Attach{Child: named("p1")}),
		on("p", Attach{Child: named("p2"), Create: true}),
		on("p", AddColumn{Column: intColumn("y")}),
		on("p", Detach{Child: named("p2")}),
		on("p", DropTable{}),
	}

	editor := NewEditor(&schema.Catalog{}, postgres)
	followed := map[*schema.Table]bool{}
	for i, change := range changes {
		mustApply(t, editor, change)
		progress, isComplete := editor.Progress()
		if !isComplete {
			t.Fatalf("change %d asks for the whole catalog", i)
		}
		for _, replacement := range progress.Tables {
			delete(followed, replacement.Old)
			if replacement.New != nil {
				followed[replacement.New] = true
			}
		}

		got := sortedOutlines(slices.Collect(maps.Keys(followed)))
		want := sortedOutlines(build(t, postgres, changes[:i+1]...).Tables)
		if !slices.Equal(got, want) {
			t.Fatalf("after change %d:\n%q\nwant:\n%q", i, got, want)
		}
	}
}

func sortedOutlines(tables []*schema.Table) []string {
	var outlines []string
	for _, table := range tables {
		outlines = append(outlines, outlineTable(table))
	}
	slices.Sort(outlines)
	return outlines
}
