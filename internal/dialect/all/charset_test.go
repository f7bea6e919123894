package all

import (
	"maps"
	"testing"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func TestACharsetsNameDependsOnTheEngine(t *testing.T) {
	tests := []struct {
		engine schema.Engine
		name   string
		want   *value.Charset
	}{
		{schema.Oracle, "UTF8", value.CESU8},
		{schema.Postgres, "UTF8", value.UTF8},
		{schema.MySQL, "UTF8", value.UTF8},
		{schema.MySQL, "latin1", value.Windows1252},
		{schema.Postgres, "latin1", value.Latin1},
		{schema.Oracle, "latin1", value.Latin1},
		{schema.Oracle, "utf-8", value.UTF8},
		{schema.Oracle, "JA16SJISTILDE", value.ShiftJIS},
		{schema.MariaDB, "zhs16gbk", value.GBK},
		{schema.Postgres, "utf8mb3", value.BMP},
		{schema.Postgres, "", nil},
		{schema.Postgres, "no such", nil},
		{schema.ClickHouse, "UTF8", nil},
	}
	for _, test := range tests {
		d, err := For(test.engine)
		if err != nil {
			t.Fatal(err)
		}
		if got := d.FindCharset(test.name); got != test.want {
			t.Errorf("%q in %s: got %+v, want %+v", test.name, test.engine, got, test.want)
		}
	}
}

func TestEachDialectReadsTheCharsetNamesThatItWrites(t *testing.T) {
	for _, d := range All {
		if d.Charsets == nil {
			continue
		}
		for charset := range d.Charsets.Names {
			if name := d.Charsets.Name(charset); d.FindCharset(name) != charset {
				t.Errorf("%s reads %s as another character set", d.Engine, name)
			}
		}
	}
}

// Findings hash these names. Each was taken from MySQL or, where MySQL has none, from Oracle.
func TestNeutralCharsetNamesAreFrozen(t *testing.T) {
	frozen := map[*value.Charset]string{}
	for _, engine := range []schema.Engine{schema.Oracle, schema.MySQL} {
		d, err := For(engine)
		if err != nil {
			t.Fatal(err)
		}
		maps.Copy(frozen, d.Charsets.Names)
	}

	for charset, want := range frozen {
		if got := charset.NeutralName(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
