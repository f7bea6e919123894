package goldengate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// procedure is the drain, stop and restart that a change takes with DDL replication off.
func (g *chain) procedure(touched []pipeline.Touched) (p pipeline.Procedure) {
	var groups [3][]string
	var paused []string
	drain, restart, defs := false, false, ""
	for _, t := range touched {
		table := t.After
		if table == nil {
			table = t.Before
		}
		route := g.route(table)
		renamed := t.Before != nil && t.After != nil && t.Before.ID() != t.After.ID()
		if route.Excluded {
			continue
		}
		unrouted := slices.ContainsFunc(route.Stages, func(s pipeline.Stage) bool { return !s.Passes })
		if (t.Reshaped || t.Rekeyed || renamed) && !t.Carried || renamed && unrouted {
			drain, paused = true, append(paused, t.Before.Name)
		}
		trandata := g.trandataAfter(t)
		if p.Adjust = append(p.Adjust, trandata...); len(trandata) > 0 && t.Before != nil && !slices.Contains(paused, t.Before.Name) {
			paused = append(paused, t.Before.Name) // a write between DELETE and ADD TRANDATA would log no key
		}
		for _, stage := range route.Stages {
			if !stage.Passes && t.After != nil {
				restart, p.Adjust = true, append(p.Adjust, stage.Fix...)
			} else if stage.Expects && t.After == nil {
				restart, p.Adjust = true, append(p.Adjust, pipeline.Tell("remove the statement for %s from the file of %s", table.Name, stage.Name)...)
			}
		}
		for role := range g.byRole {
			for _, process := range g.handling(pipeline.Role(role), table.ID()) {
				if !slices.Contains(groups[role], process.name) {
					groups[role] = append(groups[role], process.name)
				}
				if (t.Reshaped || t.Before == nil) && g.readsDefinitionsFile(process, table.ID()) {
					defs, restart = process.sourceDefs, true
				}
			}
		}
	}
	for role, placeholder := range []string{"<extract>", "", "<replicat>"} {
		if groups[role] = slices.DeleteFunc(groups[role], func(name string) bool { return name == "" }); len(groups[role]) == 0 && placeholder != "" {
			groups[role] = []string{placeholder}
		}
	}
	if defs != "" {
		p.Adjust = append(p.Adjust, pipeline.Step{On: pipeline.ByOperator, Run: "defgen paramfile <defgen.prm> on the source, then copy the result to " + defs,
			Why: "SOURCEDEFS is in force", Verify: "the file lists the new columns", Undo: "put the old file back"})
	}
	p.CatchUp = drainSteps(groups, false)
	if len(paused) > 0 {
		p.Pause = []pipeline.Step{{On: pipeline.ByOperator, Kind: pipeline.StopWrites, Tables: paused, Run: "stop all writes to " + strings.Join(paused, ", "), Verify: "no session holds a lock on it", Undo: "let the writes resume",
			Why: cmp.Or(dialect.When(drain, "no record in the old layout may be left unread"), "no row may be written until the new key is logged")}}
	}
	if drain {
		p.Pause, p.Stopped = append(p.Pause, drainSteps(groups, true)...), true
	} else if restart {
		p.Adjust = append(p.Adjust, control("STOP", groups)...)
	}
	if drain || restart {
		p.Resume = control("START", groups)
	}
	if len(paused) > 0 {
		p.Resume = append(p.Resume, pipeline.Step{On: pipeline.ByOperator, Run: "let the writes resume", Why: "all processes have the new definitions", Verify: "INFO ALL shows them RUNNING"})
	}
	return p
}

// handling returns the processes that take a table, or else the one that should.
func (g *chain) handling(role pipeline.Role, name schema.Name) (processes []*process) {
	hits, _ := g.taking(role, name)
	for _, h := range hits {
		processes = append(processes, h.process)
	}
	if len(hits) == 0 && len(g.byRole[role]) > 0 {
		return []*process{g.nearest(role, name)}
	}
	return processes
}

