package diff

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// Proposal is a change that has not been made yet.
type Proposal struct {
	// Source names the change: DDL files, folders of them or JSON requests, in Files; or "-" for Stdin.
	// Target names the DDL that will be run on the target, if any.
	Source, Target []string
	Files          fs.FS
	Stdin          io.Reader
	// Recheck is the command that the runbook ends with. The default compares the two catalogs by name.
	Recheck string
}

// Change is a statement of a proposal, and what the pipeline does with it by itself.
type Change struct {
	Statement string `json:"statement"`
	// Handling is "carried", "ignored" or "breaks".
	Handling string          `json:"handling"`
	Why      string          `json:"why"`
	Location schema.Location `json:"location,omitzero"`
}

// planner is a plan in progress.
type planner struct {
	source, target *schema.Catalog
	options        Options
	// statements are the source's. The target's own script is split into what goes ahead of them and what follows.
	statements, early, late []*proposal.Statement
	scripted                bool
	// unorderable names the source tables for which no place of the target's script is safe while rows are written.
	unorderable []string
	// before has the findings of today, and known their identities.
	before *run
	known  map[string]bool
	// alone is the change with no further steps.
	alone *rehearsal
}

// Plan reports the findings that a change would add, what the pipeline does with
// each statement, and the steps that make it safe. A statement that cannot be
// understood or applied is an error.
func Plan(source, target *schema.Catalog, change Proposal, options Options) (*Report, error) {
	if source == nil || target == nil || len(change.Source) == 0 {
		return nil, errors.New("a plan needs two catalogs and a change")
	}
	pl := &planner{source: source, target: target, options: options, scripted: len(change.Target) > 0, known: map[string]bool{}}
	var err error
	if pl.alone, err = newRehearsal(source, target, options); err != nil {
		return nil, err
	}
	if pl.before, err = pl.alone.examineDrafts(nil); err != nil {
		return nil, err
	}
	for _, f := range pl.before.found {
		pl.known[pl.alone.identity(f)] = true
	}
	if err := cmp.Or(pl.read(change), pl.rehearse()); err != nil {
		return nil, err
	}
	after, err := pl.alone.examineDrafts(nil)
	if err != nil {
		return nil, pl.blame(err)
	} else if after.emptyScope != nil && pl.before.emptyScope != nil {
		return nil, pl.before.emptyScope
	}
	report := pl.reportOn(after)
	report.Steps, err = pl.runbook(after, cmp.Or(change.Recheck, "driftcheck compare "+source.Name+" "+target.Name))
	return report, err
}

// blame ties a failure to pair the two sides to a table that the change puts into a new schema.
func (pl *planner) blame(err error) error {
	h := pl.alone
	for _, e := range h.events {
		if e.after != nil && !slices.Contains(h.schemasBefore, e.after.Schema) {
			return fmt.Errorf("%s: the source has no table in schema %s yet%s (with it, %w)", e.statement.Location, e.after.Schema, suggest.Hint(e.after.Schema, h.schemasBefore), err)
		}
	}
	return err
}

func (pl *planner) read(change Proposal) error {
	h := pl.alone
	readers := []*proposal.Reader{{Dialect: h.src.Dialect, Catalog: pl.source}, {Dialect: h.tgt.Dialect, Catalog: pl.target}}
	for i, names := range [][]string{change.Source, change.Target} {
		readers[i].Files, readers[i].Stdin = change.Files, change.Stdin
		if err := readers[i].Read(names); err != nil {
			return err
		}
		for _, caveat := range readers[i].Caveats {
			h.report.notChecked(caveat.What, "%s", caveat.Why)
		}
	}
	pl.statements = readers[0].Statements
	return pl.splitTargetScript(readers[1].Statements)
}

