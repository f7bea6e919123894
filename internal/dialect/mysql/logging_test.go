package mysql

import (
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

// The words are spelled out here because fingerprints hash them.
func TestServerLogging(t *testing.T) {
	tests := []struct {
		logging   schema.Logging
		wrong     string
		isUnknown bool
	}{
		{schema.Logging{}, "", true},
		{schema.Logging{Binlog: schema.On, BinlogFormat: "ROW", BinlogRowImage: "FULL_NODUP"}, "", false},
		{schema.Logging{Binlog: schema.Off, BinlogFormat: "MIXED"}, "log_bin OFF ON", false},
		{schema.Logging{BinlogFormat: "MIXED"}, "binlog_format MIXED ROW", true},
		{
			schema.Logging{Binlog: schema.On, BinlogRowImage: "NOBLOB", BinlogRowValueOptions: "PARTIAL_JSON"},
			"binlog_row_image NOBLOB FULL, binlog_row_value_options PARTIAL_JSON empty", false,
		},
	}
	for _, test := range tests {
		settings, unknown := serverLogging(&schema.Catalog{Logging: test.logging})
		wrong := dialect.JoinEach(settings, ", ", func(s dialect.Setting) string { return s.Name + " " + s.Is + " " + s.Should })
		if wrong != test.wrong || (len(unknown) > 0) != test.isUnknown {
			t.Errorf("%+v: got %q and %+v", test.logging, wrong, unknown)
		}
	}
}

func TestAMinimalImageHasOnlyTheKey(t *testing.T) {
	cat := dialecttest.Read(t, Dialect, "CREATE TABLE keyed (id int PRIMARY KEY, a int); CREATE TABLE keyless (a int)")
	if got := tableLogging(cat, cat.Tables[0]); !got.All {
		t.Errorf("by default: %+v", got)
	}

	cat.Logging.BinlogRowImage = "MINIMAL"
	got := tableLogging(cat, cat.Tables[0])
	if got.All || !slices.Equal(got.Columns, []string{"id"}) || got.State != "binlog_row_image MINIMAL" {
		t.Errorf("with a key: %+v", got)
	}
	if got := tableLogging(cat, cat.Tables[1]); !got.All {
		t.Errorf("with no key: %+v", got)
	}
}
