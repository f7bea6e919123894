// Package preflight judges the servers that a pipeline runs between: their settings and state, and the rights of
// the pipeline's logins. It is what replication products check before they start.
//
// Each engine has a folder here with its checks. They read only schema.Catalog, so a snapshot is judged as its
// server would have been. They ask what the pipeline needs through pipeline.Attachment, and never which product it is.
// The state of an engine's own replication is not judged here, but by its product in package pipeline.
//
// A check reports a pipeline.Problem, whose kind picks the rule. What a login was refused is unknown: a check that
// needs it calls [Pass.Refused], which lists it as not checked, with its GRANT.
package preflight

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Check judges one side's server, which has been read.
type Check func(*Pass)

// Engine holds the checks of one family of engines.
type Engine struct {
	Family schema.Engine
	Source []Check
	Target []Check
}

// Input is what is judged.
type Input struct {
	Source pipeline.Side
	// Target is zero when only the source is checked.
	Target   pipeline.Side
	Pipeline *pipeline.Pipeline
	// Flows lists the source tables in scope that get through the pipeline.
	Flows []Flow
	// InScope reports whether a name is among those that were asked for, for what is no table, such as a view.
	InScope func(schema.Name) bool
	Wishes  pipeline.Wishes
}

// Flow is a source table and the target tables that it reaches.
type Flow struct {
	Source  *schema.Table
	Targets []*schema.Table
}

// Result is what the checks found.
type Result struct {
	Problems []pipeline.Problem
	Caveats  []schema.Caveat
}

// Pass is what a check can reach.
type Pass struct {
	Input
	// Side is the one that is judged, Place says which that is, and Server is its catalog's.
	Side   pipeline.Side
	Place  pipeline.Place
	Server *schema.Server

	result *Result
}

// Run judges each side whose server was read.
func Run(engines []Engine, in Input) Result {
	var result Result
	for _, engine := range engines {
		runChecks(engine.Source, engine.Family, Pass{Input: in, Side: in.Source, Place: pipeline.OnSource, result: &result})
	}
	for _, engine := range engines {
		runChecks(engine.Target, engine.Family, Pass{Input: in, Side: in.Target, Place: pipeline.OnTarget, result: &result})
	}
	return result
}

func runChecks(checks []Check, family schema.Engine, pass Pass) {
	side := pass.Side
	if side.Catalog == nil || side.Family != family || side.Catalog.Server == nil {
		return
	}
	pass.Server = side.Catalog.Server
	for _, check := range checks {
		check(&pass)
	}
}

// Report records a problem.
func (p *Pass) Report(problem pipeline.Problem) {
	p.result.Problems = append(p.result.Problems, problem)
}

// NotChecked records something of this side that could not be judged.
func (p *Pass) NotChecked(what, why string) {
	p.result.Caveats = append(p.result.Caveats, schema.Caveat{What: fmt.Sprintf("%s on the %s", what, p.Place), Why: why})
}

// Refused reports whether the login was refused a topic. If so, what depends on that is listed as not checked.
func (p *Pass) Refused(topic, what string) bool {
	at := slices.IndexFunc(p.Server.Refused, func(refusal schema.Refusal) bool { return refusal.Topic == topic })
	if at < 0 {
		return false
	}
	p.NotChecked(what, pipeline.WhyRefused(p.Server.Refused[at]))
	return true
}
