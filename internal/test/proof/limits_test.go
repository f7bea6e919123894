package proof

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
)

// checkedColumns are columns whose checks take in less than their types. Each is paired with each.
var checkedColumns = []string{
	"int", "smallint", "int CHECK (c >= 0)", "int CHECK (c BETWEEN 100 AND 40000)", "int CHECK (c > -5 AND c < 5)",
	"bigint CHECK (c IN (1, 2, 70000))", "bigint CHECK (c <= -3000000000)", "numeric(12, 3) CHECK (c > 0 AND c <= 1)",
	"numeric(6, 1)", "numeric(20) CHECK (c >= 0 AND c <= 4294967295)",
	"varchar(5)", "varchar(20)", "varchar(200) CHECK (char_length(c) <= 20)", "varchar(200) CHECK (char_length(c) = 8)",
	"varchar(200) CHECK (char_length(c) BETWEEN 30 AND 40)", "varchar(200) CHECK (c IN ('new', 'in progress'))",
	"varchar(200) CHECK (c IN ('new', 'old'))",
}

// limitSamples has a value at each edge of those.
var limitSamples = []string{
	"0", "1", "2", "4", "-4", "100", "32767", "-32768", "40000", "70000", "2147483647", "-2147483648", "4294967295", "-3000000000",
	"0.001", "99999.9", "new", "old", "in progress", "abcde", "abcdefgh",
	strings.Repeat("x", 20), strings.Repeat("x", 30), strings.Repeat("x", 40),
}

func TestChecksNarrowWhatAColumnHolds(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		var ddl string
		for i, column := range checkedColumns {
			ddl += fmt.Sprintf("CREATE TABLE t%d (id int PRIMARY KEY, c %s);\n", i, column)
		}
		db := server.Create(t, ddl)
		source := read(t, db)
		holds := newHolder(db)

		examples := 0
		for j, targetColumn := range checkedColumns {
			var targetDDL string
			for i := range checkedColumns {
				targetDDL += fmt.Sprintf("CREATE TABLE t%d (id int PRIMARY KEY, c %s);\n", i, targetColumn)
			}
			r := compare(t, source, parse(t, server.Engine, targetDDL))
			for i, sourceColumn := range checkedColumns {
				if isText(sourceColumn) != isText(targetColumn) {
					continue
				}
				findings := slices.DeleteFunc(slices.Clone(r.Findings), func(f diff.Finding) bool {
					return f.Table != fmt.Sprint("t", i) || f.Severity == diff.Info
				})
				isLost := slices.ContainsFunc(limitSamples, func(sample string) bool { return holds(i, sample) && !holds(j, sample) })
				if isLost != (len(findings) > 0) {
					t.Errorf("%s into %s: a sample is lost: %t; findings: %+v", sourceColumn, targetColumn, isLost, findings)
				}
				for _, f := range findings {
					if f.Rule != "type-loss" || f.Example == "" {
						continue
					}
					examples++
					if !holds(i, f.Example) || holds(j, f.Example) {
						t.Errorf("%s into %s: the example %q shows nothing", sourceColumn, targetColumn, f.Example)
					}
				}
			}
		}
		if examples < 30 {
			t.Errorf("only %d examples were tried", examples)
		}
	})
}

func isText(column string) bool { return strings.HasPrefix(column, "varchar") }

// newHolder asks the server whether a table keeps a value as it is.
func newHolder(db dbtest.Database) func(table int, value string) bool {
	answers := map[string]bool{}
	return func(table int, value string) bool {
		literal := dialectOf(db.Engine).Literal(value)
		kept := literal
		if !isText(checkedColumns[table]) {
			if _, err := strconv.ParseFloat(value, 64); err != nil {
				return false
			}
			kept = value
		}
		script := fmt.Sprintf("BEGIN; INSERT INTO t%[1]d VALUES (1, %[2]s); SELECT count(*) FROM t%[1]d WHERE c = %[2]s; ROLLBACK;", table, kept)
		if _, isKnown := answers[script]; !isKnown {
			count, err := db.Run(script)
			answers[script] = err == nil && count == "1"
		}
		return answers[script]
	}
}
