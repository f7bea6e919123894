package baseline

import (
	"os"
	"testing"
)

func FuzzBaseline(f *testing.F) {
	frozen, err := os.ReadFile("../../../fixtures/formats/baseline-v1.toml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(frozen))
	f.Add("format_version = 1\n[[accept]] # why\nrule = 'type-loss'\nreason = '''\n[[accept]]\nrule = 1'''\nowners = [\n'a',\n]\nexpires = 2030-01-01\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse("b.toml", text)
		if err != nil {
			return
		}
		for _, e := range file.Entries {
			e.Set(e.Facts)
		}
		if again, err := Parse("b.toml", file.String()); err != nil || len(again.Entries) != len(file.Entries) {
			t.Errorf("%v in:\n%s", err, file)
		}
	})
}
