package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
)

// identity is what makes a finding the same one after the change, whatever was renamed.
type identity struct {
	fingerprint string
	severity    finding.Severity
}

func (r *rehearsal) identityOf(f *finding.Finding) identity {
	table, column := r.formerName(f.TableName(), f.Column)
	former := *f
	former.Schema = cmp.Or(table.Schema, r.source.side.DefaultSchema())
	former.Table = table.Name
	former.Column = column
	former.TargetTable = ""

	switch f.Rule {
	case rule.ColumnOrder.ID, rule.KeylessTable.ID, rule.LoggingIncomplete.ID:
		// These state a whole table's columns, which any new column alters without making them worse.
		former.Source = ""
		former.Target = ""
		former.Basis = ""
	}
	return identity{fingerprint: former.Fingerprint(), severity: f.Severity}
}

// tableSet holds tables by their names in lower case, since the two sides may spell them otherwise.
type tableSet map[string]bool

func (s tableSet) add(name string) {
	if name != "" {
		s[strings.ToLower(name)] = true
	}
}

func (s tableSet) has(name string) bool {
	return s[strings.ToLower(name)]
}

// hidesChange reports whether a finding is about something unread that may hide what the change does.
// Such a finding is never merely an existing one.
func (s tableSet) hidesChange(f *finding.Finding) bool {
	isUnread := f.Rule == rule.Unreadable.ID || f.Rule == rule.MissingGrant.ID
	return isUnread && (f.Table == "" || s.has(f.Table))
}

func (r *rehearsal) editedTables() tableSet {
	edited := tableSet{}
	for _, e := range slices.Concat(r.source.edits.all, r.target.edits.all) {
		if e.before != nil {
			edited.add(e.before.Name)
		}
		if e.after != nil {
			edited.add(e.after.Name)
		}
	}
	return edited
}

// findAdded cuts the result of the rules after the change down to what the change adds, and adds the harm that they cannot see.
func (pl *planner) findAdded(after *rule.Result) (*Result, error) {
	all, err := pl.alone.findingsOfAllRules(after)
	if err != nil {
		return nil, err
	}
	harm := slices.Concat(pl.findHarm(pl.alone, after.Comparison), pl.repeatedWrites)

	// A table is touched if it was edited or gets a finding, whether or not that finding's rule is on.
	edited := pl.alone.editedTables()
	isOld := func(f *finding.Finding) bool { return pl.known[pl.alone.identityOf(f)] && !edited.hidesChange(f) }
	touched := maps.Clone(edited)
	added := slices.DeleteFunc(slices.Clone(all), isOld)
	harm = withoutEchoes(harm, added)
	for _, f := range slices.Concat(added, harm) {
		touched.add(f.Table)
	}

	after.Findings = slices.DeleteFunc(after.Findings, isOld)
	for _, f := range after.Findings {
		if !edited.hidesChange(f) {
			pl.tieToChange(f)
		}
	}
	harm = slices.DeleteFunc(harm, func(f *finding.Finding) bool { return pl.input.RulesOff[f.Rule] })
	after.Findings = append(after.Findings, harm...)

	after.Tables = slices.DeleteFunc(after.Tables, func(t rule.TableResult) bool { return !touched.has(t.Table.Source.Name) })
	after.Drifted = slices.DeleteFunc(after.Drifted, func(d rule.Drift) bool {
		return !touched.has(cmp.Or(d.Source, d.Target).Name)
	})
	pl.noteLimits(&after.NotChecked)

	result := &Result{Added: after, Today: pl.today.Comparison}
	for _, f := range pl.today.Findings {
		bearsOnChange := f.Table == "" || touched.has(f.Table)
		if bearsOnChange && !touched.hidesChange(f) {
			result.Existing = append(result.Existing, f)
		}
	}
	return result, nil
}

func (pl *planner) noteLimits(notChecked *finding.Caveats) {
	for _, caveat := range pl.alone.notChecked.List() {
		notChecked.Keep(caveat)
	}
	notChecked.Add("the apply account's privileges on what the change makes", "they are not in the definitions")
	notChecked.Add("whether the source's rows, views and code allow the change", "driftcheck does not run it")
	if writes := pl.alone.source.rowWrites; writes.any() {
		notChecked.Add("the statements that write rows or call code, from "+writes.first.Location.String(),
			"they are taken to run no DDL, and to replicate like any write")
	}
}

// tieToChange points a new finding at the last statement that bears on it, and drops what does not hold before the change.
func (pl *planner) tieToChange(f *finding.Finding) {
	for _, e := range pl.alone.events.on(f.TableName()) {
		if e.bearsOn(f) {
			f.Location = e.statement.Location
		}
	}

	table, column := pl.alone.formerName(f.TableName(), f.Column)
	if isRenamed := table != f.TableName() || column != f.Column; isRenamed {
		f.Fix = nil // the runbook renames it on the target too
	}

	today := pl.today.Comparison.Source
	namesakes := today.TablesIn(f.TableName())
	if len(namesakes) == 0 {
		namesakes = today.TablesNamed(f.Table) // the change may have given it its schema
	}
	columnExistsToday := len(namesakes) > 0 && f.Column != "" && namesakes[0].Column(f.Column) != nil
	if !columnExistsToday {
		f.Probe = nil
	}
}

func (e *event) bearsOn(f *finding.Finding) bool {
	t := cmp.Or(e.after, e.before)
	if t == nil || !strings.EqualFold(t.Name, f.Table) {
		return false
	}
	return e.columnName() == "" || f.Column == "" || strings.EqualFold(e.columnName(), f.Column)
}
