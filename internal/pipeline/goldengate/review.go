package goldengate

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/settinglist"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/schema"
)

// noteMissingRoles says which end of the deployment is unknown. It need not have a pump.
func (d *deployment) noteMissingRoles() {
	const why = "no such parameter file was given"
	if !d.hasRole(pipeline.Captures) {
		d.caveat("which tables are captured", why)
	}
	if !d.hasRole(pipeline.Applies) {
		d.caveat("which tables are mapped", why)
	}
}

// parameterProblems finds the problems of the parameters that belong to no table of the source.
func (d *deployment) parameterProblems() []pipeline.Problem {
	sourceTables := pipeline.TablesOf(d.source.Catalog)
	reported := map[schema.Name]bool{}

	var problems []pipeline.Problem
	for _, role := range roles {
		for _, p := range d.processes[role] {
			problems = slices.Concat(problems, p.problems, settinglist.Report(p.unknown, p.firstUnknown),
				d.containerProblems(p), d.charsetProblems(p), d.excludedOwners(p))
			for _, s := range p.statements {
				name := s.source.stored(d.folding)
				isAbsent := !s.source.isWildcard() && sourceTables.Lacks(name)
				if isAbsent && d.isMaterializedView(s.source) {
					d.caveat("the materialized view "+name.String(), "its definition is not read")
				} else if isAbsent && !reported[name] && !d.isRenamedTo(name) && !d.isSequence(name) {
					reported[name] = true
					problems = append(problems, unknownTableProblem(p, s, name))
				}
			}
		}
	}

	if d.settings.handleCollisions {
		problems = append(problems, handleCollisions.problem(titleReplicat))
	}
	return problems
}

func (d *deployment) isMaterializedView(name objectName) bool {
	return slices.ContainsFunc(d.source.Catalog.MaterializedViews, name.matches)
}

// isSequence reports whether an Extract sends a sequence of that name, which a MAP then names like a table.
func (d *deployment) isSequence(name schema.Name) bool {
	return slices.ContainsFunc(d.processes[pipeline.Captures], func(p *process) bool {
		return slices.ContainsFunc(p.sequences, func(sequence objectName) bool {
			return !sequence.isWildcard() && sequence.matches(name)
		})
	})
}

// sequenceProblems names the source's sequences that no Extract carries, if they were read.
func (d *deployment) sequenceProblems() []pipeline.Problem {
	server := d.source.Catalog.Server
	if server == nil || d.source.Family != schema.Oracle || d.targetFamily() != schema.Oracle || !d.hasRole(pipeline.Captures) {
		return nil
	}
	var problems []pipeline.Problem
	for _, sequence := range server.Sequences {
		isCarried := slices.ContainsFunc(d.processes[pipeline.Captures], func(p *process) bool {
			return slices.ContainsFunc(p.sequences, func(name objectName) bool { return name.matches(sequence.Name) })
		})
		if isCarried || sequence.Column != "" || len(d.capturingStatements(sequence.Schema)) == 0 {
			continue
		}
		extract := d.likeliestProcess(pipeline.Captures, sequence.Name)
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.LeavesSequence,
			Variant:  variantUncarriedSequence,
			IsAdvice: true,
			Object:   sequence.String(),
			Source:   factNoSequenceLine,
			Message:  "No SEQUENCE statement covers " + sequence.String() + ", so the target's stays where it is.",
			Fix:      pipeline.Tell("add to %s: SEQUENCE %s;", extract.at.File, d.capturedName(sequence.Name)),
		})
	}
	return problems
}

// excludedOwners finds an Extract that passes over the transactions of the very user whose tables it captures.
func (d *deployment) excludedOwners(p *process) []pipeline.Problem {
	var problems []pipeline.Problem
	for _, user := range p.excludedUsers {
		name := parseName(user.text).table.stored(d.folding)
		if s := p.statementForSchema(name); s != nil && !glob.IsPattern(s.source.schema.text) {
			problems = append(problems, p.harm(variantExcludedOwner, fmt.Sprintf(factExcludeUser, name), user.at,
				"whatever the tables' owner writes is never sent"))
		}
	}
	return problems
}

// isRenamedTo reports whether an Extract or a pump sends some table under this name, which a MAP then uses.
func (d *deployment) isRenamedTo(name schema.Name) bool {
	for _, p := range slices.Concat(d.processes[pipeline.Captures], d.processes[pipeline.Relays]) {
		if slices.ContainsFunc(p.newNames, func(newName objectName) bool { return newName.matches(name) }) {
			return true
		}
	}
	return false
}

func unknownTableProblem(p *process, s *statement, name schema.Name) pipeline.Problem {
	return pipeline.Problem{
		Kind:     pipeline.NamesNothing,
		Variant:  variantUnknownTable,
		Stops:    true,
		Table:    name,
		Object:   p.title(),
		Source:   factAbsent,
		Location: s.at,
		Message: fmt.Sprintf("%s names %s, which is not on the source. The process can fail at its next start with OGG-00423.",
			p.title(), name),
		Fix: pipeline.Tell("correct or remove the statement at %s", s.at),
	}
}
