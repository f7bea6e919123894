package report

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
)

func TestEveryFormatTakesADecodedReport(t *testing.T) {
	source := loadCatalog(t, "postgres", "CREATE TABLE t (n int);")
	check, err := diff.Check(source, diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	replay := narrowed(t, 1)
	replay.Target = nil
	replay.Restart = &diff.Restart{SafePosition: "0/16"}

	for _, original := range []*diff.Report{awkwardComparison(t), awkwardPlan(t), check, replay, chainReport()} {
		var decoded diff.Report
		if err := json.Unmarshal([]byte(written(t, original, Options{Format: "json"})), &decoded); err != nil {
			t.Fatal(err)
		}
		// The definitions are all that JSON loses.
		original.Drifted = nil

		for _, format := range Formats() {
			t.Run(string(original.Kind())+"/"+format, func(t *testing.T) {
				options := Options{Format: format, All: true}
				text := written(t, &decoded, options)
				if text == "" {
					t.Error("nothing was written")
				}
				expectText(t, text, written(t, original, options))
			})
		}
	}
}

func TestEveryFormatShowsAnUncheckedPair(t *testing.T) {
	pairs := []*diff.Report{narrowed(t, 1), diff.Unchecked("west", "no route")}
	for _, format := range Formats() {
		if format != "sql" {
			expectInOrder(t, writtenFleet(t, pairs, Options{Format: format}), "west")
		}
	}
}

func TestOnlyColorSendsEscapes(t *testing.T) {
	r := compared(t, tables(1, "\"\x1b[2J\u202e\" bigint"), tables(1, "a int"))
	for _, format := range Formats() {
		if strings.Contains(written(t, r, Options{Format: format}), "\x1b") {
			t.Errorf("%s passes an escape to the terminal", format)
		}
	}

	text := written(t, r, Options{Color: true})
	expectInOrder(t, text, boldRed.paint("error"), boldRed.paint("FAIL:"))
	if strings.Contains(text, "\x1b[2J") {
		t.Errorf("a name's escape is in %q", text)
	}
}

func TestValidate(t *testing.T) {
	for want, options := range map[string]Options{
		`unknown format "jsno"`: {Format: "jsno"},
		`not "both"`:            {On: "both"},
	} {
		if err := options.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %s", options, err, want)
		}
	}
}

func TestFleetSummary(t *testing.T) {
	clean := compared(t, tables(1, "n int"), tables(1, "n int"))
	pairs := []*diff.Report{narrowed(t, 2), clean, diff.Unchecked("west", "no route")}

	want := fleetSummary{Tables: 3, Columns: 6, Error: 2, Pairs: 3, Failed: 1, Unchecked: 1}
	if got := summarizeFleet(pairs); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	expectText(t, fleetVerdict(pairs).String(), "FAIL: of 3 pairs, 1 passed, 1 failed and 1 could not be checked.")

	// A count that diff.Summary gains must be added up for a fleet too.
	for _, field := range reflect.VisibleFields(reflect.TypeFor[diff.Summary]()) {
		if _, found := reflect.TypeFor[fleetSummary]().FieldByName(field.Name); !found {
			t.Errorf("a fleet's summary lacks %s", field.Name)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	r := narrowed(b, 10_000)
	for _, format := range Formats() {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				written(b, r, Options{Format: format})
			}
		})
	}
}
