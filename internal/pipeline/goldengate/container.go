package goldengate

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/schema"
)

// qualify writes a table's name as a process's statement for its schema does. A catalog knows no container, and perhaps no owner.
func (d *deployment) qualify(table schema.Name, like objectName) string {
	if table.Schema == "" && !glob.IsPattern(like.schema.text) {
		table.Schema = like.schema.stored(d.folding)
	}
	if like.container.isEmpty() || glob.IsPattern(like.container.text) || table.Schema == "" {
		return d.folding.quoteTable(table)
	}
	return d.folding.quote(like.container.stored(d.folding)) + "." + d.folding.quoteTable(table)
}

// siblingStatement returns the statement of a role that selects a table, or else one for its schema. It may be empty.
func (d *deployment) siblingStatement(role pipeline.Role, table schema.Name) *statement {
	if selections := d.selections(role, table, nil); len(selections) > 0 {
		return selections[0].statement
	}
	for _, p := range d.processes[role] {
		if sibling := p.statementForSchema(table.Schema); sibling != nil {
			return sibling
		}
	}
	return &statement{}
}

// capturedName is a table's name in an Extract's file, and in a TRANDATA command.
func (d *deployment) capturedName(table schema.Name) string {
	like := d.siblingStatement(pipeline.Captures, table).source
	if like.table.isEmpty() {
		like = d.siblingStatement(pipeline.Applies, table).source
	}
	return d.qualify(table, like)
}

// mapLine is the start of a MAP, without its further clauses. A target that names no schema gets that of the other MAPs.
func (d *deployment) mapLine(source, target schema.Name) string {
	sibling := d.siblingStatement(pipeline.Applies, source)
	from := d.capturedName(source)
	if d.siblingStatement(pipeline.Captures, source).source.container.isEmpty() && !sibling.source.container.isEmpty() {
		from = d.qualify(source, sibling.source)
	}
	return fmt.Sprintf("MAP %s, TARGET %s", from, d.qualify(target, sibling.target))
}

// containerProblems finds a process whose statements lack the container that every record of their schema has in its name.
func (d *deployment) containerProblems(p *process) []pipeline.Problem {
	for _, s := range p.statements {
		if p.role == pipeline.Captures || !s.source.container.isEmpty() {
			continue
		}
		senders := d.capturingStatements(s.source.schema.stored(d.folding))
		dropsContainer := func(sender *statement) bool { return sender.source.container.isEmpty() || sender.hasTarget() }
		if len(senders) == 0 || slices.ContainsFunc(senders, dropsContainer) {
			continue
		}
		container := senders[0].source.container.stored(d.folding)
		return []pipeline.Problem{{
			Kind:     pipeline.NeverApplied,
			Variant:  variantNoContainer,
			Doubtful: true,
			Object:   p.title(),
			Source:   container,
			Location: s.at,
			Message: fmt.Sprintf("The Extract names its tables with the container %s, and %s without. "+
				"Unless the Extract logs in to that container alone, no record matches, and nothing reports that.", container, p.title()),
			Fix: pipeline.Tell("put SOURCECATALOG %s above the statement at %s", d.folding.quote(container), s.at),
		}}
	}
	return nil
}

// capturingStatements returns each Extract's first statement for a schema.
func (d *deployment) capturingStatements(schemaName string) []*statement {
	var found []*statement
	for _, extract := range d.processes[pipeline.Captures] {
		if s := extract.statementForSchema(schemaName); s != nil {
			found = append(found, s)
		}
	}
	return found
}
