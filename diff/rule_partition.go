package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/diff/internal/partition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func (c *capture) sourceLayout() *partition.Level {
	return partition.Read(c.table.Partitioning, partition.Table{Dialect: c.src.Dialect, Column: func(name string) (string, value.Domain) {
		if found := spelled(c.table, []string{name}); len(found) > 0 {
			return found[0], *c.src.domain(c.table.Column(found[0]))
		}
		return name, value.Domain{}
	}})
}

// targetLayout reads a target's partitions in the source's names and types.
func (p *pair) targetLayout(t *schema.Table) *partition.Level {
	return partition.Read(t.Partitioning, partition.Table{Dialect: p.tgt.Dialect, Column: func(name string) (string, value.Domain) {
		l := p.into(name)
		if l == nil { // an expression may spell it otherwise
			l = p.into(strings.Join(spelled(t, []string{name}), ""))
		}
		switch {
		case l == nil:
			return name, value.Domain{}
		case l.source == nil:
			return name, *p.tgt.domain(l.target)
		}
		source, target := p.src.domain(l.source), p.tgt.domain(l.target)
		return l.source.Name, *choose(source.Family == target.Family, source, target)
	}})
}

func (p *pair) levels() (source, target *partition.Level) {
	if p.layouts == nil {
		p.layouts = &[2]*partition.Level{p.sourceLayout(), p.targetLayout(p.target())}
	}
	return p.layouts[0], p.layouts[1]
}

func (p *pair) partitionGaps(source, target *partition.Level) []partition.Gap {
	if partition.Same(source, target) {
		return nil
	}
	return partition.Gaps(source, target, func(name string) bool {
		l := p.from(name)
		return l != nil && l.target != nil && !l.source.NotNull && !l.target.NotNull
	})
}

var partitionMissing = &rule{
	Rule: Rule{ID: "partition-missing", Default: "error; info if only for dates beyond the horizon",
		Summary: "The source accepts a partition key that no target partition does",
		Problem: "Partitions are compared by the keys that they accept, not by name. A row whose key falls outside the target's is refused.",
		Cure:    "Add the partitions, a catch-all partition, or the source's interval.",
		Errors:  []string{"ORA-14400", "MySQL 1526", "SQLSTATE 23514"}},
	pair: func(p *pair) {
		if p.target().Partitioning == nil {
			return
		}
		source, target := p.levels()
		gaps := slices.DeleteFunc(p.partitionGaps(source, target), func(gap partition.Gap) bool {
			if gap.Unknown {
				p.report.notChecked("the partitions of "+p.table.Name, "a key or bound is an expression that driftcheck cannot evaluate")
			}
			return gap.Unknown
		})
		if len(gaps) == 0 {
			return
		}
		// The gap that matters now leads.
		slices.SortStableFunc(gaps, func(a, b partition.Gap) int { return choose(p.isLater(a), 1, 0) - choose(p.isLater(b), 1, 0) })
		gap := gaps[0]
		effect, outcome := p.consequence(dialect.NoPartition, nil)
		keys, example := describeKeys(gap)
		f := p.about(Finding{Severity: choose(p.isLater(gap), Info, Error), Effect: effect, Source: keys, Target: "no partition", Example: example,
			Message: fmt.Sprintf("The source accepts %s, and the target has no %s for that%s. Such a row %s.", keys, gapPlace(gap),
				dialect.When(len(gaps) > 1, fmt.Sprintf(", nor in %d more places", len(gaps)-1)), outcome)})
		if len(gaps) == 1 && gap.ParentLevel == nil {
			f.probe = p.rowsWhere(p.keysCondition(gap))
		}
		if p.partitionsShort = f.Severity != Info; p.partitionsShort {
			p.addPartitions(f, source, gaps)
		}
	},
}

// isLater reports whether a gap holds only dates beyond the horizon.
func (p *pair) isLater(gap partition.Gap) bool {
	spans := gap.Keys.Spans
	return gap.Level.Dates && !p.asOf.IsZero() && !gap.Keys.Null && !spans[0].From.Open() && spans[0].From.Time().After(p.horizon)
}

func gapPlace(gap partition.Gap) string {
	switch {
	case gap.ParentLevel == nil:
		return "partition"
	case gap.Parent == nil:
		return "subpartition in its template"
	}
	return "subpartition in " + gap.Parent.Name
}

