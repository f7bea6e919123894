package replication

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
)

// outcome is what replication did with a pair.
type outcome struct {
	// stopped says why it stopped, or is "".
	stopped string
	// source and target are the rows of each side, sorted.
	source, target []string
}

// effects lists the harms that were seen.
func (o outcome) effects(p pair) []diff.Effect {
	if o.stopped == "" {
		if slices.Equal(o.source, o.target) {
			return nil
		}
		return []diff.Effect{diff.Silent}
	}

	// After a stop the target is behind, so only rows that are never updated can be compared.
	altered := slices.ContainsFunc(o.target, func(row string) bool { return !slices.Contains(o.source, row) })
	if altered && p.onlyInserts() {
		return []diff.Effect{diff.Stops, diff.Silent}
	}
	return []diff.Effect{diff.Stops}
}

// nextTable is the query that readBack wants ahead of each table's rows.
const nextTable = "SELECT '#';"

// readBack runs queries, and returns the sorted rows of each.
func readBack(t *testing.T, db dbtest.Database, script string) [][]string {
	t.Helper()
	var tables [][]string
	for line := range strings.SplitSeq(db.Exec(t, script), "\n") {
		if line == "#" {
			tables = append(tables, nil)
			continue
		}

		fields := strings.Split(line, "\t")
		for i, field := range fields {
			fields[i] = normalize(field)
		}
		last := len(tables) - 1
		tables[last] = append(tables[last], strings.Join(fields, " | "))
	}

	for _, rows := range tables {
		slices.Sort(rows)
	}
	return tables
}

var (
	numeral       = regexp.MustCompile(`^-?\d+(\.\d+)?(e[-+]?\d+)?$`)
	midnightInUTC = regexp.MustCompile(`( 00:00:00)?(\.0+)?(\+00)?$`)
	trailingZeros = regexp.MustCompile(`(\.\d*[1-9])0+\b`)
)

// normalize removes what is only a type's way of printing a value.
func normalize(text string) string {
	text = strings.TrimRight(text, " ")
	if numeral.MatchString(text) {
		if number, ok := new(big.Rat).SetString(text); ok {
			return number.RatString()
		}
	}

	var object map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &object); err == nil {
		sorted, _ := json.Marshal(object) // it has just been decoded
		return string(sorted)
	}

	text = midnightInUTC.ReplaceAllString(text, "")
	return trailingZeros.ReplaceAllString(text, "$1")
}

func TestNormalize(t *testing.T) {
	tests := []struct {
		a, b  string
		equal bool
	}{
		{a: "1.50", b: "1.5", equal: true},
		{a: "1e+3", b: "1000", equal: true},
		{a: "x   ", b: "x", equal: true},
		{a: `{"b": 1, "a": 2}`, b: `{"a":2,"b":1}`, equal: true},
		{a: "2026-03-01 00:00:00+00", b: "2026-03-01", equal: true},
		{a: "14:30:05.120000", b: "14:30:05.12", equal: true},
		{a: "16777217", b: "1.6777216e+07"},
		{a: "2026-03-01 14:30:05", b: "2026-03-01"},
		{a: "14:30:05.123", b: "14:30:05"},
	}
	for _, test := range tests {
		if equal := normalize(test.a) == normalize(test.b); equal != test.equal {
			t.Errorf("%q and %q: equal is %t", test.a, test.b, equal)
		}
	}
}

func TestEffects(t *testing.T) {
	both := []diff.Effect{diff.Stops, diff.Silent}
	tests := []struct {
		name, writes string
		seen         outcome
		want         []diff.Effect
	}{
		{name: "intact", writes: churn, seen: outcome{source: []string{"1"}, target: []string{"1"}}},
		{name: "row lost", writes: churn, seen: outcome{source: []string{"1"}}, want: []diff.Effect{diff.Silent}},
		{name: "behind", writes: inserts, seen: outcome{stopped: "x", source: []string{"1"}}, want: []diff.Effect{diff.Stops}},
		{name: "altered first", writes: inserts, seen: outcome{stopped: "x", source: []string{"1"}, target: []string{"2"}}, want: both},
		{name: "not yet updated", writes: churn, seen: outcome{stopped: "x", source: []string{"1"}, target: []string{"2"}}, want: []diff.Effect{diff.Stops}},
	}
	for _, test := range tests {
		if got := test.seen.effects(pair{writes: test.writes}); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}
