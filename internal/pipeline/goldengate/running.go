package goldengate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate/ggsci"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	// maxLag is how far a process may be behind before a runbook takes the chain not to be drained.
	maxLag = 5 * time.Minute
	// GGSCI gives the time of a start to the minute.
	startPrecision = time.Minute
	startLayout    = "2006-01-02 15:04"
)

// running is what transcripts say of the processes.
type running struct {
	processes []*ggsci.Process
	faults    []ggsci.Fault
	// zone is that of the transcripts' clocks, or nil if none was given.
	zone *time.Location
}

func readRunning(transcripts []pipeline.File, zone *time.Location) (running, error) {
	var chain ggsci.Chain
	for _, transcript := range transcripts {
		if _, err := chain.ReadFile(transcript.Name, transcript.Text); err != nil {
			return running{}, err
		}
	}
	return running{processes: chain.Processes, faults: chain.Status(maxLag).Faults, zone: zone}, nil
}

// stateOf returns what is shown of a process, which may be nothing.
func (r running) stateOf(p *process) *ggsci.Process {
	for _, shown := range r.processes {
		isGroup := shown.Role != ggsci.Service && shown.Role != ggsci.Path
		if isGroup && shown.Name == p.name && (shown.Role == ggsci.Replicat) == (p.role == pipeline.Applies) {
			return shown
		}
	}
	return &ggsci.Process{}
}

func (r running) inMicroservices() bool {
	return slices.ContainsFunc(r.processes, func(p *ggsci.Process) bool { return p.InMicroservices })
}

// onlyGroup returns the name of the one process that has a role, or "" if there are more or none.
func (r running) onlyGroup(role ggsci.Role) string {
	var names []string
	for _, p := range r.processes {
		if p.Role == role {
			names = append(names, p.Name)
		}
	}
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

// backlogNotices gives a step for each sign that the chain is not drained.
func (r running) backlogNotices() []pipeline.Step {
	var notices []pipeline.Step
	for _, fault := range r.faults {
		if fault.Backlog || fault.HasFailed() {
			notices = append(notices, pipeline.Step{
				On:     pipeline.ByOperator,
				Run:    "the chain is not drained; see to " + fault.Process.Title(),
				Why:    fault.Reason,
				Verify: "after the writes have stopped, driftcheck checkpoint status says that it is drained",
			})
		}
	}
	return notices
}

func (d *deployment) failedProcesses() []pipeline.Problem {
	var problems []pipeline.Problem
	for _, fault := range d.running.faults {
		// No lag of a Replicat shows that a path has stopped.
		if fault.HasFailed() || fault.Kind == ggsci.Down && fault.Process.Role == ggsci.Path {
			problems = append(problems, pipeline.Problem{
				Kind:     pipeline.IsDown,
				Doubtful: fault.Doubtful,
				Variant:  string(fault.Variant),
				Stops:    true,
				Object:   fault.Process.Title(),
				Source:   fault.Fact,
				Location: fault.Process.Location,
				Message:  fault.Reason + ".",
				Fix:      pipeline.Tell("%s", fault.Advice),
			})
		}
	}
	return problems
}

// routeWithRestarts is route, with a problem if a process still runs on an old definition of the table.
func (d *deployment) routeWithRestarts(table *schema.Table) pipeline.Route {
	route := d.route(table)

	var stale []*ggsci.Process
	for _, p := range d.running.processes {
		if !d.keepsDefinition(p, table) {
			continue
		}
		changed, isKnown := d.changeTime(p, table, route)
		if isKnown && changed.After(p.Started.Add(startPrecision)) {
			stale = append(stale, p)
		}
	}

	if len(stale) > 0 {
		route.Problems = append(route.Problems, restartProblem(table, stale))
	}
	return route
}

// keepsDefinition reports whether a process still goes by the definition that a table had when the process started.
func (d *deployment) keepsDefinition(p *ggsci.Process, table *schema.Table) bool {
	var role pipeline.Role
	switch p.Role {
	case ggsci.Extract:
		role = pipeline.Captures
	case ggsci.Replicat:
		role = pipeline.Applies
	default:
		return false
	}

	// An integrated Extract gets each new definition with the redo.
	followsDictionary := role == pipeline.Captures && cmp.Or(d.settings.integratedCapture, p.IsIntegrated()) == schema.On
	if p.Status != ggsci.Running || p.Started.IsZero() || followsDictionary {
		return false
	}
	if carried, _ := d.carriesDDL(anyAlterTable(table.ID())); carried {
		return false
	}
	// Without its parameter file, any process may have the table.
	return !d.hasRole(role) || slices.ContainsFunc(d.selections(role, table.ID(), nil), func(selected selection) bool {
		return strings.EqualFold(selected.process.name, p.Name)
	})
}

// changeTime is when the table that a process keeps a definition of was changed, on that process's clock.
// For a Replicat that is the target table, if its time is known.
func (d *deployment) changeTime(p *ggsci.Process, table *schema.Table, route pipeline.Route) (time.Time, bool) {
	changed := table.ChangedAt
	catalog := d.source.Catalog
	if p.Role == ggsci.Replicat && len(route.Deliveries) > 0 {
		mapped := route.Deliveries[0].Target
		target := d.targetTable(schema.Name{Schema: cmp.Or(mapped.Schema, table.Schema), Name: cmp.Or(mapped.Name, table.Name)})
		if target != nil && !target.ChangedAt.IsZero() {
			changed = target.ChangedAt
			catalog = d.target.Catalog
		}
	}

	switch {
	case changed.IsZero():
		d.caveat("whether a table changed after its process started",
			"where no time is known; a live Oracle source or a history has it")
		return time.Time{}, false
	case p.StartedInUTC && catalog.WallClock && d.running.zone != nil:
		_, offset := changed.In(d.running.zone).Zone()
		return changed.Add(-time.Duration(offset) * time.Second), true
	case p.StartedInUTC != catalog.WallClock:
		return changed, true
	case d.running.zone == nil:
		d.caveat("the time zone of the transcripts", "UTC is assumed; give --set timezone")
		return changed, true
	default:
		_, offset := changed.In(d.running.zone).Zone()
		return changed.Add(time.Duration(offset) * time.Second), true
	}
}

func restartProblem(table *schema.Table, stale []*ggsci.Process) pipeline.Problem {
	var starts []string
	var fix []pipeline.Step
	for _, p := range stale {
		starts = append(starts, fmt.Sprintf("%s (%s)", p.Title(), p.Started.Format(startLayout)))
		fix = append(fix, stopStep(groupOf(p)), startStep(groupOf(p)))
	}

	return pipeline.Problem{
		Kind:     pipeline.NeedsRestart,
		Variant:  variantChangedSinceStart,
		Doubtful: true,
		Source:   factChangedSinceStart,
		Location: stale[len(stale)-1].Location,
		Message: fmt.Sprintf("%s was changed after the last start of %s. "+
			"Until a restart, a new column arrives empty although the schemas match.", table.Name, strings.Join(starts, " and ")),
		Fix: append(fix, pipeline.Tell("backfill the new columns of %s", table.Name)...),
	}
}
