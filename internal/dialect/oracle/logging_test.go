package oracle

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

// The expected names, values and states are spelled out, because fingerprints depend on their text.

func TestServerLogging(t *testing.T) {
	off := schema.Supplemental{Minimal: schema.Off, PrimaryKey: schema.Off}
	tests := []struct {
		name           string
		logging        schema.Logging
		wrong, unknown []string
	}{
		{"nothing read", schema.Logging{}, nil, []string{"supplemental logging", "ARCHIVELOG mode and FORCE LOGGING"}},
		{"tables read", schema.Logging{GroupsRead: true, Archive: schema.On}, nil, []string{"supplemental logging above the table level"}},
		{
			"all off",
			schema.Logging{GroupsRead: true, Archive: schema.Off, Database: off},
			[]string{"LOG_MODE=NOARCHIVELOG", "SUPPLEMENTAL_LOG_DATA_MIN=NO"},
			nil,
		},
		{"on in the PDB", schema.Logging{GroupsRead: true, Archive: schema.On, Database: off, PDB: schema.Supplemental{Minimal: schema.On}}, nil, nil},
	}
	for _, test := range tests {
		settings, caveats := serverLogging(&schema.Catalog{Logging: test.logging})
		var wrong, unknown []string
		for _, setting := range settings {
			wrong = append(wrong, setting.Name+"="+setting.Is)
		}
		for _, caveat := range caveats {
			unknown = append(unknown, caveat.What)
		}
		if !slices.Equal(wrong, test.wrong) || !slices.Equal(unknown, test.unknown) {
			t.Errorf("%s: got %q and %q, want %q and %q", test.name, wrong, unknown, test.wrong, test.unknown)
		}
	}
}

func TestTableLogging(t *testing.T) {
	const (
		logKey   = ", SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS"
		logGroup = ", SUPPLEMENTAL LOG GROUP g (b, c) ALWAYS"
	)
	tests := []struct {
		name, items string
		ofSchema    schema.State
		want        dialect.Logged
	}{
		{"none", "", schema.Off, dialect.Logged{State: "no supplemental logging"}},
		{"schema not read", "", "", dialect.Logged{State: "no supplemental logging", Doubtful: true}},
		{"conditional group", ", SUPPLEMENTAL LOG GROUP g (b)", schema.Off, dialect.Logged{State: "no supplemental logging"}},
		{"key of the schema", ", PRIMARY KEY (a)", schema.On, dialect.Logged{State: "primary key logging", Columns: []string{"A"}}},
		{
			"unique key with a NOT NULL column",
			", PRIMARY KEY (a) DISABLE, UNIQUE (c), UNIQUE (b, c)" + logKey, schema.Off,
			dialect.Logged{State: "primary key logging", Columns: []string{"B", "C"}},
		},
		{"no key", logKey, schema.Off, dialect.Logged{State: "primary key logging", All: true}},
		{"named group", logGroup, "", dialect.Logged{State: "log group (B, C)", Columns: []string{"B", "C"}, FixedList: true}},
		{
			"named group and no key",
			logGroup + logKey, schema.Off,
			dialect.Logged{State: "log group (B, C) and primary key logging", Columns: []string{"B", "C"}, FixedList: true, Doubtful: true},
		},
	}
	for _, test := range tests {
		cat := dialecttest.Read(t, Dialect, "CREATE TABLE app.t (a DATE, b DATE NOT NULL, c DATE"+test.items+")")
		cat.Logging = schema.Logging{
			GroupsRead: true,
			Database:   schema.Supplemental{PrimaryKey: schema.Off},
			Schemas: []schema.SchemaLogging{
				{Schema: "APP", Supplemental: schema.Supplemental{PrimaryKey: test.ofSchema}},
				{Schema: "OTHER", Supplemental: schema.Supplemental{All: schema.On}},
			},
		}
		test.want.Known = true
		if got := tableLogging(cat, cat.Tables[0]); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", test.name, got, test.want)
		}
	}
}

func TestNologgingBypassesTheLog(t *testing.T) {
	tests := []struct {
		logging            schema.Logging
		bypasses, doubtful bool
	}{
		{schema.Logging{}, false, false},
		{schema.Logging{GroupsRead: true}, true, true},
		{schema.Logging{Force: schema.Off}, true, false},
		{schema.Logging{Force: schema.On, GroupsRead: true}, false, false},
	}
	for _, test := range tests {
		got := tableLogging(&schema.Catalog{Logging: test.logging}, &schema.Table{Unlogged: true})
		if (got.Bypass != "") != test.bypasses || got.BypassDoubtful != test.doubtful {
			t.Errorf("%+v: got %+v", test.logging, got)
		}
	}
}

func TestEnsureLogging(t *testing.T) {
	table := &schema.Table{Name: "T", Constraints: []schema.Constraint{{Kind: schema.PrimaryKey, Columns: []string{"A", "B"}}}}
	var many []string
	for i := range 33 {
		many = append(many, fmt.Sprint("C", i))
	}

	tests := []struct {
		columns, want []string
	}{
		{nil, []string{"all of 0"}},
		{[]string{"B"}, []string{"primary key of 0"}},
		{[]string{"B", "C"}, []string{"columns of 2"}},
		{many, []string{"columns of 32", "columns of 1"}},
	}
	for _, test := range tests {
		var got []string
		for _, op := range ensureLogging(table, test.columns) {
			group := op.(change.AddLogGroup).Group
			got = append(got, fmt.Sprintf("%s of %d", group.Kind, len(group.Columns)))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q: got %q, want %q", test.columns, got, test.want)
		}
	}
}

func TestSchemaCommand(t *testing.T) {
	for level, want := range map[schema.Supplemental]string{
		{}:                      "",
		{PrimaryKey: schema.On}: "ADD SCHEMATRANDATA APP",
		{All: schema.On}:        "ADD SCHEMATRANDATA APP ALLCOLS",
	} {
		if got := schemaCommand(schema.SchemaLogging{Schema: "APP", Supplemental: level}); got != want {
			t.Errorf("%+v: got %q, want %q", level, got, want)
		}
	}
}
