package rule

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/partition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// PartitionMissing is the rule partition-missing.
var PartitionMissing = &Rule{
	ID:           "partition-missing",
	Summary:      "The source accepts a partition key that no target partition does",
	Severity:     finding.Error,
	SeverityText: "error; info if only for dates beyond the horizon",
	Problem: "Partitions are compared by the keys that they accept, not by name. " +
		"A row whose key falls outside the target's is refused.",
	Cure:        "Add the partitions, a catch-all partition, or the source's interval.",
	Errors:      []string{"ORA-14400", "MySQL 1526", "SQLSTATE 23514"},
	NeedsTarget: true,

	problems: []pipeline.ProblemKind{pipeline.NeedsPartition},
	pair:     checkPartitionGaps,
}

const (
	// mostSpansNamed bounds the work of wording a gap, and mostSpansProbed the length of its probe.
	mostSpansNamed  = 100
	mostSpansProbed = 500
)

func checkPartitionGaps(pass *Pass, pair *match.Pair) {
	partitions := &pair.Partitions
	if partitions.Unknown {
		pass.NotChecked("the partitions of "+pair.Source.Name, "a key or bound is an expression that driftcheck cannot evaluate")
	}
	if len(partitions.Gaps) == 0 {
		return
	}

	gap := partitions.Gaps[0]
	keys, example := describeKeys(gap)
	lacking := match.GapPlace(gap) + " for that"
	if others := len(partitions.Gaps) - 1; others > 0 {
		lacking += fmt.Sprintf(", nor in %d more places", others)
	}
	outcome := pair.Outcome(dialect.NoPartition)
	f := pass.ReportPair(pair, finding.Finding{
		Severity: finding.Info,
		Effect:   outcome.Effect,
		Source:   keys,
		Target:   finding.FactNoPartition,
		Message:  fmt.Sprintf("The source accepts %s, and the target has no %s. Such a row %s.", keys, lacking, outcome.Text),
		Example:  example,
	})

	if len(partitions.Gaps) == 1 && gap.ParentLevel == nil {
		f.Probe = pair.Table.CountWhere(gapCondition(pass.Source.Dialect, pair.Source, gap))
	}
	if partitions.Urgent {
		f.Severity = finding.Error
		pass.Fix.AddPartitions(f, pair)
	}
}

// describeKeys words the keys of a gap as a finding's fact, and gives one of them if it can.
func describeKeys(gap partition.Gap) (fact, example string) {
	level := gap.Level
	key := cmp.Or(strings.Join(level.Columns, ", "), finding.FactKeyOfExpression)
	if level.Partitioning.Method == schema.ByHash {
		return fmt.Sprintf(finding.FormatAnyHash, key), ""
	}

	var parts []string
	for _, span := range gap.Keys.Spans[:min(len(gap.Keys.Spans), mostSpansNamed)] {
		if example == "" && !span.From.Open() && !span.From.After {
			example = describePoint(level, span.From)
		}
		if level.Partitioning.Method != schema.ByList {
			parts = append(parts, describeRange(level, level.Widen(span)))
			continue
		}
		points, areFew := level.Values(span)
		if !areFew {
			return fmt.Sprintf(finding.FormatUnlisted, key), ""
		}
		for _, point := range points {
			parts = append(parts, describePoint(level, point))
		}
	}
	if gap.Keys.Null {
		parts = append(parts, finding.FactNull)
		example = cmp.Or(example, "NULL")
	}
	example, _ = dialect.Unquote(example)
	return key + " " + list.Few(parts), example
}

func describePoint(level *partition.Level, point partition.Point) string {
	return strings.Join(level.Literals(point), ", ")
}

func describeRange(level *partition.Level, span partition.Span) string {
	switch {
	case span.From.Open() && span.To.Open():
		return finding.FactAnyValue
	case span.From.Open():
		return fmt.Sprintf(finding.FormatBelow, describePoint(level, span.To))
	case span.To.Open():
		return fmt.Sprintf(finding.FormatFrom, describePoint(level, span.From))
	}
	return fmt.Sprintf(finding.FormatBetween, describePoint(level, span.From), describePoint(level, span.To))
}

// gapCondition is true for the source's rows that fall into a gap. It is "" if no simple condition is.
func gapCondition(source *dialect.Dialect, t *schema.Table, gap partition.Gap) string {
	level := gap.Level
	isOneColumn := len(level.Columns) == 1 && t.Column(level.Columns[0]) != nil
	hasFewBounds := level.Partitioning.Method != schema.ByHash && len(gap.Keys.Spans) <= mostSpansProbed
	if !isOneColumn || !hasFewBounds || source.Probes == nil {
		return ""
	}

	edge := func(point partition.Point, included bool) dialect.Edge {
		switch {
		case point.Open():
			return dialect.Edge{}
		case level.Dates:
			return dialect.Edge{Literal: source.Probes.TimeLiteral(point.Time()), Included: included}
		}
		return dialect.Edge{Literal: source.Bound(level.Literals(point)[0]), Included: included}
	}
	column := level.Columns[0]
	var conditions []string
	for _, span := range gap.Keys.Spans {
		span = level.Widen(span)
		conditions = append(conditions, source.Between(column, edge(span.From, !span.From.After), edge(span.To, span.To.After)))
	}
	if gap.Keys.Null {
		conditions = append(conditions, source.IsNull(column))
	}
	return dialect.AnyOf(conditions)
}
