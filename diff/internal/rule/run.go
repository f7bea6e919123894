package rule

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/fix"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Options says how to run the rules.
type Options struct {
	// Off holds the ids of the rules that do not run.
	Off map[string]bool
	// Fix is for the fixes. Its KeepOrder follows from Off.
	Fix fix.Options
}

// Result is what the rules found.
type Result struct {
	Comparison *match.Comparison
	Findings   []*finding.Finding
	NotChecked finding.Caveats
	// Tables has the source tables in scope.
	Tables []TableResult
	// Drifted has the tables with findings.
	Drifted []Drift
	// Processes has those that were found on the servers.
	Processes []pipeline.Process
}

// TableResult is a source table with its row of the health table, which may be nil.
type TableResult struct {
	Table  *match.Table
	Health *match.Health
}

// Drift is a source table and its target. Either may be nil.
type Drift struct {
	Source, Target *schema.Table
	// Columns gives, for each source column, the index of its target column or -1.
	Columns []int
}

// runner calls the rules' checks.
type runner struct {
	// passes has an item for each rule that is on.
	passes []*Pass
	fixes  *fix.Writer
	result *Result
	// assumesUnicode holds the sides with text whose character set is not known.
	assumesUnicode map[*match.Side]bool
}

func newRunner(c *match.Comparison, rules []*Rule, options Options) *runner {
	options.Fix.KeepOrder = !options.Off[ColumnOrder.ID]
	r := &runner{fixes: fix.NewWriter(c, options.Fix), result: &Result{Comparison: c}, assumesUnicode: map[*match.Side]bool{}}
	for _, rule := range rules {
		if options.Off[rule.ID] {
			continue
		}
		r.passes = append(r.passes, &Pass{
			Match:    c,
			Source:   c.Source,
			Target:   c.Target,
			Pipeline: c.Pipeline,
			Fix:      r.fixes,
			rule:     rule,
			result:   r.result,
		})
	}
	return r
}

// Run runs all rules over a comparison.
func Run(c *match.Comparison, options Options) *Result {
	r := newRunner(c, All, options)
	r.checkServer()
	servers := c.JudgeServers()
	for _, problem := range slices.Concat(c.Pipeline.Problems, servers.Problems) {
		r.reportProblem(nil, problem)
	}
	for _, t := range c.Tables {
		facts := t.Examine()
		r.checkTable(facts)
		facts.Release()
	}
	for _, pass := range r.passes {
		if check := pass.rule.whole; check != nil {
			check(pass)
		}
	}
	r.fixes.Finish()
	r.noteAssumptions()
	r.noteUnknownState(servers.Caveats)
	r.result.Processes = slices.Concat(c.Pipeline.Processes, servers.Processes)
	return r.result
}

// Unread reports only what could not be read, for a comparison in which no tables were matched.
func Unread(c *match.Comparison, options Options) []*finding.Finding {
	r := newRunner(c, []*Rule{Unreadable}, options)
	r.checkServer()
	return r.result.Findings
}

// NotRead is Unread with what a server has refused, for an exact comparison. The comparison has paired no schemas.
func NotRead(c *match.Comparison, options Options) []*finding.Finding {
	r := newRunner(c.WithSchemasByName(), []*Rule{Unreadable, MissingGrant}, options)
	r.checkServer()
	return r.result.Findings
}

func (r *runner) checkServer() {
	for _, pass := range r.passes {
		if check := pass.rule.server; check != nil {
			check(pass)
		}
	}
}

func (r *runner) checkTable(facts *match.Facts) {
	t := facts.Table
	before := len(r.result.Findings)
	for _, pass := range r.passes {
		if check := pass.rule.route; check != nil {
			check(pass, t)
		}
	}
	if t.Flows() {
		r.checkFlowingTable(facts)
	}
	if !t.Route.Excluded && t.BlockedAt() == nil {
		for _, problem := range t.Route.Problems {
			r.reportProblem(facts, problem)
		}
	}

	quietLedger(r.result.Comparison, t, r.result.Findings[before:])
	r.result.Tables = append(r.result.Tables, TableResult{Table: t, Health: facts.Health()})
	if len(r.result.Findings) > before && len(t.Destinations) == 0 {
		r.result.Drifted = append(r.result.Drifted, Drift{Source: t.Source})
	}
}

func (r *runner) checkFlowingTable(facts *match.Facts) {
	for _, pair := range facts.Pairs {
		before := len(r.result.Findings)
		r.checkPair(pair)
		r.reportObjections(facts, pair)
		if len(r.result.Findings) > before {
			r.result.Drifted = append(r.result.Drifted, driftOf(pair))
		}
	}
	for _, pass := range r.passes {
		if check := pass.rule.table; check != nil {
			check(pass, facts)
		}
	}
	for _, side := range r.result.Comparison.Sides() {
		r.assumesUnicode[side] = r.assumesUnicode[side] || facts.AssumesUnicode(side)
	}
}

func (r *runner) checkPair(pair *match.Pair) {
	for _, pass := range r.passes {
		if check := pass.rule.destination; check != nil {
			check(pass, pair)
		}
	}
	if pair.Target == nil {
		return
	}

	for _, pass := range r.passes {
		if check := pass.rule.pair; check != nil {
			check(pass, pair)
		}
		if pass.rule.column == nil {
			continue
		}
		for i := range pair.Columns {
			if column := &pair.Columns[i]; column.OnBothSides() {
				pass.rule.column(pass, column)
			}
		}
	}
	r.fixes.FinishPair()
}

func driftOf(pair *match.Pair) Drift {
	drift := Drift{Source: pair.Source, Target: pair.Target}
	if pair.Target != nil {
		for _, column := range pair.SourceColumns() {
			drift.Columns = append(drift.Columns, column.Position)
		}
	}
	return drift
}
