package rule

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var collationCollision = &Rule{
	ID:           "collation-collision",
	Summary:      "Source keys that are distinct are equal on the target",
	Severity:     finding.Warning,
	SeverityText: "warning; info if only trailing blanks are ignored",
	Problem: "Under a collation that ignores case or accents, 'ann' and 'Ann' are one key. " +
		"The second is a duplicate, and an update can hit the wrong row.",
	Cure:        "Give the target's key columns a binary collation.",
	Errors:      []string{"MySQL 1062", "ORA-00001", "SQLSTATE 23505"},
	NeedsTarget: true,

	pair: checkCollations,
}

func checkCollations(pass *Pass, pair *match.Pair) {
	var reported []*match.ColumnPair
	for _, key := range pair.TargetKeys {
		for _, part := range key.Parts {
			column := pair.ByTarget(part.Column)
			if !isTextOnBothSides(pass, column) || slices.Contains(reported, column) {
				continue
			}
			if reportCollision(pass, column, key) {
				reported = append(reported, column)
			}
		}
	}
}

func isTextOnBothSides(pass *Pass, column *match.ColumnPair) bool {
	if column == nil || column.Source == nil {
		return false
	}
	return pass.Source.Domain(column.Source).Family == value.Text && pass.Target.Domain(column.Target).Family == value.Text
}

// reportCollision reports whether the column has one.
func reportCollision(pass *Pass, column *match.ColumnPair, key match.UniqueKey) bool {
	pair := column.Pair
	source := pass.Source.Collation(column.Source)
	target := collationIn(pass.Target, key, column.Target)
	if _, _, _, collides := value.Collision(source, target); !collides {
		return false
	}
	for _, guarantor := range pair.Guarantors(key) {
		if guarantor.CollationOf(column.Source.Name) != "" {
			source = collationIn(pass.Source, guarantor, column.Source)
		}
	}
	first, second, grade, collides := value.Collision(source, target)
	// A key that the source does not keep unique fails under any collation, which is another finding.
	if !collides || !pair.SourceGuarantees(key) {
		return false
	}

	outcome := pair.Outcome(dialect.Duplicate)
	example := fmt.Sprintf("'%s' and '%s'", first, second)
	f := pass.ReportColumn(column, finding.Finding{
		Severity: severityOf(grade),
		Effect:   outcome.Effect,
		Source:   source.Name,
		Target:   target.Name,
		Message: fmt.Sprintf("%s is in a key, and the target takes %s for the same value. A row that differs only so %s.",
			column.Source.Name, example, outcome.Text),
		Example: example,
		Probe:   probeCollisions(pass, pair, key),
	})
	switch {
	case key.CollationOf(column.Target.Name) != "":
		pass.Fix.Advise(f, "make the target's index "+key.Name+" again, without its COLLATE")
	case grade != value.Edge:
		pass.Fix.Collate(f, column)
	}
	return true
}

// collationIn returns the collation under which a key compares a column.
func collationIn(side *match.Side, key match.UniqueKey, column *schema.Column) value.Collation {
	own := key.CollationOf(column.Name)
	if own == "" {
		return side.Collation(column)
	}
	compared := *column
	compared.Collation = own
	return side.Collation(&compared)
}

// probeCollisions counts the source's rows that repeat in a key when its text is compared as the target does.
func probeCollisions(pass *Pass, pair *match.Pair, key match.UniqueKey) *schema.Probe {
	names, _ := pair.SourceNames(key.PlainColumns())
	probe := pair.Table.CountDuplicates(names)
	if probe == nil {
		return nil
	}
	for i, name := range names {
		if column := pair.BySource(name); pass.Source.Domain(column.Source).Family == value.Text {
			probe.GroupBy[i] = pass.Source.Dialect.Probes.Folded(probe.GroupBy[i], collationIn(pass.Target, key, column.Target))
		}
	}
	return probe
}
