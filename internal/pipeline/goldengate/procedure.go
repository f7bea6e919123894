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
	// refresh is set when only the Replicats have to read a definition again.
	refresh bool
	// paused names the tables that must not be written meanwhile.
	paused []string
	// adjustments are the changes to logging and to parameter files.
	adjustments []pipeline.Step
	// sourceDefs is the path of a definitions file that has to be made again.
	sourceDefs string
	// groups holds the processes that have the tables.
	groups map[pipeline.Role][]*process
}

// procedure is the drain, stop and restart that a change takes, after what the transcripts show to be in its way.
func (d *deployment) procedure(touched []pipeline.Touched) pipeline.Procedure {
	needs := &procedureNeeds{groups: map[pipeline.Role][]*process{}}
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

	switch {
	case !needsDrain(touched, route):
	case d.changesOnline(touched, route):
		needs.refresh = true
	default:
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

// changesOnline reports whether a table's columns can change while it is written. The trail has to describe
// each record, no process before the Replicats may keep a definition, and no file may list the columns.
func (d *deployment) changesOnline(touched pipeline.Touched, route pipeline.Route) bool {
	table := touched.Before.ID()
	keepsIdentity := touched.After != nil && touched.After.ID() == table && !touched.Rekeyed
	if !keepsIdentity || route.Omits != nil || len(d.keepersOfSource(table)) > 0 {
		return false
	}
	for _, selected := range d.selections(pipeline.Applies, table, nil) {
		if d.usesTrailDefs(selected.process, d.formatOf(table)) != schema.On || len(selected.statement.columnMaps) > 0 {
			return false
		}
	}
	return d.usesTrailDefs(nil, d.formatOf(table)) == schema.On
}

// formatOf is the oldest format of the trails that a table passes.
func (d *deployment) formatOf(table schema.Name) release {
	format := d.capturedFormat(table)
	for _, selected := range d.selections(pipeline.Relays, table, nil) {
		format = olderRelease(format, selected.statement.trailFormat())
	}
	return format
}

// keepersOfSource names the Extracts and pumps that go by the definition which a table had when they started.
func (d *deployment) keepersOfSource(table schema.Name) []string {
	var titles []string
	if !d.hasRole(pipeline.Captures) && d.settings.integratedCapture != schema.On {
		titles = append(titles, titleExtract)
	}
	for _, p := range d.processesFor(table) {
		looksUp := p.role == pipeline.Relays && !p.switches.passThrough && p.destination() != "" &&
			d.usesTrailDefs(nil, d.capturedFormat(table)) != schema.On
		if looksUp || p.role == pipeline.Captures && d.isIntegrated(p) != schema.On {
			titles = append(titles, p.title())
		}
	}
	return slices.Compact(titles)
}

// keepersOfTarget names the Replicats that write a table.
func (d *deployment) keepersOfTarget(table schema.Name) []string {
	var titles []string
	for _, selected := range d.selections(pipeline.Applies, table, nil) {
		titles = append(titles, selected.process.title())
	}
	if len(titles) == 0 {
		return []string{titleReplicat}
	}
	return slices.Compact(titles)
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
	if p.name != "" && !slices.Contains(n.groups[p.role], p) {
		n.groups[p.role] = append(n.groups[p.role], p)
	}
}

// consoleFor names the groups for the console. Where no parameter file names an Extract or a Replicat,
// it takes the only one that the transcripts show, or else a placeholder.
func (d *deployment) consoleFor(groups map[pipeline.Role][]*process) console {
	named := func(program string, role pipeline.Role, otherwise string) []group {
		processes := groups[role]
		if len(processes) == 0 && otherwise != "" {
			processes = []*process{{role: role, name: otherwise}}
		}
		var found []group
		for _, p := range processes {
			found = append(found, group{operand: program + " " + ggsci.GroupWord(p.name), where: d.placeOf(p)})
		}
		return found
	}
	return console{
		extracts:  named("EXTRACT", pipeline.Captures, cmp.Or(d.running.onlyGroup(ggsci.Extract), "<extract>")),
		pumps:     named("EXTRACT", pipeline.Relays, ""),
		replicats: named("REPLICAT", pipeline.Applies, cmp.Or(d.running.onlyGroup(ggsci.Replicat), "<replicat>")),
		paths:     d.paths(),
	}
}

// paths returns the distribution paths that are shown, or all of the source's if the Replicats are in another deployment.
func (d *deployment) paths() []group {
	var paths []group
	sites := map[string]bool{}
	for _, p := range d.running.processes {
		if p.Role == ggsci.Path {
			paths = append(paths, groupOf(p))
		} else if p.InMicroservices && p.Site != "" {
			sites[p.Site] = true
		}
	}
	if len(paths) == 0 && len(sites) > 1 {
		return []group{{operand: "DISTPATH ALL", where: d.placeOfCapture()}}
	}
	return paths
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

	var stopped []group
	if n.refresh && !n.drain {
		procedure.Refresh = groups.restartReplicats()
		// Only once they have passed the change is it known that they can.
		procedure.Resume = procedure.CatchUp
		stopped = groups.replicats
	}
	if n.drain {
		procedure.Pause = append(procedure.Pause, groups.drainAndStop()...)
	} else if n.restart {
		procedure.Adjust = append(procedure.Adjust, groups.stop()...)
	}
	if n.drain || n.restart {
		procedure.Resume = groups.start()
		stopped = groups.all()
	}
	for _, g := range stopped {
		procedure.Pauses = append(procedure.Pauses, g.operand)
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
