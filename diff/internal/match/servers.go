package match

import (
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/preflight"
	preflights "github.com/driftcheck/driftcheck/internal/preflight/all"
)

// Wishes returns what the user has said of the pipeline.
func (c *Comparison) Wishes() pipeline.Wishes {
	return c.options.Pipeline.Wishes
}

// JudgeServers runs the engines' checks on the servers that were read.
func (c *Comparison) JudgeServers() preflight.Result {
	in := preflight.Input{
		Source:   c.Source.forPipeline(),
		Target:   c.Target.forPipeline(),
		Pipeline: c.Pipeline,
		InScope:  c.InScope,
		Wishes:   c.Wishes(),
	}
	for _, t := range c.Tables {
		if t.Flows() {
			in.Flows = append(in.Flows, t.flow())
		}
	}
	return preflight.Run(preflights.Engines, in)
}

func (t *Table) flow() preflight.Flow {
	flow := preflight.Flow{Source: t.Source, InsertsOnly: t.Route.InsertsOnly}
	for _, destination := range t.Destinations {
		if destination.Target != nil {
			flow.Targets = append(flow.Targets, destination.Target)
		}
	}
	return flow
}

// forPipeline gives the zero side for nil.
func (s *Side) forPipeline() pipeline.Side {
	if s == nil {
		return pipeline.Side{}
	}
	return pipeline.Side{Catalog: s.Catalog, Dialect: s.Dialect}
}
