package goldengate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate/ggsci"
	"github.com/driftcheck/driftcheck/schema"
)

// procedureNeeds is what the tables of a planned change ask of the deployment.
type procedureNeeds struct {
	// drain is set when no record in the old layout may be left unread, and restart when a process has a file to read again.
	drain, restart bool
	// paused names the tables that must not be written meanwhile.
	paused []string
	// adjustments are the changes to logging and to parameter files.
	adjustments []pipeline.Step
	// sourceDefs is the path of a definitions file that has to be made again.
	sourceDefs string
	// groups holds the names of the processes that have the tables.
	groups map[pipeline.Role][]string
}

// procedure is the drain, stop and restart that a change takes, after what the transcripts show to be in its way.
func (d *deployment) procedure(touched []pipeline.Touched) pipeline.Procedure {
	needs := &procedureNeeds{groups: map[pipeline.Role][]string{}}
	for _, table := range touched {
		d.addNeeds(needs, table)
	}
	procedure := needs.procedure(d.consoleFor(needs.groups))

	notices := d.running.backlogNotices()
	if len(procedure.Pause) > 0 {
		procedure.Pause = append(notices, procedure.Pause...)
	} else {
		procedure.Adjust = append(notices, procedure.Adjust...)
	}
	return procedure
}

func (d *deployment) addNeeds(needs *procedureNeeds, touched pipeline.Touched) {
	table := cmp.Or(touched.After, touched.Before)
	route := d.route(table)
	if route.Excluded {
		return
	}

	if needsDrain(touched, route) {
		needs.drain = true
		needs.paused = append(needs.paused, touched.Before.Name)
	}

	trandataSteps := d.trandataSteps(touched)
	needs.adjustments = append(needs.adjustments, trandataSteps...)
	// A write between DELETE and ADD TRANDATA would log no key.
	redoesTrandata := len(trandataSteps) > 0 && touched.Before != nil
	if redoesTrandata && !slices.Contains(needs.paused, touched.Before.Name) {
		needs.paused = append(needs.paused, touched.Before.Name)
	}

	if edits := parameterEdits(touched, route); len(edits) > 0 {
		needs.restart = true
		needs.adjustments = append(needs.adjustments, edits...)
	}

	hasNewLayout := touched.Reshaped || touched.Before == nil
	for _, p := range d.processesFor(table.ID()) {
		needs.addGroup(p)
		if hasNewLayout && d.mayUseSourceDefs(p, table.ID()) {
			needs.restart = true
			needs.sourceDefs = p.sourceDefs
		}
	}
}

// needsDrain reports whether a table's records must all be applied before it changes.
func needsDrain(touched pipeline.Touched, route pipeline.Route) bool {
	isRenamed := touched.Before != nil && touched.After != nil && touched.Before.ID() != touched.After.ID()
	if isRenamed && isBlocked(route) {
		return true
	}
	return !touched.Carried && (touched.Reshaped || touched.Rekeyed || isRenamed)
}

// parameterEdits adds the statements that a table lacks, or removes those that name a dropped one.
func parameterEdits(touched pipeline.Touched, route pipeline.Route) []pipeline.Step {
	isDropped := touched.After == nil

	var edits []pipeline.Step
	for _, stage := range route.Stages {
		if isDropped && stage.Expects {
			edits = append(edits, pipeline.Tell("remove the statement for %s from the file of %s", touched.Before.Name, stage.Name)...)
		} else if !isDropped && !stage.Passes {
			edits = append(edits, stage.Fix...)
		}
	}
	return edits
}

// processesFor returns, role by role, the processes that select a table, or else the one that should.
func (d *deployment) processesFor(table schema.Name) []*process {
	var processes []*process
	for _, role := range roles {
		selections := d.selections(role, table, nil)
		for _, selected := range selections {
			processes = append(processes, selected.process)
		}
		if len(selections) == 0 && d.hasRole(role) {
			processes = append(processes, d.likeliestProcess(role, table))
		}
	}
	return processes
}

func (n *procedureNeeds) addGroup(p *process) {
	if p.name != "" && !slices.Contains(n.groups[p.role], p.name) {
		n.groups[p.role] = append(n.groups[p.role], p.name)
	}
}

// consoleFor names the groups for GGSCI. Where no parameter file names an Extract or a Replicat,
// it takes the only one that the transcripts show, or else a placeholder.
func (d *deployment) consoleFor(groups map[pipeline.Role][]string) console {
	extracts := groups[pipeline.Captures]
	if len(extracts) == 0 {
		extracts = []string{cmp.Or(d.running.onlyGroup(ggsci.Extract), "<extract>")}
	}
	replicats := groups[pipeline.Applies]
	if len(replicats) == 0 {
		replicats = []string{cmp.Or(d.running.onlyGroup(ggsci.Replicat), "<replicat>")}
	}

	return console{
		extracts: operands("EXTRACT", extracts),
		readers:  slices.Concat(operands("EXTRACT", groups[pipeline.Relays]), operands("REPLICAT", replicats)),
	}
}

// procedure puts the needs in order.
func (n *procedureNeeds) procedure(groups console) pipeline.Procedure {
	procedure := pipeline.Procedure{Adjust: n.adjustments, CatchUp: groups.catchUp(), Stopped: n.drain}
	if n.sourceDefs != "" {
		procedure.Adjust = append(procedure.Adjust, defgenStep(n.sourceDefs))
	}
	if len(n.paused) > 0 {
		procedure.Pause = []pipeline.Step{n.stopWritesStep()}
	}

	if n.drain {
		procedure.Pause = append(procedure.Pause, groups.drainAndStop()...)
		procedure.Resume = groups.start()
	} else if n.restart {
		procedure.Adjust = append(procedure.Adjust, groups.stop()...)
		procedure.Resume = groups.start()
	}

	if len(n.paused) > 0 {
		procedure.Resume = append(procedure.Resume, pipeline.Step{
			On:     pipeline.ByOperator,
			Run:    "let the writes resume",
			Why:    "all processes have the new definitions",
			Verify: "INFO ALL shows them RUNNING",
		})
	}
	return procedure
}

func (n *procedureNeeds) stopWritesStep() pipeline.Step {
	why := "no row may be written until the new key is logged"
	if n.drain {
		why = "no record in the old layout may be left unread"
	}
	return pipeline.Step{
		On:     pipeline.ByOperator,
		Kind:   pipeline.StopWrites,
		Tables: n.paused,
		Run:    "stop all writes to " + strings.Join(n.paused, ", "),
		Why:    why,
		Verify: "no session holds a lock on it",
		Undo:   "let the writes resume",
	}
}

func defgenStep(sourceDefs string) pipeline.Step {
	return pipeline.Step{
		On:     pipeline.ByOperator,
		Run:    "defgen paramfile <defgen.prm> on the source, then copy the result to " + sourceDefs,
		Why:    "SOURCEDEFS is in force",
		Verify: "the file lists the new columns",
		Undo:   "put the old file back",
	}
}
