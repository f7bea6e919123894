// Package preflight judges the servers that a pipeline runs between: their settings and state, and the rights of
// the pipeline's logins. It is what replication products check before they start.
//
// Each engine has a folder here with its checks. They read only schema.Catalog, so a snapshot is judged as its
// server would have been. They ask what the pipeline needs through pipeline.Attachment, and never which product it is.
// The state of an engine's own replication is not judged here, but by its product in package pipeline.
//
// A check reports a pipeline.Problem, whose kind picks the rule. What a login was refused is unknown: a check that
// needs it calls [Pass.Refused], which lists it as not checked, with its GRANT.
//
// A problem's Object, Source and Target are hashed into fingerprints. So their texts never change, and they hold
// no figure that moves by itself, such as a lag.
package preflight

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

// Check judges one side's server, which has been read.
type Check func(*Pass)

// Engine holds the checks of one family of engines.
type Engine struct {
	Family schema.Engine
	// WasRead reports whether a server's state has the engine's own part.
	WasRead func(*schema.Server) bool
	Source  []Check
	Target  []Check
	// Feed describes the engine's own replication from a source into a target of its family. It may be nil, and may return nil.
	Feed func(source, target *schema.Catalog) *Feed
}

// Feed is an engine's own replication that was found between the two sides.
type Feed struct {
	// Kind is the pipeline that would judge it, and Description completes "the target ...".
	Kind        string
	Description string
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
	// InsertsOnly is set when no update or delete is sent.
	InsertsOnly bool
}

// Result is what the checks found.
type Result struct {
	Problems  []pipeline.Problem
	Caveats   []schema.Caveat
	Processes []pipeline.Process
}

// Pass is what a check can reach.
type Pass struct {
	Input
	// Attachment is the pipeline's or, if none is named, that of the replication that was found.
	pipeline.Attachment
	// Side is the one that is judged, Place says which that is, and Server is its catalog's.
	Side   pipeline.Side
	Place  pipeline.Place
	Server *schema.Server

	result *Result
}

// Run judges each side whose server was read.
func Run(engines []Engine, in Input) Result {
	var result Result
	pass := Pass{Input: in, Attachment: in.Pipeline.Attachment, result: &result}
	for _, engine := range engines {
		pass.recognise(engine)
	}
	for _, engine := range engines {
		pass.run(engine, engine.Source, in.Source, pipeline.OnSource)
	}
	for _, engine := range engines {
		pass.run(engine, engine.Target, in.Target, pipeline.OnTarget)
	}
	return result
}

// recognise suggests the pipeline that the target shows, if none is named.
func (p *Pass) recognise(engine Engine) {
	if p.IsNamed() || engine.Feed == nil || p.Target.Catalog == nil {
		return
	}
	if p.Source.Family != engine.Family || p.Target.Family != engine.Family {
		return
	}
	feed := engine.Feed(p.Source.Catalog, p.Target.Catalog)
	if feed == nil {
		return
	}
	p.IsNative = true
	p.result.Caveats = append(p.result.Caveats, schema.Caveat{
		What: "the pipeline",
		Why:  fmt.Sprintf("none is named, but the target %s; give --pipeline %s", feed.Description, feed.Kind),
	})
}

func (p *Pass) run(engine Engine, checks []Check, side pipeline.Side, place pipeline.Place) {
	if side.Catalog == nil || side.Family != engine.Family {
		return
	}
	server := side.Catalog.Server
	if server == nil {
		return
	}
	p.Side = side
	p.Place = place
	p.Server = server
	if !engine.WasRead(server) {
		p.Refused(serverstate.Settings, "the server's state")
		return
	}
	for _, check := range checks {
		check(p)
	}
}

// IsNamed reports whether the user named a pipeline. Without one, only what harms every pipeline is judged.
func (p *Pass) IsNamed() bool { return p.Pipeline.Kind != "" }

// IsClient reports whether the pipeline is known to be a program that logs in to the servers.
func (p *Pass) IsClient() bool { return p.IsNamed() && !p.IsNative }

// Report records a problem.
func (p *Pass) Report(problem pipeline.Problem) {
	p.result.Problems = append(p.result.Problems, problem)
}

// ReportFact records a problem whose one fact is about this side.
func (p *Pass) ReportFact(fact string, problem pipeline.Problem) {
	if p.Place == pipeline.OnSource {
		problem.Source = fact
	} else {
		problem.Target = fact
	}
	p.Report(problem)
}

// Found records a process, for the report's metrics.
func (p *Pass) Found(process pipeline.Process) {
	p.result.Processes = append(p.result.Processes, process)
}

// NotChecked records something of this side that could not be judged.
func (p *Pass) NotChecked(what, why string) {
	p.result.Caveats = append(p.result.Caveats, schema.Caveat{What: fmt.Sprintf("%s on the %s", what, p.Place), Why: why})
}

// Refused reports whether the login was refused a topic. If so, what depends on that is listed as not checked.
func (p *Pass) Refused(topic, what string) bool {
	refusal := serverstate.RefusalOf(p.Server, topic)
	if refusal != nil {
		p.NotChecked(what, serverstate.WhyRefused(refusal))
	}
	return refusal != nil
}

// Flowing returns the set of the source tables that get through the pipeline.
func (p *Pass) Flowing() map[schema.Name]bool {
	flowing := map[schema.Name]bool{}
	for _, flow := range p.Flows {
		flowing[flow.Source.ID()] = true
	}
	return flowing
}

// FlowingSchemas lists the source schemas with a table that gets through the pipeline.
func (p *Pass) FlowingSchemas() []string {
	var schemas []string
	for _, flow := range p.Flows {
		schemas = append(schemas, flow.Source.Schema)
	}
	slices.Sort(schemas)
	return slices.Compact(schemas)
}
