package diff

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	pipelines "github.com/driftcheck/driftcheck/internal/pipeline/all"
)

// PipelineKinds lists the kinds that Pipeline.Inputs can name.
func PipelineKinds() []string { return pipelines.Kinds() }

func loadPipeline(named Pipeline, src, tgt *side) (*pipeline.Pipeline, error) {
	in := pipeline.Input{FS: named.Files, Settings: named.Settings, Source: pipeline.Side{Catalog: src.catalog, Dialect: src.Dialect}}
	if tgt != nil {
		in.Target = pipeline.Side{Catalog: tgt.catalog, Dialect: tgt.Dialect}
	}
	flow, err := pipelines.Load(named.Inputs, in)
	if err == nil && flow.Server != nil {
		amended := *src.catalog
		amended.Logging, src.catalog = *flow.Server, &amended
	}
	return flow, err
}

// ruleFor says which rule reports each kind of a pipeline's own problems.
var ruleFor = map[pipeline.ProblemKind]*rule{
	pipeline.NamesNothing: mappingStale, pipeline.CannotEvaluate: mappingStale, pipeline.HidesErrors: errorsSuppressed,
	pipeline.StaleDefinition: definitionsStale, pipeline.CannotCapture: captureUnsupported, pipeline.LeavesOut: tableNotCaptured,
	pipeline.BreaksIdentity: loggingIncomplete, pipeline.NeedsPartition: partitionMissing,
	pipeline.NeedsRestart: restartPending, pipeline.IsDown: processDown, pipeline.NeverApplied: tableNotApplied,
}

// reportProblems reports the problems of one table's route or, with no table, of the whole pipeline.
func (r *run) reportProblems(c *capture, problems []pipeline.Problem) {
	for _, p := range problems {
		if r.rule = ruleFor[p.Kind]; !slices.Contains(r.active, r.rule) || p.Table.Name != "" && !r.hasName(p.Table) ||
			p.Kind == pipeline.NeedsPartition && c != nil && c.lacksPartitions() {
			continue
		}
		f := Finding{Severity: choose(p.Doubtful, Warning, Error), Effect: choose(p.Stops, Stops, Silent), Schema: p.Table.Schema, Table: p.Table.Name,
			Column: p.Column, Object: p.Object, Source: p.Source, Target: p.Target, Message: p.Message, Location: p.Location}
		if p.Kind == pipeline.CannotEvaluate {
			f.Effect = Unknown
		}
		if c == nil {
			r.follow(r.add(f), nil, p.Fix)
			continue
		}
		if column := c.table.Column(p.Column); column != nil {
			f.Location = cmp.Or(f.Location, column.Location)
		}
		r.follow(c.about(f), c.table, p.Fix)
	}
}

// lacksPartitions reports whether a finding on this table already has the same cause as a missing leaf.
func (c *capture) lacksPartitions() bool {
	for _, f := range slices.Backward(c.found) {
		if f.Table != c.table.Name {
			break
		}
		if f.Severity == Error && f.Object == "" && (f.Rule == partitionMissing.ID || f.Rule == tableMissing.ID) {
			return true
		}
	}
	return false
}
