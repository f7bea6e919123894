package fix

import (
	"maps"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/schema"
)

// createExtensions installs those that a target column's type and expression need, unless the target is known to have them.
func (w *Writer) createExtensions(column *schema.Column) []finding.Step {
	exact := w.target.Dialect.Exact
	if exact == nil || exact.ExtensionWith == nil {
		return nil
	}

	syntax := w.target.Dialect.Syntax
	var needed []string
	if w.target.UserType(column) == nil {
		for _, name := range slices.Sorted(maps.Keys(definition.Names(syntax, column.Type))) {
			// Many an extension is called after its type.
			needed = append(needed, exact.ExtensionWith(name))
			if w.source.Extension(name) != nil {
				needed = append(needed, name)
			}
		}
	}
	for _, function := range definition.Functions(syntax, column.Generated) {
		needed = append(needed, exact.ExtensionWith(function.Name))
	}

	var steps []finding.Step
	for _, name := range slices.Compact(needed) {
		if name != "" && w.target.Extension(name) == nil {
			steps = append(steps, w.createExtension(name)...)
		}
	}
	return steps
}

func (w *Writer) createExtension(name string) []finding.Step {
	wanted := &schema.Definition{Kind: definition.Extension, Name: name}
	// The source's columns name the type in its extension's schema.
	if own := w.source.Extension(name); own != nil && own.Schema != w.source.DefaultSchema() {
		wanted.Schema = own.Schema
	}
	inSchema := w.createSchema(wanted.Schema)
	create := w.share(sharedKey{what: createExtension, part: name}, func() []finding.Step {
		steps := w.stepsOf(w.target, finding.PhaseServer, w.target.Writer(nil).Define(wanted, ""))
		steps[0].AddHazards("the server has to have its files, and some extensions need a superuser")
		if w.options.InRunbook {
			steps[0].Undo = w.target.Writer(nil).Drop(wanted).SQL + ";"
		}
		return steps
	})
	return slices.Concat(inSchema, create)
}
