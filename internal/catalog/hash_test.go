package catalog

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

// skippedFields do not count, or lead back to a type that is visited already.
var skippedFields = []string{"Location", "ChangedAt", "Sub", "Template"}

// eachLeaf sets each field below a value in turn, and calls changed while it is set.
func eachLeaf(value reflect.Value, path string, changed func(path string)) {
	old := reflect.New(value.Type()).Elem()
	old.Set(value)
	defer value.Set(old)

	switch value.Kind() {
	case reflect.Struct:
		for i := range value.NumField() {
			if name := value.Type().Field(i).Name; !slices.Contains(skippedFields, name) {
				eachLeaf(value.Field(i), path+"."+name, changed)
			}
		}
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		eachLeaf(value.Index(0), path, changed)
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		eachLeaf(value.Elem(), path, changed)
	case reflect.String:
		value.SetString("x")
		changed(path)
	case reflect.Bool:
		value.SetBool(true)
		changed(path)
	default:
		value.SetInt(7)
		changed(path)
	}
}

func TestEveryFieldOfATableCounts(t *testing.T) {
	table := &schema.Table{}
	catalog := &schema.Catalog{Tables: []*schema.Table{table}}
	seen := map[string]string{Hash(catalog): "nothing"}
	eachLeaf(reflect.ValueOf(table).Elem(), "", func(path string) {
		hash := Hash(catalog)
		if other, repeated := seen[hash]; repeated {
			t.Errorf("%s has the digest of %s", path, other)
		}
		seen[hash] = path
	})
}

func TestHashIsFrozen(t *testing.T) {
	catalog := &schema.Catalog{Engine: schema.MySQL, Charset: "utf8mb4", Tables: []*schema.Table{
		{Name: "plain", Columns: []schema.Column{{Name: "id", Type: "int", NotNull: true}}},
		{
			Schema:  "shop",
			Name:    "orders",
			Comment: "all of them",
			Columns: []schema.Column{{
				Name: "a", Type: "b", Default: "c", Generated: "d", Identity: "e", Charset: "f", Collation: "g", Clauses: "h", Comment: "i",
				Stored: true, DefaultOnNull: true,
			}},
			Constraints: []schema.Constraint{
				{Name: "pk", Kind: schema.PrimaryKey, Columns: []string{"a"}, Prefixes: []int{4}, Rely: true},
				{Kind: schema.ForeignKey, References: &schema.Reference{Table: schema.Name{Name: "plain"}, OnDelete: "CASCADE"}},
				{Kind: schema.Check, Expression: "a > 0", NotValidated: true},
			},
			Indexes: []schema.Index{{
				Name: "x", Where: "a > 1", Method: "hash", Unique: true,
				Parts: []schema.IndexPart{{Column: "a", Prefix: 300}, {Expression: "lower(a)"}},
			}},
		},
	}}
	const want = "d64949d15ac9371120c7181fe7a5068d"
	if got := Hash(catalog); got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	catalog.ReadAt = time.Now()
	catalog.Tables[0].ChangedAt = time.Now()
	catalog.Tables[0].Location.Line = 3
	if Hash(catalog) != want {
		t.Error("where and when it was read counts")
	}
}
