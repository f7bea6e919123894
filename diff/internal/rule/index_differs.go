package rule

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var indexDiffers = &Rule{
	ID:           "index-differs",
	Summary:      "Non-unique indexes differ",
	Severity:     finding.Info,
	SeverityText: "info; warning if one on the target refuses some values; with --cutover, error if the target lacks one",
	Problem:      "Replication does not need them. Queries on the target may.",
	Cure:         "Align the indexes before a switchover.",
	NeedsTarget:  true,

	pair: checkIndexes,
}

func checkIndexes(pass *Pass, pair *match.Pair) {
	if pair.IsWarehouse() || slices.EqualFunc(pair.Source.Indexes, pair.Target.Indexes, isSameIndex) {
		return
	}
	onlySource := indexesOnlyOn(pass, pair, pass.Source)
	onlyTarget := indexesOnlyOn(pass, pair, pass.Target)
	if len(onlySource) == 0 && len(onlyTarget) == 0 {
		return
	}
	f := pass.ReportPair(pair, finding.Finding{
		Severity: finding.Info,
		Source:   indexesFact(pair, pass.Source, onlySource),
		Target:   indexesFact(pair, pass.Target, onlyTarget),
		Message:  pair.Source.Name + " has other indexes on the target.",
	})
	if column := overlongIndexColumn(pass, pair, onlyTarget); column != "" {
		f.Severity = finding.Warning
		f.Variant = "entry-size"
		f.Effect = finding.Stops
		f.Message += fmt.Sprintf(" One is on %s, and a value that takes more than %d bytes in it %s.",
			column, pass.Target.Dialect.IndexEntryBytes, pass.Match.Stops())
		pass.Fix.Advise(f, "drop the target's index on "+column+", or index a hash or the first characters of it")
	}
	if column := convertedIndexColumn(pass, pair, onlyTarget); column != "" && f.Variant == "" {
		f.Severity = finding.Warning
		f.Variant = "conversion"
		f.Effect = finding.Stops
		f.Message += fmt.Sprintf(" One converts %s to another type, and a value that does not convert %s.", column, pass.Match.Stops())
		pass.Fix.Advise(f, "drop the target's index on "+column+", or give the source the same one")
	}
	if pass.IsCutover(pair) {
		checkLackingIndexes(pass, pair, f)
	}
}

// fallibleCast matches a cast to a type that not every text converts to.
var fallibleCast = regexp.MustCompile(
	`(?i)(::\s*|\bAS\s+)(\w*int\w*|(un)?signed|numeric|decimal|double|real|float\w*|bool\w*|uuid|date\w*|time\w*)\b`)

// convertedIndexColumn names a text or JSON column that an expression in some of the target's indexes casts, or is "".
func convertedIndexColumn(pass *Pass, pair *match.Pair, indexes []schema.Index) string {
	for _, index := range indexes {
		for i := range pair.Target.Columns {
			column := &pair.Target.Columns[i]
			family := pass.Target.Domain(column).Family
			isFreeForm := family == value.Text || family == value.JSON
			converts := func(part schema.IndexPart) bool {
				return catalog.Mentions(part.Expression, column.Name) && fallibleCast.MatchString(part.Expression)
			}
			if source := pair.SourceOf(column.Name); source != nil && isFreeForm && slices.ContainsFunc(index.Parts, converts) {
				return source.Name
			}
		}
	}
	return ""
}

// overlongIndexColumn names a column of some of the target's indexes whose values can be too long for an entry, or is "".
func overlongIndexColumn(pass *Pass, pair *match.Pair, indexes []schema.Index) string {
	limit := pass.Target.Dialect.IndexEntryBytes
	for _, index := range indexes {
		if limit == 0 || index.Method != "" {
			continue
		}
		for _, part := range index.Parts {
			source := pair.SourceOf(part.Column)
			if source != nil && isLongerThan(pass.Source.Domain(source), limit) && !isIndexedWhole(pair.Source, source.Name) {
				return source.Name
			}
		}
	}
	return ""
}

// isIndexedWhole reports whether a table's own keys or indexes keep a column's values short.
func isIndexedWhole(t *schema.Table, column string) bool {
	whole := schema.IndexPart{Column: column}
	inKey := func(parts []schema.IndexPart) bool { return slices.Contains(parts, whole) }
	inIndex := func(index schema.Index) bool { return index.Method == "" && index.Where == "" && inKey(index.Parts) }
	return slices.ContainsFunc(catalog.UniqueKeys(t), inKey) || slices.ContainsFunc(t.Indexes, inIndex)
}

func isLongerThan(domain *value.Domain, bytes int64) bool {
	isString := domain.Family == value.Text || domain.Family == value.Binary
	return isString && cmp.Or(domain.Chars, domain.Bytes, bytes+1) > bytes
}

func indexesFact(pair *match.Pair, side *match.Side, indexes []schema.Index) string {
	var signatures []string
	for _, index := range indexes {
		signatures = append(signatures, pair.Signature(side, index.Parts, index.Where))
	}
	slices.Sort(signatures)
	return cmp.Or(strings.Join(signatures, ", "), finding.FactAbsent)
}

func isSameIndex(a, b schema.Index) bool {
	return a.Unique == b.Unique && a.Where == b.Where && slices.Equal(a.Parts, b.Parts)
}

// indexesOnlyOn returns a side's indexes that are not unique, and that the other side lacks.
func indexesOnlyOn(pass *Pass, pair *match.Pair, side *match.Side) []schema.Index {
	other := pass.Source
	if side.IsSource() {
		other = pass.Target
	}
	var forms []string
	for _, index := range plainIndexes(pass, pair, other) {
		forms = append(forms, pair.IndexForm(other, index.Parts, index.Where))
	}
	return slices.DeleteFunc(plainIndexes(pass, pair, side), func(index schema.Index) bool {
		return slices.Contains(forms, pair.IndexForm(side, index.Parts, index.Where))
	})
}

func plainIndexes(pass *Pass, pair *match.Pair, side *match.Side) []schema.Index {
	t := pair.Target
	if side.IsSource() {
		t = pair.Source
	}
	// One engine makes an index for each foreign key by itself and another does not, which is no drift.
	skipsForeignKeys := side.Dialect.ForeignKeysNeedIndex && !pass.Match.SameFamily()
	return slices.DeleteFunc(slices.Clone(t.Indexes), func(index schema.Index) bool {
		return index.Unique || skipsForeignKeys && servesForeignKey(t, index)
	})
}

func servesForeignKey(t *schema.Table, index schema.Index) bool {
	columns := catalog.PlainColumns(index.Parts)
	return slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool {
		return k.Kind == schema.ForeignKey && slices.Equal(k.Columns, columns)
	})
}
