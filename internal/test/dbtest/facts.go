package dbtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

// Agree fails the test for each field in which two readings' tables, types and
// publications differ. Expressions are compared by what essence makes of them.
func Agree(t testing.TB, want, got *schema.Catalog, essence func(string) string) {
	t.Helper()
	a, b := facts(t, want, essence), facts(t, got, essence)
	all := maps.Clone(a)
	maps.Copy(all, b)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if a[path] != b[path] {
			t.Errorf("%s: want %q, got %q", path, a[path], b[path])
		}
	}
}

// facts flattens a catalog to one value a path.
func facts(t testing.TB, c *schema.Catalog, essence func(string) string) map[string]string {
	var tree any
	text, err := json.Marshal(map[string]any{"tables": c.Tables, "types": c.Types, "publications": c.Publications, "gaps": c.Gaps})
	if err = cmp.Or(err, json.Unmarshal(text, &tree)); err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	var walk func(path, field string, node any)
	walk = func(path, field string, node any) {
		switch node := node.(type) {
		case nil:
		case map[string]any:
			for key, child := range node {
				if key != "changed_at" {
					walk(path+"/"+key, key, child)
				}
			}
		case []any:
			for i, child := range node {
				label := fmt.Sprint(i)
				if named, ok := child.(map[string]any); ok && named["name"] != nil {
					// Of the named things, only columns have an order that matters.
					if label = fmt.Sprint(named["name"]); field == "columns" {
						named["position"] = i
					}
				}
				walk(path+"/"+label, field, child)
			}
		default:
			if found[path] = fmt.Sprint(node); slices.Contains(strings.Fields("default generated expression where interval clauses"), field) {
				found[path] = essence(found[path])
			}
		}
	}
	walk("", "", tree)
	return found
}
