package catalog

import (
	"reflect"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

// eachLeaf sets each field below a value in turn, and calls changed while it is set.
func eachLeaf(v reflect.Value, path string, changed func(path string)) {
	old := reflect.New(v.Type()).Elem()
	old.Set(v)
	defer v.Set(old)
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if name := v.Type().Field(i).Name; name != "Location" && name != "ChangedAt" && name != "Sub" && name != "Template" {
				eachLeaf(v.Field(i), path+"."+name, changed)
			}
		}
		return
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		eachLeaf(v.Index(0), path, changed)
		return
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		eachLeaf(v.Elem(), path, changed)
		return
	case reflect.String:
		v.SetString("x")
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.SetInt(7)
	}
	changed(path)
}

func TestEveryFieldOfATableCounts(t *testing.T) {
	table := &schema.Table{}
	catalog := &schema.Catalog{Tables: []*schema.Table{table}}
	empty := Hash(catalog)
	seen := map[string]string{empty: "nothing"}
	eachLeaf(reflect.ValueOf(table).Elem(), "", func(path string) {
		if other, repeated := seen[Hash(catalog)]; repeated {
			t.Errorf("%s has the digest of %s", path, other)
		}
		seen[Hash(catalog)] = path
	})
	table.Location.Line, table.ChangedAt, catalog.ReadAt = 3, time.Now(), time.Now()
	if Hash(catalog) != empty {
		t.Error("where and when it was read counts")
	}
}
