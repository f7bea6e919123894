package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/schema"
)

// repair writes the statements that mend the rows of all the tables.
type repair struct {
	*Verification
	tables    []*tableRepair
	lastOrder int
	// served has the findings that have got a statement.
	served []*finding.Finding
}

// tableRepair is the rows of one source table.
type tableRepair struct {
	*table
	source   *rowcheck.Side
	sql      dialect.RowSQL
	result   *rowcheck.Result
	findings findings
	// advised holds what each finding has been told, so that it is told once.
	advised map[advice]bool
}

type advice struct {
	to   *finding.Finding
	text string
}

func newRepair(v *Verification) *repair { return &repair{Verification: v} }

func (r *repair) add(t *table, source int, result *rowcheck.Result, own findings) {
	target := r.match.Target.Dialect
	reload := "reload " + t.target().Name + " from the source, then verify again: "
	switch {
	case len(result.Differences) == 0 && !result.IsCut:
	case target.Rows.Repair == nil:
		r.attach(finding.Tell(finding.PhaseLoading, reload+"only the pipeline can write its rows"), own.all()...)
	case result.IsCut:
		why := fmt.Sprintf("a script repairs at most %d rows of a table, and only so many as fit in memory", rowcheck.MostKept)
		r.attach(finding.Tell(finding.PhaseLoading, reload+why), own.all()...)
	default:
		r.tables = append(r.tables, &tableRepair{
			table:    t,
			source:   &t.Sources[source],
			sql:      dialect.RowSQL{Dialect: target, Side: &t.Target},
			result:   result,
			findings: own,
			advised:  map[advice]bool{},
		})
	}
}

func (r *repair) attach(step finding.Step, to ...*finding.Finding) {
	r.lastOrder++
	step.Order = r.lastOrder
	for _, f := range to {
		f.AddFix(step)
	}
}

func statement(sql string) finding.Step {
	return finding.Step{On: pipeline.OnTarget, Kind: finding.Statement, Run: sql, Phase: finding.PhaseLoading}
}

func (r *repair) run(t *tableRepair, step finding.Step, to ...*finding.Finding) {
	if before := t.sql.Rows.Repair.Before; before != "" && r.served == nil {
		r.attach(statement(before), to...)
	}
	const fires = "fires the target's triggers"
	if key := (advice{to: to[0], text: fires}); len(t.target().Triggers) > 0 && !t.advised[key] {
		t.advised[key] = true
		step.AddHazards(fires)
	}
	r.served = to
	r.attach(step, to...)
}

func (r *repair) advise(t *tableRepair, to *finding.Finding, text string) {
	if key := (advice{to: to, text: text}); !t.advised[key] {
		t.advised[key] = true
		r.attach(finding.Tell(finding.PhaseLoading, text), to)
	}
}

// write puts a parent's rows in before its children's, and takes them out afterwards. Rows that nothing can refer to
// go first, since they may hold a unique value that another row needs.
func (r *repair) write() {
	ordered := r.parentsFirst()
	isReferredTo := r.referredTo()
	for _, t := range ordered {
		t.sortRows()
		if !isReferredTo[t.target().Name] {
			r.deleteExtra(t)
		}
	}
	for _, t := range ordered {
		for _, difference := range t.result.Differences {
			if difference.Target == nil {
				r.insert(t, difference)
			}
		}
		for _, difference := range t.result.Differences {
			if difference.Source != nil && difference.Target != nil {
				r.update(t, difference)
			}
		}
	}
	for _, t := range slices.Backward(ordered) {
		if isReferredTo[t.target().Name] {
			r.deleteExtra(t)
		}
	}

	if r.served != nil && r.match.Target.Dialect.Rows.Repair.After != "" {
		r.attach(statement(r.match.Target.Dialect.Rows.Repair.After), r.served...)
	}
}

// wanted gives a source's value as the target should have it, or says what keeps a script from writing it.
func (t *tableRepair) wanted(row rowcheck.Row, i int) (text []byte, obstacle string) {
	column := &t.Target.Columns[i]
	text, holds := column.Take(&t.source.Columns[i], row[i])
	longest := t.sql.Rows.Repair.LongestValue
	switch {
	case !holds:
		return nil, "some rows wait until " + t.target().Name + "." + column.Name + " can hold their values; " +
			"run the script of driftcheck compare, then verify again"
	case longest > 0 && len(text) > longest:
		return nil, "copy the long values of " + t.target().Name + "." + column.Name + " by hand; they do not fit a statement"
	}
	return text, ""
}

func (t *tableRepair) definitionOf(i int) *schema.Column {
	return t.target().Column(t.Target.Columns[i].Name)
}

func (r *repair) insert(t *tableRepair, difference rowcheck.Difference) {
	f := t.findings.missing
	if t.isPartial {
		r.advise(t, f, "copy the missing rows of "+t.target().Name+" by hand; not all their columns were compared")
		return
	}

	row := make(rowcheck.Row, len(difference.Source))
	var written []int
	overIdentity := false
	for i := range row {
		var obstacle string
		row[i], obstacle = t.wanted(difference.Source, i)
		if obstacle != "" {
			r.advise(t, f, obstacle)
			return
		}
		if column := t.definitionOf(i); column.Generated == "" {
			written = append(written, i)
			overIdentity = overIdentity || column.Identity == schema.IdentityAlways
		}
	}
	r.run(t, statement(t.sql.Insert(row, written, t.Keys, difference.Copies, overIdentity)), f)
}

func (r *repair) update(t *tableRepair, difference rowcheck.Difference) {
	row := make(rowcheck.Row, len(difference.Source))
	var written []int
	var served []*finding.Finding
	for i, f := range t.findings.columns {
		column := t.definitionOf(i)
		isSame := rowcheck.Same(t.source.Columns[i].Normal(difference.Source[i]), t.Target.Columns[i].Normal(difference.Target[i]))
		if isSame || f == nil {
			// The server would stamp it with the time of the repair.
			if strings.Contains(column.Clauses, "ON UPDATE") {
				row[i] = difference.Target[i]
				written = append(written, i)
			}
			continue
		}

		text, obstacle := t.wanted(difference.Source, i)
		switch {
		case column.Generated != "":
			r.advise(t, f, "see whether "+column.Name+" still differs afterwards; the target computes it")
		case !t.sql.CanFind(difference.Target, []int{i}):
			r.advise(t, f, "copy the values of "+t.target().Name+"."+column.Name+" by hand; no statement can test what it replaces")
		case obstacle != "":
			r.advise(t, f, obstacle)
		default:
			row[i] = text
			written = append(written, i)
			served = append(served, f)
		}
	}
	if served != nil {
		r.run(t, statement(t.sql.Update(difference.Target, row, written, t.Keys)), served...)
	}
}

// deleteExtra goes backwards through the rows, so that one which refers to another of its table goes before that.
func (r *repair) deleteExtra(t *tableRepair) {
	all := make([]int, len(t.Target.Columns))
	for i := range all {
		all[i] = i
	}
	for _, difference := range slices.Backward(t.result.Differences) {
		if difference.Source != nil {
			continue
		}
		// Without a key, nothing else keeps a statement from taking a sound row for this one.
		isAmbiguous := t.isPartial || !t.sql.CanFind(difference.Target, all)
		if t.Keys == 0 && isAmbiguous {
			r.advise(t, t.findings.extra, "delete the extra rows of "+t.target().Name+" by hand; no statement can tell them from others")
			continue
		}
		step := statement(t.sql.Delete(difference.Target, t.Keys, difference.Copies))
		step.Destructive = true
		r.run(t, step, t.findings.extra)
	}
}
