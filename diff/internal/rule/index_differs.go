package rule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

var indexDiffers = &Rule{
	ID:           "index-differs",
	Summary:      "Non-unique indexes differ",
	Severity:     finding.Info,
	SeverityText: "info",
	Problem:      "Replication does not need them. Queries on the target may.",
	Cure:         "Align the indexes before a switchover.",
	NeedsTarget:  true,

	pair: checkIndexes,
}

func checkIndexes(pass *Pass, pair *match.Pair) {
	if pair.IsWarehouse() || slices.EqualFunc(pair.Source.Indexes, pair.Target.Indexes, isSameIndex) {
		return
	}
	source := plainIndexes(pass, pair, pass.Source, pair.Source)
	target := plainIndexes(pass, pair, pass.Target, pair.Target)
	onlySource := list.Without(source, target)
	onlyTarget := list.Without(target, source)
	if slices.Equal(unqualified(pass.Source, onlySource), unqualified(pass.Target, onlyTarget)) {
		return
	}
	pass.ReportPair(pair, finding.Finding{
		Severity: finding.Info,
		Source:   cmp.Or(strings.Join(onlySource, ", "), finding.FactAbsent),
		Target:   cmp.Or(strings.Join(onlyTarget, ", "), finding.FactAbsent),
		Message:  pair.Source.Name + " has other indexes on the target.",
	})
}

func unqualified(side *match.Side, signatures []string) []string {
	var plain []string
	for _, signature := range signatures {
		plain = append(plain, side.Unqualified(signature))
	}
	slices.Sort(plain)
	return plain
}

func isSameIndex(a, b schema.Index) bool {
	return a.Unique == b.Unique && a.Where == b.Where && slices.Equal(a.Parts, b.Parts)
}

// plainIndexes returns the sorted signatures of a table's indexes that are not unique.
func plainIndexes(pass *Pass, pair *match.Pair, side *match.Side, t *schema.Table) []string {
	// One engine makes an index for each foreign key by itself and another does not, which is no drift.
	skipsForeignKeys := side.Dialect.ForeignKeysNeedIndex && !pass.Match.SameFamily()
	var signatures []string
	for _, index := range t.Indexes {
		if index.Unique || skipsForeignKeys && servesForeignKey(t, index) {
			continue
		}
		signatures = append(signatures, pair.Signature(side, index.Parts, index.Where))
	}
	slices.Sort(signatures)
	return signatures
}

func servesForeignKey(t *schema.Table, index schema.Index) bool {
	columns := catalog.PlainColumns(index.Parts)
	return slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool {
		return k.Kind == schema.ForeignKey && slices.Equal(k.Columns, columns)
	})
}
