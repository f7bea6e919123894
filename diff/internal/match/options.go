package match

import (
	"io/fs"
	"time"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	pipelines "github.com/driftcheck/driftcheck/internal/pipeline/all"
	"github.com/driftcheck/driftcheck/schema"
)

// Options says what to match.
type Options struct {
	Schemas []SchemaChoice
	// Tables and Exclude are globs, "table" or "schema.table", that ignore case.
	Tables   []string
	Exclude  []string
	Mappings []Mapping
	Pipeline PipelineInputs

	// AsOf is today; zero is when the catalogs were read. Horizon is how far ahead date partitions must reach.
	AsOf    time.Time
	Horizon time.Duration

	// AllowEmptyScope leaves a scope without tables to the caller, in Comparison.ScopeError.
	// A planned change may create the only table in scope, or drop it.
	AllowEmptyScope bool
	// NewTables holds the source tables that a planned change makes.
	NewTables map[schema.Name]bool
	// FittedTables holds those whose rows the pipeline, having carried a planned change, fits to the target by name.
	FittedTables map[schema.Name]bool
	// ExtendedTables holds those that a planned change gives partitions. The target needs them then, however far off their dates.
	ExtendedTables map[schema.Name]bool
	// RouteNewTables takes the NewTables to pass every stage of the pipeline, as they will after a runbook.
	RouteNewTables bool
}

// SchemaChoice is a source schema that was asked for.
type SchemaChoice struct {
	Source string
	// Paired is set when Target was given too.
	Paired bool
	Target string
}

// Mapping says where a table goes, when that is not the table of the same name.
type Mapping struct {
	// Source is a glob. Target is "table" or "schema.table", where * is the source's name.
	Source, Target string
	Columns        map[string]string
	Omit           []string
	Key            []string
}

// PipelineInputs names what carries the rows.
type PipelineInputs struct {
	Inputs   []string
	Files    fs.FS
	Settings map[string]string
	Wishes   pipeline.Wishes
}

// Load builds the pipeline between two sides, of which the target may be nil.
// It returns the source too, amended by any logging settings that the pipeline was given.
func (p PipelineInputs) Load(source, target *Side) (*pipeline.Pipeline, *Side, error) {
	in := pipeline.Input{
		FS:       p.Files,
		Settings: p.Settings,
		Wishes:   p.Wishes,
		Source:   source.forPipeline(),
		Target:   target.forPipeline(),
	}
	loaded, err := pipelines.Load(p.Inputs, in)
	if err != nil {
		return nil, nil, err
	}
	if loaded.Server == nil {
		return loaded, source, nil
	}

	cat := *source.Catalog
	cat.Logging = *loaded.Server
	amended := *source
	amended.Catalog = &cat
	return loaded, &amended, nil
}
