// Package replay says whether a log can be read again from some earlier point with today's definitions.
//
// Most logs record a row as values in stored order, without names. For each table, every definition that a history
// has replaced since the point is decoded as today's, and the worst outcome is the finding.
package replay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/fix"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/timeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Result is the answer for one point.
type Result struct {
	// Found has the findings and the tables in scope.
	Found *rule.Result
	// Safe is the earliest revision from which every table in scope decodes.
	Safe schema.Revision
}

// oldDefinition is a definition of a table, with the revision that replaced it.
type oldDefinition struct {
	table      *schema.Table
	replacedBy int
}

// replayer is a replay in progress.
type replayer struct {
	history *schema.History
	point   timeline.Point
	source  *match.Side
	found   *rule.Result
	// reports is false when the rule is off. The safe point is worked out all the same.
	reports bool
	fixes   *fix.Writer
}

// Run replays a history from a time or a log position. rulesOff holds the ids of the rules that do not run.
func Run(history *schema.History, from string, options match.Options, rulesOff map[string]bool) (*Result, error) {
	point, err := timeline.Locate(history, from)
	if err != nil {
		return nil, err
	}
	c, err := match.Prepare(history.Latest, nil, options)
	if err != nil {
		return nil, err
	}
	r := &replayer{
		history: history,
		point:   point,
		source:  c.Source,
		found:   &rule.Result{Comparison: c},
		reports: !rulesOff[rule.HistoryShifted.ID],
		fixes:   fix.NewWriter(c, fix.Options{}),
	}

	today := map[schema.Name]*schema.Table{}
	for _, t := range history.Latest.Tables {
		today[t.ID()] = t
		if c.InScope(t.ID()) {
			r.found.Tables = append(r.found.Tables, rule.TableResult{Table: &match.Table{Source: t}})
		}
	}
	old := oldDefinitions(history, c)
	if len(r.found.Tables) == 0 && len(old) == 0 {
		return nil, c.CheckScope(false)
	}

	safe := 0
	byName := func(a, b schema.Name) int { return cmp.Compare(a.String(), b.String()) }
	for _, name := range slices.SortedFunc(maps.Keys(old), byName) {
		safe = max(safe, r.replayTable(old[name], today[name]))
	}
	r.found.Findings = append(r.found.Findings, rule.Unread(c, rule.Options{Off: rulesOff})...)
	r.noteLimits(from)
	return &Result{Found: r.found, Safe: history.Revisions[safe]}, nil
}

// oldDefinitions lists, for each table in scope, those that stored rows otherwise than the next.
func oldDefinitions(history *schema.History, c *match.Comparison) map[schema.Name][]oldDefinition {
	old := map[schema.Name][]oldDefinition{}
	for i, revision := range history.Revisions {
		for _, changed := range revision.Changes {
			if changed.Before == nil || !c.InScope(changed.Before.ID()) {
				continue
			}
			if changed.After == nil || !timeline.SameStoredColumns(changed.Before, changed.After) {
				name := changed.Before.ID()
				old[name] = append(old[name], oldDefinition{table: changed.Before, replacedBy: i})
			}
		}
	}
	return old
}

// replayTable reports the worst of a table's definitions since the point. today is nil if the table is gone.
// It returns the revision from which all decode.
func (r *replayer) replayTable(definitions []oldDefinition, today *schema.Table) (safe int) {
	var worst *finding.Finding
	var culprit oldDefinition
	for _, old := range definitions {
		f := decode(r.source, old.table, today, r.history.Revisions[old.replacedBy:])
		if f == nil {
			continue
		}
		if f.Severity != finding.Info {
			safe = old.replacedBy
		}
		if old.replacedBy > r.point.Revision && isWorse(f, worst) {
			worst = f
			culprit = old
		}
	}
	if worst != nil && r.reports {
		r.report(worst, culprit, today, r.history.Revisions[safe])
	}
	return safe
}

func isWorse(f, than *finding.Finding) bool {
	return than == nil || cmp.Or(f.Severity.Compare(than.Severity), f.Effect.Compare(than.Effect)) < 0
}

func (r *replayer) report(f *finding.Finding, old oldDefinition, today *schema.Table, safe schema.Revision) {
	name := old.table.Name
	f.Rule = rule.HistoryShifted.ID
	f.Schema = old.table.Schema
	f.Table = name
	f.Message = fmt.Sprintf("%s was changed %s. %s", name, timeline.When(r.history.Revisions[old.replacedBy]), f.Message)
	r.found.Findings = append(r.found.Findings, f)
	if f.Severity == finding.Info {
		return
	}

	start := timeline.Stamp(safe.At)
	if safe.Position != "" {
		start += " (" + safe.Position + ")"
	}
	f.Message += " Its records are safe from " + start + "."
	r.fixes.Advise(f, "start from "+start+" and load "+name+" afresh, or read with a schema history that covers the time")
	r.found.Drifted = append(r.found.Drifted, rule.Drift{Source: old.table, Target: today})
}

func (r *replayer) noteLimits(from string) {
	if r.point.Unsure {
		next := r.history.Revisions[r.point.Revision+1]
		r.found.NotChecked.Add("the moment of the next change",
			fmt.Sprintf("it was made %s, so it is taken to be after %s", timeline.When(next), from))
	}
	r.found.NotChecked.Add("changes after "+timeline.Stamp(r.history.Latest.ReadAt), "the history was last brought up to date then")
}
