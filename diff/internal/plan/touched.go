package plan

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// touchedTables follows each source table in scope through the change.
type touchedTables struct {
	tables []pipeline.Touched
	// indexOf finds a table in tables by the name that it has now.
	indexOf map[schema.Name]int
	// needPause names those on which no order of statements is safe while rows are written. It is sorted.
	needPause []string
}

// findTouched is given the findings that the change adds.
func (pl *planner) findTouched(added *rule.Result) touchedTables {
	touched := touchedTables{indexOf: map[schema.Name]int{}}
	if pl.script != nil {
		touched.needPause = slices.Clone(pl.script.unorderable)
	}

	keys := pl.alone.events.keys
	findingsOn := map[tableKey][]*finding.Finding{}
	for _, f := range added.Findings {
		key := keys.of(f.TableName())
		findingsOn[key] = append(findingsOn[key], f)
	}

	c := pl.alone.now()
	for _, e := range pl.alone.events.all {
		if rename := e.renamedLabel(); rename.OldLabel != "" {
			touched.needPause = append(touched.needPause, pl.tablesUsing(rename.Name)...)
		}
		if e.table() == nil || !c.InScope(e.table().ID()) {
			continue
		}
		t := touched.follow(e)
		isReplicatedToday := len(e.pairs) > 0 && t.Before != nil
		if isReplicatedToday && needsPause(c, e, findingsOn[keys.of(e.table().ID())]) {
			touched.needPause = append(touched.needPause, t.Before.Name)
		}
	}

	// A table that is created and dropped again is nothing to the pipeline's procedure.
	touched.tables = slices.DeleteFunc(touched.tables, func(t pipeline.Touched) bool { return t.Before == nil && t.After == nil })
	pl.findNewKeys(&touched, added.Comparison)
	slices.Sort(touched.needPause)
	touched.needPause = slices.Compact(touched.needPause)
	return touched
}

// tablesUsing names the replicated tables with a column of a type.
func (pl *planner) tablesUsing(userType schema.Name) []string {
	source := pl.today.Comparison.Source
	hasType := func(c schema.Column) bool {
		own := source.UserType(&c)
		return own != nil && own.Name == userType.Name
	}
	var names []string
	for _, t := range source.Catalog.Tables {
		if pl.arriving[t.ID()] && slices.ContainsFunc(t.Columns, hasType) {
			names = append(names, t.Name)
		}
	}
	return names
}

// follow brings the entry of an event's table up to date, and returns it.
func (touched *touchedTables) follow(e *event) *pipeline.Touched {
	at, isKnown := touched.indexOf[e.table().ID()]
	if !isKnown || e.before == nil {
		at = len(touched.tables)
		touched.tables = append(touched.tables, pipeline.Touched{Before: e.before, Carried: true})
	}
	delete(touched.indexOf, e.table().ID())
	if e.after != nil {
		touched.indexOf[e.after.ID()] = at
	}

	t := &touched.tables[at]
	t.After = e.after
	if t.Before != nil && e.kind.Reshapes() {
		t.Reshaped = true
	}
	if !e.isCarried() && !e.isMinor() {
		t.Carried = false
	}
	return t
}

func needsPause(c *match.Comparison, e *event, added []*finding.Finding) bool {
	if !e.isCarried() {
		return mustBeSimultaneous(c, e)
	}
	// What a carried change upsets on the target can be mended only afterwards.
	return e.kind.Reshapes() && slices.ContainsFunc(added, func(f *finding.Finding) bool {
		isOnIt := e.leaves(f.Table) && (f.Column == e.columnName() || f.Rule == rule.ColumnOrder.ID)
		return isOnIt && f.Severity == finding.Error && f.Rule != rule.ChangeIgnored.ID
	})
}

// mustBeSimultaneous reports whether a row is harmed if it is written while only one side has had the event.
func mustBeSimultaneous(c *match.Comparison, e *event) bool {
	if e.isRename() || e.reusesName() {
		return true
	}
	if e.kind.Reshapes() && c.Pipeline.Binding == pipeline.ByPosition {
		return true
	}
	switch e.kind {
	case pipeline.Truncate:
		return true
	case pipeline.DropPartition:
		// A partition that stays goes on taking rows, which the target would then remove too.
		return !e.edit.dropsPartition()
	case pipeline.Retype:
		demandsEqualTypes := c.Convert(e.oldColumn, c.Source, e.newColumn).Refused != ""
		return e.edit.recomputes() || demandsEqualTypes
	}
	return false
}

// findNewKeys marks the tables whose rows are identified by other columns afterwards.
func (pl *planner) findNewKeys(touched *touchedTables, after *match.Comparison) {
	today := pl.today.Comparison
	for i := range touched.tables {
		t := &touched.tables[i]
		if t.Before == nil || t.After == nil {
			continue
		}

		var newKey []string
		for _, column := range after.NaturalKey(after.Source, t.After).Columns {
			_, former := pl.alone.formerName(t.After.ID(), column)
			newKey = append(newKey, former)
		}
		keyChanges := !list.SameSet(today.NaturalKey(today.Source, t.Before).Columns, newKey)
		if keyChanges && !t.Carried {
			touched.needPause = append(touched.needPause, t.Before.Name)
		}
		pseudoKeyChanges := len(newKey) == 0 && t.Reshaped && pl.alone.pipeline.Keys.Pseudo
		t.Rekeyed = keyChanges || pseudoKeyChanges
	}
}
