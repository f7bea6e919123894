package goldengate

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// selection is a statement that selects a table, with its process.
type selection struct {
	process   *process
	statement *statement
}

// bypassesPumps reports whether an Extract writes the table straight to the target's side.
func (s selection) bypassesPumps() bool {
	return s.statement.trail != nil && s.statement.trail.remote
}

// selections returns the statements of one role that select a table, and that no exclusion removes.
// senders are the selections that put the table into a trail; with none, it may come from any container.
func (d *deployment) selections(role pipeline.Role, table schema.Name, senders []selection) []selection {
	var found []selection
	for _, p := range d.processes[role] {
		exclusions := p.exclusions.matching(table)
		for _, s := range p.bySource.matching(table) {
			if !s.exceptionsOnly && canMeanSent(s.source, senders) && !d.isRemoved(s, exclusions) {
				found = append(found, selection{process: p, statement: s})
			}
		}
	}
	return found
}

// isRemoved reports whether one of the exclusions of a table takes it from a statement.
func (d *deployment) isRemoved(s *statement, exclusions []exclusion) bool {
	if d.settings.excludeWildcardsOnly && !s.source.isWildcard() {
		return false
	}
	return slices.ContainsFunc(exclusions, func(x exclusion) bool {
		bindsToTrail := x.trail == nil || x.trail == s.trail
		// With the statement's container a wildcard, an exclusion for one container leaves the others.
		return bindsToTrail && x.name.coversContainerOf(s.source)
	})
}

// excludes reports whether some process of a role leaves a table out on purpose.
func (d *deployment) excludes(role pipeline.Role, table schema.Name, senders []selection) bool {
	for _, p := range d.processes[role] {
		for _, x := range p.exclusions.matching(table) {
			// Leaving out another container says nothing about this table.
			if canMeanSent(x.name, senders) && !x.name.isWholeContainer() {
				return true
			}
		}
	}
	return false
}

// canMeanSent reports whether a name's container can be the one that a table was sent from, or renamed into.
func canMeanSent(name objectName, senders []selection) bool {
	if len(senders) == 0 {
		return true
	}
	return slices.ContainsFunc(senders, func(sender selection) bool {
		return sender.statement.hasTarget() || sender.statement.source.sharesContainerWith(name)
	})
}

// likeliestProcess picks the process that should select a table which none does: one with other tables of its schema.
// The role must have a process.
func (d *deployment) likeliestProcess(role pipeline.Role, table schema.Name) *process {
	processes := d.processes[role]
	if len(processes) == 1 {
		return processes[0]
	}
	for _, p := range processes {
		if p.statementForSchema(table.Schema) != nil {
			return p
		}
	}
	return processes[0]
}
