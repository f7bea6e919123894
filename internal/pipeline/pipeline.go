package pipeline

import (
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Pipeline is one pipeline, as it is configured.
type Pipeline struct {
	// Kind is the product's name, or "" for the neutral pipeline. The loader sets it.
	Kind string
	// Applier is what stops, as in "stops Replicat".
	Applier string
	Traits
	Attachment

	// A product may leave these out. FillDefaults supplies them, so a caller never finds them nil.

	// Route says where a source table goes.
	Route func(t *schema.Table) Route
	// React overrides the target's answer to a faulty write. It is given that answer.
	React func(f dialect.Fault, d *Delivery, usual dialect.Reaction) dialect.Reaction
	// Logged adds the pipeline's own evidence to what the catalog says is logged.
	Logged func(t *schema.Table, fromCatalog dialect.Logged) dialect.Logged
	// NameKey gives the setting that makes these columns a table's key.
	NameKey func(source, target schema.Name, columns []string) []Step
	// OwnsTable recognises the pipeline's own tables, such as checkpoint tables.
	OwnsTable func(t *schema.Table) bool
	// Err reports a failure that showed only while tables were routed.
	Err func() error
	// Handle says what the pipeline does by itself with a change on the source.
	Handle func(e Event) Verdict
	// Procedure gives its own steps around a planned change.
	Procedure func(touched []Touched) Procedure

	// These may be nil, which has a meaning.

	// Convert judges a pair of types. Without it, the pipeline simply writes values.
	Convert func(source, target Column) Conversion
	// Relog gives the pipeline's own commands for logging a table's columns, where nil columns
	// are all of them. Without it, the source's SQL does that.
	Relog func(t *schema.Table, was dialect.Logged, columns []string) []Step
	// HowToLoad and HowToBackfill give its own way to copy a table's rows and a column's values, or "".
	HowToLoad     func(source, target schema.Name) string
	HowToBackfill func(source, target *schema.Table, sourceColumn, targetColumn string) string
	// SkipCascades is the setting that cures a cascade on the target, where there is one.
	SkipCascades []Step
	// Online is the tool that makes a planned change. Without it, the statement runs as it is.
	Online *OnlineTool
	// Server holds logging settings that were given to the pipeline. Without it, the source's stand.
	Server *schema.Logging

	// KnowsState is set when it is known whether the pipeline runs, or a caveat says why not. Processes has the details.
	KnowsState bool
	Processes  []Process

	// Problems are those of the whole pipeline; a table's are in its Route.
	Problems []Problem
	// Caveats say what could not be checked.
	Caveats []schema.Caveat
}
