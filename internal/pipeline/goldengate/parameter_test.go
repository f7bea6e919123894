package goldengate

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

func TestParameterLength(t *testing.T) {
	tests := []struct{ text, wantNext string }{
		{text: "EXTRACT e\nNEXT", wantNext: "NEXT"},
		{text: "TABLE a.b,\nKEYCOLS (c); NEXT", wantNext: "NEXT"},
		{text: "TABLE a.b\nTABLE a.c;", wantNext: "TABLE"},
		{text: "REPERROR (1,\nDISCARD)\nNEXT", wantNext: "NEXT"},
		{text: "REPERROR (1,\nMAP a.b", wantNext: "MAP"},
		{text: "USERID u, PASSWORD a(;b\nNEXT", wantNext: "NEXT"},
		{text: "DDL INCLUDE OBJNAME a.password\nEXCLUDE ALL\nNEXT", wantNext: "NEXT"},
	}
	for _, test := range tests {
		tokens := lex(pipeline.File{Text: test.text})
		if got := firstText(tokens[parameterLength(tokens):]); got != test.wantNext {
			t.Errorf("%q: the next parameter starts at %q", test.text, got)
		}
	}
}

func TestBadInput(t *testing.T) {
	tests := []struct {
		site site
		want string
	}{
		{site: site{files: parameters("REPLICAT r\nMAP ;")}, want: "a.prm:2: MAP names no table"},
		{site: site{files: parameters("MAP a.b;")}, want: "MAP has no TARGET"},
		{site: site{files: parameters("MAP a.b, TARGET;")}, want: "TARGET names no table"},
		{site: site{files: parameters("TABLE ${schema}.b;\nTABLE a.b;")}, want: "has a placeholder"},
		{site: site{files: parameters("TABLE a.b, COLS (a;")}, want: "do not pair up"},
		{site: site{settings: pipeline.Settings{"ddl": "maybe"}}, want: "ddl cannot be"},
		{site: site{settings: pipeline.Settings{"format-release": "new"}}, want: "format-release cannot be"},
		{site: site{settings: pipeline.Settings{"timezone": "Local"}}, want: "timezone cannot be"},
	}
	for _, test := range tests {
		if _, err := Product.Build(test.site.input(t)); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestParameterProblems(t *testing.T) {
	tests := []struct {
		site site
		want string
	}{
		{site: site{files: parameters(extractAll, replicatAll)}},
		{
			site: site{files: parameters("EXTRACT e\nTABLE shop.gone;", "REPLICAT r\nMAP shop.gone, TARGET dw.*;")},
			want: "unknown-table(Extract E||absent|)",
		},
		{site: site{files: parameters("EXTRACT e\nTABLE shop.orders, TARGET shop.sent;", "REPLICAT r\nMAP shop.sent, TARGET dw.*;")}},
		{
			site: site{files: parameters("EXTRACT e\nignoredeletes\nIGNOREDELETES\nTABLE shop.*;")},
			want: "ignored-operation(Extract E IGNOREDELETES||IGNOREDELETES|)?",
		},
		{
			site: site{files: parameters("REPLICAT r\nreperror (default, discard)\nREPERROR (DEFAULT2, DISCARD)\nREPERROR (1, ABEND)")},
			want: "discards-any-error(Replicat R REPERROR (DEFAULT, DISCARD)||REPERROR (DEFAULT, DISCARD)|)?",
		},
		{
			site: site{files: parameters("REPLICAT r\nMAP shop.orders, TARGET dw.*, REPERROR (-1, IGNORE), INSERTMISSINGUPDATES;")},
			want: "discards-one-error(Replicat R REPERROR (-1, IGNORE)||REPERROR (-1, IGNORE)|)? " +
				"insert-missing-updates(Replicat R INSERTMISSINGUPDATES||INSERTMISSINGUPDATES|)?",
		},
		{
			site: site{settings: pipeline.Settings{"handlecollisions": "on"}},
			want: "handle-collisions(Replicat HANDLECOLLISIONS||HANDLECOLLISIONS|)?",
		},
	}
	for _, test := range tests {
		built, _ := test.site.build(t)
		if got := facts(built.Problems); got != test.want {
			t.Errorf("%q: got %s, want %s", test.site.files, got, test.want)
		}
	}
}

func TestStatementsInheritWhatIsAboveThem(t *testing.T) {
	const text = `HANDLECOLLISIONS
REPERROR (1, DISCARD)
REPERROR (2, DISCARD)
MAP a.first, TARGET b.*, NOHANDLECOLLISIONS, REPERROR (1, ABEND);
MAP a.second, TARGET b.*;
REPERROR (RESET)
MAP a.third, TARGET b.*;`
	want := []errorHandling{
		{discardedCodes: []int{2}},
		{handleCollisions: true, discardedCodes: []int{1, 2}},
		{handleCollisions: true},
	}

	replicat, err := parseParameterFile(nil, pipeline.File{Text: text})
	if err != nil {
		t.Fatal(err)
	}
	var got []errorHandling
	for _, s := range replicat[0].statements {
		got = append(got, s.options.errors)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestColumnsIn(t *testing.T) {
	for expression, want := range map[string][]string{
		`a+b*2 > a AND c IS_SET`:    {"a", "b", "c", "IS_SET"},
		`@STRCAT ("Name", 'x y')`:   {`"Name"`},
		`@GETENV (GGHEADER, x) = y`: {"y"},
		`ON UPDATE, NOT 1e5`:        nil,
	} {
		if got := columnsIn(lex(pipeline.File{Text: expression})); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", expression, got, want)
		}
	}
}

func TestTriggers(t *testing.T) {
	const suppresses = "REPLICAT s\nDBOPTIONS SUPPRESSTRIGGERS\n"
	tests := []struct {
		site site
		want schema.State
	}{
		{site: site{}, want: schema.On},
		{site: site{settings: pipeline.Settings{"suppresstriggers": "true"}}, want: schema.Off},
		{site: site{files: parameters(suppresses)}, want: schema.Off},
		{site: site{files: parameters(suppresses, replicatAll)}, want: schema.On},
		{site: site{files: parameters("REPLICAT r\nDBOPTIONS INTEGRATEDPARAMS (parallelism 2)")}, want: schema.Off},
		{site: site{files: parameters(suppresses + "DBOPTIONS NOSUPPRESSTRIGGERS")}, want: schema.On},
		{site: site{files: map[string]string{"r.prm": replicatAll, "GLOBALS": "DBOPTIONS SUPPRESSTRIGGERS"}}, want: schema.Off},
		{site: site{files: map[string]string{"r.prm": replicatAll, "GLOBALS": "DBOPTIONS NOSUPPRESSTRIGGERS"}}, want: schema.On},
		{site: site{files: map[string]string{"r.prm": replicatAll, "GLOBALS": "DBOPTIONS ALLOWUNUSEDCOLUMN"}}, want: schema.On},
		{site: site{files: parameters(replicatAll, "PORT 7809\nDBOPTIONS ALLOWUNUSEDCOLUMN")}, want: schema.On},
		{site: site{files: parameters(replicatAll, "DEFSFILE a.def\nDBOPTIONS ALLOWUNUSEDCOLUMN")}, want: schema.On},
	}
	for _, test := range tests {
		if built, _ := test.site.build(t); built.Triggers != test.want {
			t.Errorf("%+v: got %s", test.site, built.Triggers)
		}
	}
}