func describeKeys(gap partition.Gap) (text, example string) {
	level := gap.Level
	key := cmp.Or(strings.Join(level.Columns, ", "), "the key")
	literal := func(p partition.Point) string { return strings.Join(level.Literals(p), ", ") }
	if level.Layout.Method == schema.ByHash {
		return "any hash of " + key, ""
	}
	var parts []string
	for _, span := range gap.Keys.Spans[:min(len(gap.Keys.Spans), 100)] {
		values, few := level.Values(span)
		if !span.From.Open() && !span.From.After {
			example = cmp.Or(example, literal(span.From))
		}
		switch span = level.Widen(span); {
		case level.Layout.Method == schema.ByList && !few:
			return "values of " + key + " that the target does not list", ""
		case level.Layout.Method == schema.ByList:
			for _, v := range values {
				parts = append(parts, literal(v))
			}
		case span.From.Open() && span.To.Open():
			parts = append(parts, "of any value")
		case span.From.Open():
			parts = append(parts, "below "+literal(span.To))
		case span.To.Open():
			parts = append(parts, "from "+literal(span.From)+" on")
		default:
			parts = append(parts, "from "+literal(span.From)+" to below "+literal(span.To))
		}
	}
	if gap.Keys.Null {
		parts, example = append(parts, "NULL"), cmp.Or(example, "NULL")
	}
	example, _ = dialect.Unquote(example)
	return key + " " + someOf(parts), example
}

// keysCondition is true for the source's rows that fall into a gap.
func (p *pair) keysCondition(gap partition.Gap) string {
	level := gap.Level
	if len(level.Columns) != 1 || p.table.Column(level.Columns[0]) == nil || p.src.Probes == nil || level.Layout.Method == schema.ByHash || len(gap.Keys.Spans) > 500 {
		return ""
	}
	edge := func(at partition.Point, included bool) dialect.Edge {
		switch {
		case at.Open():
			return dialect.Edge{}
		case level.Dates:
			return dialect.Edge{Literal: p.src.Probes.Moment(at.Time()), Included: included}
		}
		return dialect.Edge{Literal: p.src.Bound(level.Literals(at)[0]), Included: included}
	}
	var tests []string
	for _, span := range gap.Keys.Spans {
		span = level.Widen(span)
		tests = append(tests, p.src.Between(level.Columns[0], edge(span.From, !span.From.After), edge(span.To, span.To.After)))
	}
	if gap.Keys.Null {
		tests = append(tests, p.src.IsNull(level.Columns[0]))
	}
	return dialect.AnyOf(tests)
}

var partitionExpiring = &rule{
	Rule: Rule{ID: "partition-expiring", Default: "warning",
		Summary: "The last date partition, on either side, ends within the horizon",
		Problem: "Both sides can match and still run out on the same night. Today is --as-of, or when the catalog was read; DDL files have no such time.",
		Cure:    "Add partitions on the target first, then on the source; or let the engine add them by an interval.",
		Errors:  []string{"ORA-14400", "MySQL 1526", "SQLSTATE 23514"}},
	pair: func(p *pair) {
		if p.target().Partitioning != nil && !p.partitionsShort {
			_, target := p.levels()
			p.expiring = append(p.expiring, ending{p.tgt, p.target(), target})
		}
	},
	table: func(c *capture) {
		var f *Finding
		for _, e := range append(c.expiring, ending{c.src, c.table, c.sourceLayout()}) {
			end, ends := e.level.End()
			if ends && c.asOf.IsZero() {
				c.report.notChecked("when date partitions run out", "a DDL file has no date; give --as-of")
			}
			if !ends || c.asOf.IsZero() || end.After(c.horizon) {
				continue
			}
			if f == nil {
				f = c.about(Finding{Severity: Warning, Effect: Stops, Example: end.Format(time.DateOnly)})
			}
			*choose(e.side == c.src, &f.Source, &f.Target) = "ends " + end.Format(time.DateOnly)
			days := int(end.Sub(c.asOf).Hours() / 24)
			f.Message += fmt.Sprintf("The %s's last partition %s on %s%s. ", e.side.place, choose(end.After(c.asOf), "ends", "ended"), end.Format(time.DateOnly),
				dialect.When(days > 1, fmt.Sprintf(", in %d days", days)))
			c.extendPartitions(f, e, end)
		}
		if c.expiring = nil; f != nil {
			f.Message += "Later rows are refused."
		}
	},
}

// ending is one side's date partitions.
type ending struct {
	side  *side
	table *schema.Table
	level *partition.Level
}

var partitionDiffers = &rule{
	Rule: Rule{ID: "partition-differs", Default: "info",
		Summary: "The partitions are laid out otherwise, and accept the same rows",
		Problem: "Rows arrive. Dropping or exchanging a partition, though, no longer means the same on both sides.",
		Cure:    "None is needed."},
	pair: func(p *pair) {
		if p.table.Partitioning == nil && p.target().Partitioning == nil || p.target().Layout != nil {
			return
		}
		if source, target := p.levels(); !partition.Same(source, target) && len(p.partitionGaps(source, target)) == 0 {
			p.about(Finding{Severity: Info, Source: describeLayout(p.table.Partitioning), Target: describeLayout(p.target().Partitioning),
				Message: p.table.Name + " is partitioned otherwise on the target, and every row has a place."})
		}
	},
}

func describeLayout(layout *schema.Partitioning) string {
	if layout == nil {
		return "not partitioned"
	}
	return fmt.Sprintf("%s %s", layout.Method, uniqueKey{parts: layout.Key})
}
