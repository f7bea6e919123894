package match_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/match/matchtest"
)

func firstFacts(t *testing.T, source, target string, options match.Options) *match.Facts {
	t.Helper()
	return matchtest.Build(t, source, target, options).Tables[0].Examine()
}

func TestDestinations(t *testing.T) {
	tests := []struct{ name, source, target, want string }{
		{"exact name first", `CREATE TABLE t (a int);`, `CREATE TABLE "T" (a int); CREATE TABLE t (a int);`, "t"},
		{"ignoring case", `CREATE TABLE t (a int);`, `CREATE TABLE "T" (a int);`, "T"},
		{"two candidates", `CREATE TABLE ab (a int);`, `CREATE TABLE "AB" (a int); CREATE TABLE "Ab" (a int);`, "2 rivals"},
		{"a twin claims it too", `CREATE TABLE ab (a int); CREATE TABLE "AB" (a int);`, `CREATE TABLE "Ab" (a int);`, "1 rivals"},
		{"a twin owns it", `CREATE TABLE ab (a int); CREATE TABLE "AB" (a int);`, `CREATE TABLE "AB" (a int);`, "0 rivals"},
		{"one schema each", `CREATE TABLE a.t (a int);`, `CREATE TABLE b.t (a int);`, "b.t"},
	}
	for _, test := range tests {
		tables := matchtest.Build(t, "postgres:"+test.source, "postgres:"+test.target, match.Options{}).Tables
		// The name in lower case sorts last.
		destination := tables[len(tables)-1].Destinations[0]
		got := fmt.Sprint(len(destination.Rivals), " rivals")
		if destination.Target != nil {
			got = destination.Target.ID().String()
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestColumnPairs(t *testing.T) {
	const source = "mysql: CREATE TABLE t (id int, a int, b int);"
	const target = "mysql: CREATE TABLE t (ID int, x int, a int);"
	mapped := match.Options{Mappings: []match.Mapping{{Source: "t", Columns: map[string]string{"b": "x"}, Omit: []string{"A"}}}}
	tests := []struct {
		name    string
		target  string
		options match.Options
		want    []int
	}{
		{"by name", target, match.Options{}, []int{0, 2, -1, 1}},
		{"by a mapping", target, mapped, []int{0, -1, 1, 2}},
		{"by position", "mysql: CREATE TABLE t (id int, x int, b int);", matchtest.Options("mysql-replication"), []int{0, 1, 2}},
	}
	for _, test := range tests {
		var positions []int
		for _, column := range firstFacts(t, source, test.target, test.options).Pairs[0].Columns {
			positions = append(positions, column.Position)
		}
		if !slices.Equal(positions, test.want) {
			t.Errorf("%s: the positions are %v, not %v", test.name, positions, test.want)
		}
	}
}

func TestKeyFaults(t *testing.T) {
	const source = "postgres: CREATE TABLE t (id int PRIMARY KEY, v int NOT NULL);"
	tests := []struct {
		pipeline, target string
		want             match.KeyFaultKind
		culprits         string
	}{
		{"", "postgres: CREATE TABLE t (id int PRIMARY KEY, v int);", match.KeyFits, ""},
		{"", "postgres: CREATE TABLE t (id int, v int);", match.NoKeyScans, ""},
		{"postgres-logical", "postgres: CREATE TABLE t (id int, v int);", match.NoKeyRefused, ""},
		{"", "postgres: CREATE TABLE t (id int, v int, x int PRIMARY KEY);", match.KeyUnsent, "x"},
		{"goldengate", "postgres: CREATE TABLE t (id int, v int, x int);", match.PseudoKeyUnsent, "x"},
		{"", "postgres: CREATE TABLE t (id int, v int PRIMARY KEY);", match.KeyRepeats, ""},
		{"", "postgres: CREATE TABLE t (id int, v int, PRIMARY KEY (id, v));", match.OtherKeyLeavesRows, "v"},
		{"postgres-logical", "postgres: CREATE TABLE t (id int, v int, PRIMARY KEY (id, v));", match.OtherKeyUnlogged, "v"},
		{"", "clickhouse: CREATE TABLE t (id Int32, v Int32) ENGINE = MergeTree ORDER BY id;", match.WarehouseAppends, ""},
		{"", "clickhouse: CREATE TABLE t (id Int32, v Int32) ENGINE = ReplacingMergeTree ORDER BY v;", match.WarehouseKeyRepeats, ""},
		{"", "clickhouse: CREATE TABLE t (id Int32, v Int32) ENGINE = ReplacingMergeTree PARTITION BY v ORDER BY id;",
			match.WarehouseKeyPerPartition, "v"},
	}
	for _, test := range tests {
		fault := firstFacts(t, source, test.target, matchtest.Options(test.pipeline)).Pairs[0].KeyFault
		if fault.Kind != test.want || strings.Join(fault.Culprits, " ") != test.culprits {
			t.Errorf("%s through %q: got %+v, want kind %d with %q", test.target, test.pipeline, fault, test.want, test.culprits)
		}
	}
}

func TestLoggingFaults(t *testing.T) {
	const minimal = "oracle: ALTER DATABASE ADD SUPPLEMENTAL LOG DATA; "
	const keyLogged = minimal + "CREATE TABLE t (id INT PRIMARY KEY, v INT NOT NULL, SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS);"
	const sameKey = "oracle: CREATE TABLE t (id INT PRIMARY KEY, v INT NOT NULL);"
	tests := []struct {
		name, source, target string
		want                 match.LoggingFault
	}{
		{"the key is logged", keyLogged, sameKey, match.LoggingFault{}},
		{"nothing is logged", minimal + "CREATE TABLE t (id INT PRIMARY KEY, v INT);", sameKey,
			match.LoggingFault{Kind: match.LogsNoKey, Columns: []string{"ID"}}},
		{"the target's key needs more", keyLogged, "oracle: CREATE TABLE t (id INT, v INT, PRIMARY KEY (id, v));",
			match.LoggingFault{Kind: match.LogsTooFew, Columns: []string{"V"}}},
		{"loads bypass the log", minimal + "CREATE TABLE t (id INT PRIMARY KEY, v INT) NOLOGGING;", sameKey,
			match.LoggingFault{Kind: match.LogBypassed}},
	}
	for _, test := range tests {
		if got := firstFacts(t, test.source, test.target, matchtest.Options("goldengate")).Logging; !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v, want %+v", test.name, got, test.want)
		}
	}
}

func TestLossesAreSortedByCause(t *testing.T) {
	columns := firstFacts(t,
		"mysql: CREATE TABLE t (a bigint, b varchar(9), c int) CHARSET utf8mb4;",
		"mysql: CREATE TABLE t (a int, b varchar(9), c int) CHARSET latin1;", match.Options{}).Pairs[0].Columns
	if types := columns[0].Types; len(types.TypeLosses) != 1 || len(types.CharsetLosses) != 0 {
		t.Errorf("the narrower number has %+v", types)
	}
	if types := columns[1].Types; len(types.TypeLosses) != 0 || len(types.CharsetLosses) != 1 {
		t.Errorf("the Latin text has %+v", types)
	}
	if !columns[2].Types.Unchanged() {
		t.Errorf("the same type has %+v", columns[2].Types)
	}
}

func TestFarOffGapsAreNotUrgent(t *testing.T) {
	const source = "oracle: CREATE TABLE t (d DATE NOT NULL);"
	const target = "oracle: CREATE TABLE t (d DATE NOT NULL) PARTITION BY RANGE (d) (PARTITION p VALUES LESS THAN (DATE '2027-01-01'));"
	for year, urgent := range map[int]bool{2026: false, 2027: true} {
		options := match.Options{AsOf: time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC), Horizon: 24 * time.Hour}
		if got := firstFacts(t, source, target, options).Pairs[0].Partitions; len(got.Gaps) != 1 || got.Urgent != urgent {
			t.Errorf("in %d there are %d gaps, and Urgent is %v", year, len(got.Gaps), got.Urgent)
		}
	}
}
