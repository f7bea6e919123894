package rule

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/fix"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Pass is all that one rule can reach during a run. It gives no way to another rule or its findings.
type Pass struct {
	// Match is the comparison, which a rule only reads. Source, Target and Pipeline are its.
	Match  *match.Comparison
	Source *match.Side
	// Target is nil when only the source is checked.
	Target   *match.Side
	Pipeline *pipeline.Pipeline
	// Fix writes the steps that mend a finding.
	Fix *fix.Writer

	rule   *Rule
	result *Result
	seen   map[string]bool
}

// Report records a finding that concerns no one source table. It returns the finding, for a fix to be added.
func (p *Pass) Report(f finding.Finding) *finding.Finding {
	f.Rule = p.rule.ID
	if f.Severity == finding.Info && f.Effect == "" {
		f.Effect = finding.None
	}
	p.result.Findings = append(p.result.Findings, &f)
	return &f
}

// ReportTable records a finding on a source table.
func (p *Pass) ReportTable(t *match.Table, f finding.Finding) *finding.Finding {
	f.Schema = t.Source.Schema
	f.Table = t.Source.Name
	f.Location = cmp.Or(f.Location, t.Source.Location)
	return p.Report(f)
}

// ReportPair records a finding on a pair of tables. It points at the target's line, where the fix belongs.
func (p *Pass) ReportPair(pair *match.Pair, f finding.Finding) *finding.Finding {
	target := pair.Destination.Name
	if pair.Target != nil {
		target = pair.Target.ID()
		f.Location = cmp.Or(f.Location, pair.Target.Location)
	}
	isObvious := strings.EqualFold(target.Name, pair.Source.Name) && len(pair.Table.Destinations) == 1
	if !isObvious {
		f.TargetTable = target.String()
	}
	return p.ReportTable(pair.Table, f)
}

// ReportColumn records a finding on a column, under the source's name if it has one.
func (p *Pass) ReportColumn(column *match.ColumnPair, f finding.Finding) *finding.Finding {
	f.Column = cmp.Or(column.Source, column.Target).Name
	f.Location = cmp.Or(column.Target, column.Source).Location
	return p.ReportPair(column.Pair, f)
}

// ReportTargetTable records a finding on a table that only the target has.
func (p *Pass) ReportTargetTable(t *schema.Table, f finding.Finding) *finding.Finding {
	f.Schema = t.Schema
	f.Table = t.Name
	f.Location = t.Location
	p.result.Drifted = append(p.result.Drifted, Drift{Target: t})
	return p.Report(f)
}

// IsCutover reports whether a pair's target is about to take over from its source. No application takes over a warehouse.
func (p *Pass) IsCutover(pair *match.Pair) bool {
	return p.Match.Wishes().Cutover && !pair.IsWarehouse()
}

// NotChecked records something that the rule could not judge.
func (p *Pass) NotChecked(what, why string) {
	p.result.NotChecked.Add(what, why)
}

// First reports whether the rule meets a cause for the first time, so that one cause makes one finding.
func (p *Pass) First(cause string) bool {
	if p.seen[cause] {
		return false
	}
	if p.seen == nil {
		p.seen = map[string]bool{}
	}
	p.seen[cause] = true
	return true
}
