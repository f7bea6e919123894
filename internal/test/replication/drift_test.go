package replication

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff"
)

// drift is what is amiss with a pair, as the places where a finding about it can stand.
// It follows from the pair's two tables, so a miss is no reason to widen it.
type drift []cause

// cause is a subject: the rules by which it can do harm, and the columns that it concerns.
type cause struct {
	rules   []string
	columns []string
}

// wholeTable stands among the columns for a finding that names none.
const wholeTable = ""

var (
	noDrift      = drift{}
	inTrigger    = drift{{rules: []string{"target-trigger"}, columns: []string{wholeTable}}}
	inPartitions = drift{{rules: []string{"partition-missing"}, columns: []string{wholeTable, "id"}}}
)

func inType(columns ...string) drift {
	rules := []string{"type-loss", "type-differs", "charset-loss", "charset-expansion", "charset-differs"}
	return drift{{rules: rules, columns: columns}}
}

// inLayout is for columns that one side lacks, and those that stand elsewhere.
func inLayout(columns ...string) drift {
	return drift{{rules: []string{"column-missing", "column-extra", "column-order"}, columns: columns}}
}

func inName(columns ...string) drift {
	return drift{{rules: []string{"name-mismatch", "column-missing"}, columns: columns}}
}

func inNullability(columns ...string) drift {
	return drift{{rules: []string{"column-nullability"}, columns: columns}}
}

func inDefault(columns ...string) drift {
	return drift{{rules: []string{"column-default"}, columns: columns}}
}

func inGeneration(columns ...string) drift {
	return drift{{rules: []string{"column-generated"}, columns: columns}}
}

// inPublication is for what is not sent, which a target may also be unable to do without.
func inPublication(columns ...string) drift {
	return drift{{rules: []string{"table-not-captured", "column-extra", "column-nullability"}, columns: columns}}
}

// inKey is for what identifies a row. A key belongs to the table, so a finding need not name a column.
func inKey(columns ...string) drift {
	rules := []string{
		"key-mismatch", "key-unmapped", "keyless-table", "collation-collision", "logging-missing", "logging-incomplete",
	}
	return drift{{rules: rules, columns: append(columns, wholeTable)}}
}

// inConstraint is for a constraint, which also belongs to the table.
func inConstraint(columns ...string) drift {
	return drift{{rules: []string{"constraint-extra"}, columns: append(columns, wholeTable)}}
}

func (d drift) and(other drift) drift { return slices.Concat(d, other) }

// explains reports whether a finding has a rule and a column that go with the drift.
func (d drift) explains(finding diff.Finding) bool {
	return slices.ContainsFunc(d, func(c cause) bool {
		return slices.Contains(c.rules, finding.Rule) && slices.Contains(c.columns, finding.Column)
	})
}
