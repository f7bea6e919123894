package goldengate

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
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
			problems = append(problems, p.problems...)
			for _, s := range p.statements {
				name := s.source.stored(d.folding)
				isAbsent := !s.source.isWildcard() && sourceTables.Lacks(name)
				if isAbsent && !reported[name] && !d.isRenamedTo(name) {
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
