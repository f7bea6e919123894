package all

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestFor(t *testing.T) {
	for _, want := range All {
		got, err := For(want.Engine)
		if err != nil || got != want {
			t.Errorf("%s: got another dialect, or %v", want.Engine, err)
		}
	}

	_, err := For("orcale")
	if err == nil || !strings.Contains(err.Error(), "known: oracle, mysql") {
		t.Errorf("an unknown engine gave %v", err)
	}
}

// Rules call these without a test for nil, so a new engine has to fill them in.
func TestDialectsAreComplete(t *testing.T) {
	for _, d := range All {
		for field, isSet := range map[string]bool{
			"Title":           d.Title != "",
			"Kin":             d.Family != "",
			"Syntax":          d.Syntax != nil,
			"React":           d.React != nil,
			"Domain":          d.Domain != nil,
			"Candidates":      d.Candidates != nil,
			"Quote":           d.Quote != nil,
			"Literal":         d.Literal != nil,
			"Column":          d.Column != nil,
			"Own":             d.RenderSpecial != nil,
			"Refuses":         d.Refuses != nil,
			"Design":          d.Design != nil,
			"Reorder":         d.Reorder != nil || d.PlacesColumns,
			"Log with Probes": (d.Log == nil) == (d.Probes == nil),
		} {
			if !isSet {
				t.Errorf("%s lacks %s", d.Engine, field)
			}
		}
	}
}

func TestEveryMarkerCanBeFound(t *testing.T) {
	for _, d := range All {
		for _, marker := range slices.Concat(d.Markers.Strong, d.Markers.Weak) {
			if !newSample("x " + marker + " x").has(marker) {
				t.Errorf("%s: no script can match %q, which is not in a sample's spelling", d.Engine, marker)
			}
		}
	}
}

func TestDetect(t *testing.T) {
	tests := []struct {
		name, script string
		want         []schema.Engine
	}{
		{"no hint", "CREATE TABLE t (a int)", nil},
		{"oracle", "create table t (a varchar2 (5))", []schema.Engine{schema.Oracle}},
		{"postgres", "CREATE TABLE t (a jsonb)", []schema.Engine{schema.Postgres}},
		{"clickhouse", "CREATE TABLE t (a Int64) ENGINE = MergeTree", []schema.Engine{schema.ClickHouse}},
		{"the usual one of a family", "CREATE TABLE t (a int) ENGINE = InnoDB", []schema.Engine{schema.MySQL}},
		{"another of the family", "CREATE TABLE t (a inet6) ENGINE=InnoDB", []schema.Engine{schema.MariaDB}},
		{"a tie", "CREATE TABLE t (a int) DISTRIBUTED BY HASH (a)", []schema.Engine{schema.StarRocks, schema.Doris}},
		{"strong beats several weak", "CREATE TABLE t (a bytea, b jsonb, c uuid) PCTFREE 10", []schema.Engine{schema.Oracle}},
		{"a heading beats strong", "-- PostgreSQL database dump\nCREATE TABLE t (a varchar2(5))", []schema.Engine{schema.Postgres}},
		{"a heading too far down", strings.Repeat("\n", headingBytes) + "-- PostgreSQL database dump", nil},
		{"comments and strings", "/* varchar2 */ CREATE TABLE t (a int DEFAULT 'bytea') -- tinyint", nil},
		{"a versioned comment is code", "/*!40101 SET NAMES utf8mb4 */", []schema.Engine{schema.MySQL}},
		{"names of columns", "CREATE TABLE t (serial int, number int)", nil},
		{"parts of words", "CREATE TABLE clobber (a int CHECK (a < my_sysdate))", nil},
		{"a type after a column of its name", "CREATE TABLE t (uuid uuid)", []schema.Engine{schema.Postgres}},
		{"psql", "\\c shop\nCREATE TABLE t (a bigint)", []schema.Engine{schema.Postgres}},
	}
	for _, test := range tests {
		if got := Detect(test.script); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}
