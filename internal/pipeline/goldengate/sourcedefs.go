package goldengate

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// sourceDefsName is the base name of the file of SOURCEDEFS.
func (p *process) sourceDefsName() string {
	return path.Base(withSlashes(unquote(p.sourceDefs)))
}

// loadSourceDefs reads the SOURCEDEFS files that were not given, where they can be found.
func (d *deployment) loadSourceDefs(files fs.FS) error {
	for _, replicat := range d.processes[pipeline.Applies] {
		if replicat.sourceDefs == "" || d.definitions[replicat.sourceDefsName()] != nil {
			continue
		}
		file, found := findFile(files, replicat.at.File, replicat.sourceDefs)
		if !found {
			continue
		}

		parsed, err := parseDefinitions(file)
		if err != nil {
			return err
		}
		d.definitions[replicat.sourceDefsName()] = parsed
	}
	return nil
}

// sourceDefsOf returns the file of a Replicat's SOURCEDEFS, or nil.
// The only file that was given counts under any name, unless it is another Replicat's.
func (d *deployment) sourceDefsOf(replicat *process) *definitions {
	if named := d.definitions[replicat.sourceDefsName()]; named != nil || len(d.definitions) != 1 {
		return named
	}

	onlyName := slices.Collect(maps.Keys(d.definitions))[0]
	if slices.ContainsFunc(d.processes[pipeline.Applies], func(other *process) bool { return other.sourceDefsName() == onlyName }) {
		return nil
	}
	return d.definitions[onlyName]
}

// checkSourceDefs compares the table with the file that a Replicat reads it by.
func (r *router) checkSourceDefs(replicat *process) {
	trailDefs := r.deployment.usesTrailDefs(replicat, r.format)
	if replicat.sourceDefs == "" || trailDefs == schema.On {
		return
	}
	file := r.deployment.sourceDefsOf(replicat)
	if file == nil {
		r.deployment.caveat("the definitions file "+replicat.sourceDefsName(), "it was not found; give it with --pipeline")
		return
	}

	if problem, isStale := r.deployment.staleDefinition(r.table, file); isStale {
		problem.Doubtful = trailDefs != schema.Off
		r.report(problem)
	}
}

// checkAnyDefinitions is for when no Replicat is known. Of the files that have the table, the last by name counts.
func (r *router) checkAnyDefinitions() {
	files := r.deployment.definitions
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		if len(files[name].tables.matching(r.table.ID())) == 0 {
			continue
		}
		if problem, isStale := r.deployment.staleDefinition(r.table, files[name]); isStale {
			r.report(problem)
		}
		return
	}
}

// difference is a way in which a table differs from its definition.
type difference struct {
	variant       string
	table, inFile string
	stops         bool
	// predicate completes "it ...".
	predicate string
}

// staleDefinition reports whether a table differs from its last definition in a file.
func (d *deployment) staleDefinition(table *schema.Table, file *definitions) (pipeline.Problem, bool) {
	at := schema.Location{File: file.file}
	found := &difference{
		variant:   variantTableUndefined,
		inFile:    factAbsent,
		stops:     true,
		predicate: "is not in the file, which stops Replicat with OGG-00423",
	}
	if defined := file.tables.matching(table.ID()); len(defined) > 0 {
		last := defined[len(defined)-1]
		at.Line = last.line
		found = d.firstDifference(table, last.columns)
	}
	if found == nil {
		return pipeline.Problem{}, false
	}

	fileName := path.Base(file.file)
	return pipeline.Problem{
		Kind:     pipeline.StaleDefinition,
		Variant:  found.variant,
		Stops:    found.stops,
		Object:   fileName,
		Source:   found.table,
		Target:   found.inFile,
		Location: at,
		Message:  fmt.Sprintf("%s differs from %s: it %s.", table.Name, fileName, found.predicate),
		Fix: pipeline.Tell("drain the pipeline, run defgen paramfile on the source, copy the new %s over and restart Replicat",
			fileName),
	}, true
}

// firstDifference compares the columns place by place. It returns nil if they agree.
func (d *deployment) firstDifference(table *schema.Table, defined []definedColumn) *difference {
	// A file need not have the virtual columns.
	columns := slices.DeleteFunc(slices.Clone(table.Columns), func(column schema.Column) bool {
		isThis := func(inFile definedColumn) bool { return strings.EqualFold(inFile.name, column.Name) }
		return column.Generated != "" && !slices.ContainsFunc(defined, isThis)
	})

	shared := min(len(columns), len(defined))
	for i := range shared {
		if found := d.columnDifference(&columns[i], defined[i]); found != nil {
			return found
		}
	}

	switch {
	case len(columns) > shared:
		added := columns[shared].Name
		return &difference{
			variant:   variantColumnAdded,
			table:     added,
			inFile:    factAbsent,
			stops:     true,
			predicate: "has " + added + ", which the file lacks. The first row with a value there stops Replicat with OGG-01161",
		}
	case len(defined) > shared:
		dropped := defined[shared].name
		return &difference{
			variant:   variantColumnDropped,
			table:     factAbsent,
			inFile:    dropped,
			predicate: "no longer has " + dropped,
		}
	default:
		return nil
	}
}

func (d *deployment) columnDifference(column *schema.Column, defined definedColumn) *difference {
	if !strings.EqualFold(column.Name, defined.name) {
		return &difference{
			variant:   variantColumnMisplaced,
			table:     column.Name,
			inFile:    defined.name,
			predicate: fmt.Sprintf("has %s where the file has %s, so values are read under the wrong name", column.Name, defined.name),
		}
	}

	domain := d.source.Domain(d.source.Catalog, column)
	hasLength := domain.Family == value.Text && !domain.Large && defined.length != 0
	if !hasLength || domain.MaxChars() <= defined.length {
		return nil
	}
	allowed := fmt.Sprintf(factBytes, defined.length)
	return &difference{
		variant: variantColumnWidened,
		table:   column.Type,
		inFile:  allowed,
		stops:   true,
		predicate: fmt.Sprintf("has %s as %s, and the file allows %s. A longer value stops Replicat with OGG-01163",
			column.Name, column.Type, allowed),
	}
}