// readsDefinitionsFile reports whether SOURCEDEFS may be in force: a trail's own definitions win without OVERRIDE.
func (g *chain) readsDefinitionsFile(p *process, table schema.Name) bool {
	return p.sourceDefs != "" && (p.flags["OVERRIDE"] || g.trailDefinitions(p, g.formatOf(table)) != schema.On)
}

func (g *chain) formatOf(name schema.Name) float64 {
	if hits, _ := g.taking(pipeline.Captures, name); len(hits) > 0 && hits[0].trail >= 0 && g.Settings["format-release"] == "" {
		return hits[0].trails[hits[0].trail].format
	}
	return release(g.Settings["format-release"])
}

// trandataAfter redoes TRANDATA only where the row key changed. Schema-level and ALL logging follow DDL by themselves.
func (g *chain) trandataAfter(t pipeline.Touched) []pipeline.Step {
	if t.After == nil || t.Before != nil && !t.Rekeyed || !g.Source.HasSupplementalLogging {
		return nil
	}
	logged := g.Source.Log.Table(g.Source.Catalog, t.After)
	if g.trandata.given() {
		logged = g.logged(t.After, logged)
	}
	if logged.Known && (logged.All || !logged.Frozen && len(logged.Columns) > 0) {
		return nil
	}
	logged.Frozen = t.Before != nil
	steps := g.relog(t.After, logged, nil)
	add := &steps[len(steps)-2]
	add.Why = cmp.Or(dialect.When(t.Before != nil, "the row key changed, and a log group is a frozen list"), "an update must log the row's key") + "; not needed under ADD SCHEMATRANDATA"
	add.Verify, add.Undo = steps[len(steps)-1].Run+" lists the key's columns", "DELETE TRANDATA "+g.write(t.After.Schema, t.After.Name)
	if t.Before != nil {
		steps[0].Why, steps[0].Verify, steps[0].Undo = "after DBLOGIN; note its options first, and let no write run until it is added again", "it reports that logging is disabled", add.Run
	}
	return steps[:len(steps)-1]
}

var programs = [3]string{"EXTRACT", "EXTRACT", "REPLICAT"}

func control(verb string, groups [3][]string) (steps []pipeline.Step) {
	for role, names := range groups {
		for _, name := range names {
			steps = append(steps, controlStep(verb, programs[role]+" "+name))
		}
	}
	return steps
}

func controlStep(verb, group string) pipeline.Step {
	if verb == "STOP" {
		return pipeline.Step{On: pipeline.OnConsole, Run: "STOP " + group, Why: "it keeps definitions and parameters until it restarts",
			Verify: "INFO " + group + " says STOPPED", Undo: "START " + group}
	}
	return pipeline.Step{On: pipeline.OnConsole, Run: "START " + group, Why: "it reads the new definitions", Verify: "INFO " + group + " says RUNNING", Undo: "STOP " + group}
}

func drainSteps(groups [3][]string, stop bool) (steps []pipeline.Step) {
	ask := func(run, why, until string) {
		steps = append(steps, pipeline.Step{On: pipeline.OnConsole, Run: run, Why: why, Verify: "repeat it until " + until})
	}
	for _, name := range groups[pipeline.Captures] {
		ask("SEND EXTRACT "+name+", SHOWTRANS", "an open transaction still has old records to come", "none touches the table")
		ask("SEND EXTRACT "+name+", LOGEND", "Extract must have read all the redo", "it answers YES")
		if stop {
			steps = append(steps, controlStep("STOP", "EXTRACT "+name))
		}
	}
	for role := pipeline.Relays; role <= pipeline.Applies; role++ {
		for _, name := range groups[role] {
			ask("SEND "+programs[role]+" "+name+", STATUS", "zero lag in INFO ALL is no proof, since it dates from the last checkpoint", "it says At EOF")
		}
	}
	if stop {
		steps = append(steps, control("STOP", [3][]string{nil, groups[pipeline.Relays], groups[pipeline.Applies]})...)
	}
	return steps
}
