package goldengate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// Lines of a DEFGEN file.
const (
	idLine        = "ID    64 50 0 0 0 1 0 50 50 50 0 0 0 0 1 0 1 2\n"
	noteLine      = "NOTE  64 30 56 0 0 1 0 30 30 0 0 0 0 0 1 0 0 0\n"
	shortNoteLine = "NOTE  64 20 56 0 0 1 0 20 20 0 0 0 0 0 1 0 0 0\n"
	totalLine     = "TOTAL 64 50 92 0 0 1 0 50 50 50 0 0 0 0 1 0 0 2\n"
)

func definition(table string, columns ...string) string {
	return fmt.Sprintf("* a comment\nDefinition for table %s\nRecord length: 148\nColumns: %d\n%sEnd of definition\n",
		table, len(columns), strings.Join(columns, ""))
}

func TestStaleDefinitions(t *testing.T) {
	current := definition("SHOP.ORDERS", idLine, noteLine, totalLine)
	tests := []struct{ name, file, want string }{
		{name: "current", file: current},
		{name: "the last one counts", file: definition("SHOP.ORDERS", idLine) + current},
		{name: "another table", file: definition("SHOP.X", idLine), want: "table-undefined(a.def|||absent)"},
		{name: "added", file: definition("SHOP.ORDERS", idLine, noteLine), want: "column-added(a.def||TOTAL|absent)"},
		{name: "dropped", file: definition("SHOP.ORDERS", idLine, noteLine, totalLine, "X"+idLine), want: "column-dropped(a.def||absent|XID)"},
		{name: "moved", file: definition("SHOP.ORDERS", idLine, totalLine, noteLine), want: "column-misplaced(a.def||NOTE|TOTAL)"},
		{name: "widened", file: definition("SHOP.ORDERS", idLine, shortNoteLine, totalLine), want: "column-widened(a.def||VARCHAR2(30 BYTE)|20 bytes)"},
	}
	for _, test := range tests {
		route := site{files: map[string]string{"a.def": test.file, "r.prm": replicatAll + "SOURCEDEFS ./dirdef/a.def OVERRIDE"}}.route(t)
		if got := facts(route.Problems); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestWhichDefinitionsCount(t *testing.T) {
	const problem = "column-added(a.def||NOTE|absent)"
	stale := definition("SHOP.ORDERS", idLine)
	tests := []struct{ name, replicat, format, want string }{
		{name: "no Replicat", want: problem},
		{name: "no SOURCEDEFS", replicat: replicatAll, format: "12.1"},
		{name: "an old trail", replicat: replicatAll + "SOURCEDEFS a.def", format: "12.1", want: problem},
		{name: "an unknown trail", replicat: replicatAll + "SOURCEDEFS a.def", want: problem + "?"},
		{name: "a trail with definitions", replicat: replicatAll + "SOURCEDEFS a.def", format: "12.2"},
		{name: "the only file, under another name", replicat: replicatAll + "SOURCEDEFS b.def OVERRIDE", want: problem},
	}
	for _, test := range tests {
		given := site{files: map[string]string{"a.def": stale}, settings: pipeline.Settings{"format-release": test.format}}
		if test.replicat != "" {
			given.files["r.prm"] = test.replicat
		}
		if got := facts(given.route(t).Problems); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestSourceDefsIsFoundFromTheHome(t *testing.T) {
	in := site{files: map[string]string{"dirprm/r.prm": replicatAll + "SOURCEDEFS ./dirdef/a.def OVERRIDE"}}.input(t)
	in.FS = fileSystem(map[string]string{"dirdef/a.def": definition("SHOP.ORDERS", idLine)})

	problems := mustBuild(t, in).Route(in.Source.Catalog.Tables[0]).Problems
	if len(problems) != 1 || problems[0].Location.String() != "dirdef/a.def:2" {
		t.Errorf("got %+v", problems)
	}
}

func TestDamagedDefinitions(t *testing.T) {
	whole := definition("SHOP.ORDERS", idLine, noteLine)
	for text, want := range map[string]string{
		strings.TrimSuffix(whole, "End of definition\n"): "a.def:2: this definition has no end",
		strings.Replace(whole, noteLine, "", 1):          "a.def:6: the definition that starts on line 2 is damaged",
	} {
		if _, err := parseDefinitions(pipeline.File{Name: "a.def", Text: text}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
