package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// withoutRepeatedWrites takes out of the target's script the writes that the source's has too, and notes a finding for each.
// The pipeline brings their rows, so the target would have them twice. A DELETE that is run again does no harm.
func (pl *planner) withoutRepeatedWrites(forTarget []*proposal.Statement) []*proposal.Statement {
	onSource := map[string]bool{}
	for _, statement := range pl.statements {
		if statement.ChangesRows() && statement.Verb != "DELETE" && !statement.Unlogged {
			onSource[statement.Form] = true
		}
	}

	return slices.DeleteFunc(forTarget, func(statement *proposal.Statement) bool {
		if !onSource[statement.Form] {
			return false
		}
		for _, written := range statement.Writes {
			if table, isReplicated := pl.replicatedAs(written); isReplicated {
				pl.repeatedWrites = append(pl.repeatedWrites, repeatedWrite(statement, table))
				return true
			}
		}
		return false
	})
}

// replicatedAs finds a source table by its name. One that the change has yet to make is taken to be replicated.
func (pl *planner) replicatedAs(name schema.Name) (_ schema.Name, isReplicated bool) {
	if t := pl.alone.source.table(name); t != nil {
		return t.ID(), pl.arriving[t.ID()]
	}
	isMade := func(statement *proposal.Statement) bool {
		return slices.ContainsFunc(statement.Changes, func(c change.Change) bool {
			rename, _ := c.Op.(change.RenameTable)
			return strings.EqualFold(c.Table.Name, name.Name) || strings.EqualFold(rename.To.Name, name.Name)
		})
	}
	return name, slices.ContainsFunc(pl.statements, isMade)
}

func repeatedWrite(statement *proposal.Statement, table schema.Name) *finding.Finding {
	cure := doBeforehand("take the statement at " + statement.Location.String() + " out of the target's script")
	f := ignored("repeated-write", fmt.Sprintf("The rows that the source's statement writes to %s are replicated, "+
		"and the target's script writes them again. The runbook leaves that out.", table.Name), cure)
	if statement.Verb == "INSERT" {
		f.Rule = rule.ChangeRefused.ID
		f.Effect = finding.Stops
	}
	f.Schema = table.Schema
	f.Table = table.Name
	f.Source = statement.Verb
	f.Location = statement.Location
	return f
}
