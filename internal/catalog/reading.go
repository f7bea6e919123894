package catalog

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"

	"github.com/driftcheck/driftcheck/schema"
)

// ReadingOf says how much of a database the release that read a catalog knew of. See schema.Catalog.Reading.
func ReadingOf(catalog *schema.Catalog) int {
	return cmp.Or(catalog.Reading, schema.LatestReading)
}

// AsReadBy returns a copy of a table or a catalog without what an earlier reading did not know of:
// the fields whose tag `reading` is later.
func AsReadBy[T schema.Table | schema.Catalog](reading int, definition *T) *T {
	known := definition
	if reading < secondReading && definition != nil {
		known = new(*definition)
		dropItemsOfSecondReading(known)
	}
	return withoutLaterFields(reflect.ValueOf(known), reading).Interface().(*T)
}

const secondReading = 2

// dropItemsOfSecondReading takes out of a shallow copy what the first reading did not list at all.
func dropItemsOfSecondReading[T schema.Table | schema.Catalog](definition *T) {
	switch definition := any(definition).(type) {
	case *schema.Catalog:
		definition.Types = slices.DeleteFunc(slices.Clone(definition.Types), func(t schema.UserType) bool { return t.Kind != "" })
	case *schema.Table:
		definition.Constraints = slices.DeleteFunc(slices.Clone(definition.Constraints), func(k schema.Constraint) bool {
			return k.LocksTable && NotNullColumn(definition, k.Expression) != nil
		})
	}
}

func withoutLaterFields(value reflect.Value, reading int) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	switch {
	case value.IsZero():
	case value.Kind() == reflect.Pointer:
		copied.Set(withoutLaterFields(value.Elem(), reading).Addr())
	case value.Kind() == reflect.Slice:
		copied.Set(reflect.MakeSlice(value.Type(), value.Len(), value.Len()))
		for i := range value.Len() {
			copied.Index(i).Set(withoutLaterFields(value.Index(i), reading))
		}
	case value.Kind() == reflect.Struct:
		clearLaterFields(copied, reading)
	}
	return copied
}

func clearLaterFields(structure reflect.Value, reading int) {
	for field, value := range structure.Fields() {
		since, _ := strconv.Atoi(field.Tag.Get("reading")) // a field with no tag has always been read
		switch {
		case !field.IsExported():
		case since > reading:
			value.SetZero()
		default:
			value.Set(withoutLaterFields(value, reading))
		}
	}
}
