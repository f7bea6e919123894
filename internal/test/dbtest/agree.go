package dbtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

// Agree fails the test for each field in which two readings' tables, types and
// publications differ. Expressions are compared by what normalize makes of them.
func Agree(t testing.TB, want, got *schema.Catalog, normalize func(string) string) {
	t.Helper()
	for _, difference := range Differences(t, want, got, normalize) {
		t.Errorf("%s", difference)
	}
}

// Differences describes the fields for which Agree would fail.
func Differences(t testing.TB, want, got *schema.Catalog, normalize func(string) string) []string {
	t.Helper()
	wantFields := flatten(t, want, normalize)
	gotFields := flatten(t, got, normalize)

	var differences []string
	all := maps.Clone(wantFields)
	maps.Copy(all, gotFields)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if wantFields[path] != gotFields[path] {
			differences = append(differences, fmt.Sprintf("%s: want %q, got %q", path, wantFields[path], gotFields[path]))
		}
	}
	return differences
}

// expressionFields hold SQL, which each reading may word in its own way.
var expressionFields = []string{"default", "generated", "expression", "where", "interval", "clauses"}

// flatten gives each value of a catalog by its path. It walks the JSON form, so that a new field is compared unasked.
func flatten(t testing.TB, catalog *schema.Catalog, normalize func(string) string) map[string]string {
	t.Helper()
	text, err := json.Marshal(schema.Catalog{
		Tables:       catalog.Tables,
		Types:        catalog.Types,
		Collations:   catalog.Collations,
		Publications: catalog.Publications,
		Gaps:         catalog.Gaps,
	})
	if err != nil {
		t.Fatal(err)
	}
	var tree any
	if err := json.Unmarshal(text, &tree); err != nil {
		t.Fatal(err)
	}

	f := flattener{values: map[string]string{}, normalize: normalize}
	f.walk("", "", tree)
	return f.values
}

type flattener struct {
	values    map[string]string
	normalize func(string) string
}

// walk records a node of decoded JSON; field is the key that it, or its list, stands under.
func (f flattener) walk(path, field string, node any) {
	switch node := node.(type) {
	case nil:
	case map[string]any:
		delete(node, "changed_at") // only some readings can know it
		for key, child := range node {
			f.walk(path+"/"+key, key, child)
		}
	case []any:
		f.walkList(path, field, node)
	default:
		text := fmt.Sprint(node)
		if slices.Contains(expressionFields, field) {
			text = f.normalize(text)
		}
		f.values[path] = text
	}
}

// walkList files named things under their names. Of those, only columns have an order that matters.
func (f flattener) walkList(path, field string, items []any) {
	taken := map[string]bool{}
	for i, item := range items {
		label := strconv.Itoa(i)
		if object, isObject := item.(map[string]any); isObject && object["name"] != nil {
			label = fmt.Sprint(object["name"])
			if owner, _ := object["schema"].(string); owner != "" {
				label = owner + "." + label
			}
			if field == "columns" {
				object["position"] = i
			}
		}
		for taken[label] { // a namesake must not hide another
			label += "'"
		}
		taken[label] = true
		f.walk(path+"/"+label, field, item)
	}
}
