package schema_test

import (
	"reflect"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

// fill sets every string below a value, and makes the slices and pointers that are missing.
// It works by reflection, so that a new field which Clone forgets fails the test.
func fill(value reflect.Value, text string, depth int) {
	const deepest = 10 // partitions nest without end
	if depth > deepest || !value.CanSet() {
		return
	}
	switch value.Kind() {
	case reflect.Struct:
		for i := range value.NumField() {
			fill(value.Field(i), text, depth+1)
		}
	case reflect.Slice:
		if value.IsNil() {
			value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		}
		fill(value.Index(0), text, depth+1)
	case reflect.Pointer:
		if value.IsNil() {
			value.Set(reflect.New(value.Type().Elem()))
		}
		fill(value.Elem(), text, depth+1)
	case reflect.String:
		value.SetString(text)
	case reflect.Int:
		value.SetInt(int64(len(text)))
	}
}

func TestCloneSharesNothing(t *testing.T) {
	var original, want schema.Table
	fill(reflect.ValueOf(&original).Elem(), "old", 0)
	fill(reflect.ValueOf(&want).Elem(), "old", 0)

	clone := original.Clone()
	if !reflect.DeepEqual(*clone, want) {
		t.Errorf("the clone differs: %+v", clone)
	}

	fill(reflect.ValueOf(clone).Elem(), "changed", 0)
	if !reflect.DeepEqual(original, want) {
		t.Errorf("a change to the clone reached the original: %+v", original)
	}
}