func (pl *planner) rehearse() (err error) {
	h := pl.alone
	for _, s := range slices.Concat(pl.early, pl.statements, pl.late) {
		if slices.Contains(pl.statements, s) {
			_, err = h.play(s, nil)
		} else {
			_, err = h.target.run(s, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// identity is what makes a finding the same one after the change, whatever was renamed.
func (h *rehearsal) identity(f *Finding) string {
	same := *f
	table, column := h.formerName(schema.Name{Schema: f.Schema, Name: f.Table}, f.Column)
	same.Schema, same.Table, same.Column, same.TargetTable = cmp.Or(table.Schema, h.src.Syntax.Habits.DefaultSchema), table.Name, column, ""
	// These state a whole table's columns, which any new column alters without making them worse.
	if f.Rule == columnOrder.ID || f.Rule == keylessTable.ID || f.Rule == loggingIncomplete.ID {
		same.Source, same.Target, same.basis = "", "", ""
	}
	return same.fingerprint() + string(f.Severity)
}

func (pl *planner) reportOn(after *run) *Report {
	h := pl.alone
	touched := map[string]bool{}
	for _, e := range slices.Concat(h.source.history, h.target.history) {
		for _, t := range []*schema.Table{e.before, e.after} {
			if t != nil {
				touched[strings.ToLower(t.Name)] = true
			}
		}
	}
	// What could not be read is never merely an existing finding, since it may hide what the change does.
	blind := func(f *Finding) bool {
		return (f.Rule == unreadable.ID || f.Rule == missingGrant.ID) && (f.Table == "" || touched[strings.ToLower(f.Table)])
	}
	after.found = slices.DeleteFunc(after.found, func(f *Finding) bool { return pl.known[h.identity(f)] && !blind(f) })
	for _, f := range after.found {
		if !blind(f) {
			pl.tieToChange(f)
		}
		touched[strings.ToLower(f.Table)] = f.Table != ""
	}
	for _, harm := range append(h.harms(), pl.scriptHarms(h, after)...) {
		if after.rule = harm.rule; slices.Contains(after.active, harm.rule) {
			after.add(harm.Finding)
			touched[strings.ToLower(harm.Table)] = harm.Table != ""
		}
	}
	untouched := func(t *schema.Table) bool { return !touched[strings.ToLower(t.Name)] }
	after.captures = slices.DeleteFunc(after.captures, func(c *capture) bool { return untouched(c.table) })
	after.fillReport()
	pl.before.found = slices.DeleteFunc(pl.before.found, func(f *Finding) bool { return f.Table != "" && !touched[strings.ToLower(f.Table)] || blind(f) })
	pl.before.fillReport()

	report := after.report
	report.Source, report.Target, report.Existing, report.Changes = describeSide(pl.source), describeSide(pl.target), pl.before.report.Findings, pl.changes()
	report.Settings = pl.before.report.Settings
	report.Drifted = slices.DeleteFunc(report.Drifted, func(m Match) bool { return untouched(cmp.Or(m.Source, m.Target)) })
	report.NotChecked = append(report.NotChecked, h.report.NotChecked...)
	report.notChecked("the apply account's privileges on what the change makes", "they are not in the definitions")
	report.notChecked("whether the source's rows, views and code allow the change", "driftcheck does not run it")
	if len(h.source.rowChanges) > 0 {
		report.notChecked("the statements that write rows or call code, from "+h.source.rowChanges[0].Location.String(), "they are taken to run no DDL, and to replicate like any write")
	}
	return report
}

// tieToChange points a new finding at the statement that causes it, and drops what does not hold before the change.
func (pl *planner) tieToChange(f *Finding) {
	name := schema.Name{Schema: f.Schema, Name: f.Table}
	for _, e := range pl.alone.events {
		if t := cmp.Or(e.after, e.before); t != nil && strings.EqualFold(t.Name, f.Table) && (e.column() == "" || f.Column == "" || strings.EqualFold(e.column(), f.Column)) {
			f.Location = e.statement.Location
		}
	}
	if table, column := pl.alone.formerName(name, f.Column); table != name || column != f.Column {
		f.Fix = nil // the runbook renames it on the target too
	}
	if today := pl.before.src.byName[strings.ToLower(f.Table)]; len(today) == 0 || f.Column == "" || today[0].Column(f.Column) == nil {
		f.probe = nil
	}
}

// changes sums up each statement's events. The worst handling wins, and minor events count only by themselves.
func (pl *planner) changes() []Change {
	changes, worst := []Change{}, []pipeline.Handling{pipeline.Carried, pipeline.Ignored, pipeline.Breaks}
	for events := pl.alone.events; len(events) > 0; {
		s, n := events[0].statement, 1
		for n < len(events) && events[n].statement == s {
			n++
		}
		own := slices.Clone(events[:n])
		if events = events[n:]; slices.ContainsFunc(own, func(e *event) bool { return !e.isMinor() }) {
			own = slices.DeleteFunc(own, func(e *event) bool { return e.isMinor() && e.verdict.Handling == pipeline.Ignored })
		}
		lead := slices.MaxFunc(own, func(a, b *event) int {
			return slices.Index(worst, a.verdict.Handling) - slices.Index(worst, b.verdict.Handling)
		})
		why := lead.verdict.Why
		if at := slices.IndexFunc(own, (*event).carried); at >= 0 && !lead.carried() {
			why = "it is half applied: " + string(own[at].kind) + " is carried, and " + string(lead.kind) + " is not, as " + why
		}
		changes = append(changes, Change{Statement: s.Text, Handling: string(lead.verdict.Handling), Why: why, Location: s.Location})
	}
	return changes
}
