package baseline

import (
	"reflect"
	"testing"
)

// FuzzBaseline checks that whatever opens can be written anew, and then accepts the same.
func FuzzBaseline(f *testing.F) {
	f.Add(frozenBaseline(f))
	f.Add(annotated)
	f.Add("format_version = 1\n[[accept]] # why\nrule = 'type-loss'\nreason = '''\n[[accept]]\nrule = 1'''\nowners = [\n'a',\n]\nexpires = 2030-01-01\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse("b.toml", text)
		if err != nil {
			return
		}
		for _, entry := range file.Entries {
			entry.Set(entry.Facts)
		}

		again, err := Parse("b.toml", file.String())
		if err != nil {
			t.Fatalf("%v in:\n%s", err, file)
		}
		if !reflect.DeepEqual(values(again), values(file)) {
			t.Errorf("the entries differ in:\n%s", file)
		}
	})
}
