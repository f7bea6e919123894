package goldengate

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// showRoute lists the stages, with the fix of each that does not pass, and then the named targets.
func showRoute(route pipeline.Route) string {
	if route.Excluded {
		return "excluded"
	}
	var parts []string
	for _, stage := range route.Stages {
		if stage.Passes {
			parts = append(parts, stage.Name)
		} else {
			parts = append(parts, "["+stage.Fix[0].Run+"]")
		}
	}
	for _, delivery := range route.Deliveries {
		if delivery.Target.Name != "" {
			parts = append(parts, delivery.Target.String())
		}
	}
	return strings.Join(parts, " > ")
}

func TestRouteStages(t *testing.T) {
	const extractOther = "EXTRACT e\nEXTTRAIL ./a\nTABLE shop.other;\n"
	tests := []struct {
		name  string
		files map[string]string
		want  string
	}{
		{name: "no files"},
		{name: "a whole chain", files: parameters(replicatAll, pumpAll, extractAll), want: "Extract E > pump P > Replicat R > DW.ORDERS"},
		{name: "a pump by its trail", files: parameters(extractAll, "EXTRACT p\nRMTTRAIL ./b\nTABLE shop.*;"), want: "Extract E > pump P"},
		{name: "past the pump", files: parameters("EXTRACT e\nRMTTRAIL ./a\nTABLE shop.*;", "EXTRACT p\nPASSTHRU\nTABLE hr.*;"), want: "Extract E"},
		{name: "not captured", files: parameters("EXTRACT x\nTABLE hr.*;", extractOther), want: "[add to b.prm: TABLE SHOP.ORDERS;]"},
		{name: "not mapped", files: parameters("REPLICAT r\nMAP shop.other, TARGET dw.other;"), want: "[add to a.prm: MAP SHOP.ORDERS, TARGET DW.ORDERS;]"},
		{name: "renamed", files: parameters("EXTRACT e\nTABLE shop.*, TARGET x.old_*;", "REPLICAT r\nMAP x.*, TARGET dw.*;"), want: "Extract E > Replicat R > DW.OLD_ORDERS"},
		{name: "two targets", files: parameters(replicatAll + "MAP shop.orders, TARGET dw.copy;"), want: "Replicat R > DW.ORDERS > DW.COPY"},
		{name: "a table for exceptions", files: parameters(replicatAll + "MAP shop.*, TARGET dw.failed, EXCEPTIONSONLY;"), want: "Replicat R > DW.ORDERS"},
		{name: "a first load", files: parameters(extractOther, "EXTRACT l\nSOURCEISTABLE\nRMTTASK REPLICAT, GROUP r\nTABLE shop.*;", replicatAll), want: "[add to a.prm: TABLE SHOP.ORDERS;]"},

		{name: "excluded", files: parameters(extractAll+"TABLEEXCLUDE shop.ord*", replicatAll), want: "excluded"},
		{name: "excluded from another trail", files: parameters(extractAll + "EXTTRAIL ./c\nTABLEEXCLUDE shop.orders"), want: "Extract E"},
		{name: "excluded by the Replicat", files: parameters(extractOther, replicatAll+"SCHEMAEXCLUDE shop"), want: "excluded"},
		{
			name:  "exclusions for wildcards only",
			files: map[string]string{"GLOBALS": "EXCLUDEWILDCARDOBJECTSONLY", "e.prm": "EXTRACT e\nTABLEEXCLUDE shop.*\nTABLE shop.orders;"},
			want:  "Extract E",
		},
		{name: "another container is excluded", files: parameters("EXTRACT e\nCATALOGEXCLUDE test\nTABLE *.shop.*;"), want: "Extract E"},
		{
			name:  "another container is mapped",
			files: parameters("EXTRACT e\nSOURCECATALOG live\nTABLE shop.*;", "REPLICAT r\nMAP test.shop.*, TARGET dw.*;"),
			want:  "Extract E > [add to b.prm: MAP LIVE.SHOP.ORDERS, TARGET DW.ORDERS;]",
		},
	}
	for _, test := range tests {
		if got := showRoute(site{files: test.files}.route(t)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestRouteProblems(t *testing.T) {
	const partitioned = `CREATE TABLE shop.orders (id NUMBER) PARTITION BY RANGE (id) INTERVAL (10)
		(PARTITION p1 VALUES LESS THAN (10), PARTITION p2 VALUES LESS THAN (20));`
	tests := []struct {
		site site
		want string
	}{
		{site: site{files: parameters("TABLE shop.orders, COLSEXCEPT (id);")}, want: "key-left-out(Extract|ID|left out|)"},
		{site: site{files: parameters("TABLE shop.orders, KEYCOLS (note), COLSEXCEPT (id);")}},
		{
			site: site{target: ordersDDL, files: parameters("TABLE shop.orders, COLS (id, note);", "MAP shop.*, TARGET shop.*;")},
			want: "unlisted-column(COLS|TOTAL|not listed|)?",
		},
		{site: site{target: ordersDDL, files: parameters("TABLE shop.orders, COLSEXCEPT (total);", "MAP shop.*, TARGET shop.*;")}},
		{site: site{files: parameters("TABLE shop.orders, COLMAP (a = id);")}, want: "opaque-clause(Extract||COLMAP|)?"},
		{site: site{files: parameters("MAP shop.*, TARGET dw.*, SQLEXEC (ID x);")}, want: "opaque-clause(Replicat||SQLEXEC|)?"},
		{site: site{files: parameters("MAP shop.*, TARGET dw.*, COLMAP (a = id * total);")}, want: "computed-column(Replicat|a|id, total|)?"},
		{site: site{files: parameters(replicatAll + "MAP shop.orders, TARGET dw.orders;")}, want: "mapped-twice(Replicat R||mapped twice|)?"},
		{site: site{files: parameters(replicatAll + "ALLOWDUPTARGETMAP\nMAP shop.orders, TARGET dw.orders;")}},
		{site: site{source: partitioned, files: parameters(extractAll + "PARTITION shop.orders.p1;")}, want: "unnamed-partition(Extract E||P2|)"},
		{
			site: site{source: partitioned, files: parameters(extractAll + "PARTITION shop.orders.p*;")},
			want: "unnamed-partition(Extract E||the partitions that Oracle adds by itself|)",
		},
		{site: site{source: partitioned, files: parameters(extractAll + "PARTITION shop.orders.*;")}},
	}
	for _, test := range tests {
		if got := facts(test.site.route(t).Problems); got != test.want {
			t.Errorf("%q: got %s, want %s", test.site.files, got, test.want)
		}
	}
}

func TestSupportMode(t *testing.T) {
	built, table := site{}.build(t)
	for mode, want := range map[string]string{
		"PLSQL":  "",
		"NONE":   "unsupported-table(||support mode NONE|)",
		"ID KEY": "fetched-table(||support mode ID KEY|)?",
	} {
		table.SupportMode = mode
		if got := facts(built.Route(table).Problems); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAStatementGivesEveryTableTheSameMessage(t *testing.T) {
	built, table := site{files: parameters("MAP shop.*, TARGET dw.*, SQLEXEC (ID x), SQLEXEC (ID y);")}.build(t)
	for range 2 {
		if got := built.Route(table).Problems[0].Message; !strings.HasPrefix(got, "ORDERS has SQLEXEC in Replicat,") {
			t.Error(got)
		}
	}
}

func TestFilterColumnsMustBeLogged(t *testing.T) {
	tests := []struct {
		files map[string]string
		want  []string
	}{
		{files: parameters("TABLE shop.*, WHERE (total > 0);"), want: []string{"total"}},
		{files: parameters("TABLE shop.*, WHERE (total = @PRESENT AND total > 0);")},
		{files: parameters("TABLE shop.*, FETCHCOLS (total), FILTER (total > 0);"), want: []string{"total"}},
		{files: parameters("TABLE shop.*, FETCHCOLS (total), FETCHBEFOREFILTER, FILTER (total > 0);")},
		{files: parameters("TABLE shop.*, FETCHCOLS (*);", "MAP shop.*, TARGET dw.*, FILTER (total > 0);")},
		{files: parameters(`TABLE shop.*, WHERE ("NOTE" = "open");`), want: []string{"NOTE"}},
	}
	for _, test := range tests {
		if got := (site{files: test.files}).route(t).Needs; !slices.Equal(got, test.want) {
			t.Errorf("%q: got %q, want %q", test.files, got, test.want)
		}
	}
}

func TestDeliveryColumns(t *testing.T) {
	delivery := site{
		target:   "CREATE TABLE dw.orders (c_id NUMBER, remark VARCHAR2(30));",
		settings: pipeline.Settings{"format-release": "11.2"},
		files: parameters("REPLICAT r\nCOLMATCH PREFIX c_\nCOLMATCH NAMES remark = note\n" +
			`MAP shop.*, TARGET dw.*, COLMAP (a = "NOTE", b = "open", c = @UPPER (note));`),
	}.route(t).Deliveries[0]

	want := []pipeline.ColumnMap{{Target: "a", Source: "NOTE"}, {Target: "b"}, {Target: "c", Uses: []string{"note"}}}
	if !reflect.DeepEqual(delivery.Columns, want) || !delivery.OnlyListed {
		t.Errorf("got %+v", delivery)
	}
	for column, want := range map[string]string{"ID": "C_ID", "NOTE": "remark", "TOTAL": "TOTAL"} {
		if got := delivery.Rename(column); got != want {
			t.Errorf("%s is looked for as %s, want %s", column, got, want)
		}
	}
}

func TestBinding(t *testing.T) {
	const assumes = replicatAll + "ASSUMETARGETDEFS"
	extract := func(format string) string {
		return "EXTRACT e\nEXTTRAIL ./a, FORMAT RELEASE " + format + "\nTABLE shop.*;"
	}
	oldPump := "EXTRACT p\nRMTTRAIL ./b, FORMAT RELEASE 12.1\nTABLE shop.*;"
	tests := []struct {
		site site
		want pipeline.Binding
	}{
		{site: site{}, want: pipeline.BindingUnknown},
		{site: site{files: parameters(replicatAll)}, want: pipeline.ByName},
		{site: site{files: parameters(assumes)}, want: pipeline.BindingUnknown},
		{site: site{files: parameters(extract("12.1"), assumes)}, want: pipeline.ByPosition},
		{site: site{files: parameters(extract("12.2"), assumes)}, want: pipeline.ByName},
		{site: site{files: parameters(extract("19"), assumes+" OVERRIDE")}, want: pipeline.ByPosition},
		{site: site{files: parameters(extract("19"), oldPump, assumes)}, want: pipeline.ByPosition},
		{site: site{files: parameters(extract("12.1"), assumes), settings: pipeline.Settings{"format-release": "19.1"}}, want: pipeline.ByName},
		{site: site{settings: pipeline.Settings{"assumetargetdefs": "override"}}, want: pipeline.ByPosition},
	}
	for _, test := range tests {
		if got := test.site.route(t).Deliveries[0].Binding; got != test.want {
			t.Errorf("%+v: got %d, want %d", test.site, got, test.want)
		}
	}
}

func TestManyMapsStayLinear(t *testing.T) {
	const few, many = 500, 5000
	for _, line := range []string{"MAP shop.t%d_x, TARGET shop.t%[1]d_x;\n", "MAP shop.t%d_*, TARGET shop.*;\nPARTITION shop.t%[1]d_x.*;\n"} {
		// Ten times the tables would take a hundred times as long if each tried every line.
		small := timeRouting(t, line, few)
		large := timeRouting(t, line, many)
		if large > 50*small && large > time.Second {
			t.Errorf("%q takes %s for %d tables and %s for %d", line, small, few, large, many)
		}
	}
}

// timeRouting gives the best of three times for tables that have a line each.
func timeRouting(t *testing.T, line string, count int) time.Duration {
	in := site{}.input(t)
	in.Source.Catalog.Tables = nil
	var file strings.Builder
	for i := range count {
		table := &schema.Table{Schema: "SHOP", Name: fmt.Sprintf("T%d_X", i), Partitioning: &schema.Partitioning{}}
		in.Source.Catalog.Tables = append(in.Source.Catalog.Tables, table)
		fmt.Fprintf(&file, line, i)
	}
	in.Files = []pipeline.File{{Name: "r.prm", Text: "REPLICAT r\n" + file.String()}}

	best := time.Hour
	for range 3 {
		start := time.Now()
		built := mustBuild(t, in)
		for _, table := range in.Source.Catalog.Tables {
			if route := built.Route(table); route.Deliveries[0].Target != table.ID() {
				t.Fatalf("%s is not mapped", table.Name)
			}
		}
		best = min(best, time.Since(start))
	}
	return best
}
