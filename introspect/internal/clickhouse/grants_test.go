package clickhouse_test

import (
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestGrantsTellWhetherTablesMayBeHidden(t *testing.T) {
	tests := []struct {
		grants        string
		gaps, caveats int
	}{
		{grants: "GRANT SHOW ON ods.* TO reader"},
		{grants: "GRANT SHOW TABLES, SHOW COLUMNS ON `ods`.* TO reader"},
		{grants: "GRANT CHECK, SELECT, INSERT ON *.* TO reader"},
		{grants: "GRANT SELECT ON ods.t TO reader", gaps: 1},
		{grants: "GRANT SOURCES ON *.* TO reader\nGRANT SHOW ON x.* TO reader", gaps: 1},
		{grants: "GRANT SHOW ON *.* TO reader\nREVOKE SHOW ON ods.hr FROM reader", caveats: 1},
		{grants: "GRANT analysts TO reader", caveats: 1},
		{grants: "", caveats: 1},
	}
	for _, test := range tests {
		s := oneTable()
		s.grants = test.grants
		catalog := s.mustRead(t, schema.ClickHouse)
		if len(catalog.Gaps) != test.gaps || len(catalog.Caveats) != test.caveats {
			t.Errorf("%q: got %+v and %+v", test.grants, catalog.Gaps, catalog.Caveats)
		}
	}
}
