package goldengate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // the same zones on every machine

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate/ggsci"
	"github.com/driftcheck/driftcheck/schema"
)

// state is what transcripts say of the running processes.
type state struct {
	ggsci.Chain
	status ggsci.Status
	zone   *time.Location
}

func (g *chain) readState() (err error) {
	if g.state.zone, err = time.LoadLocation(g.Settings["timezone"]); err != nil || g.Settings["timezone"] == "Local" {
		return fmt.Errorf("timezone cannot be %.40q; write it like Asia/Shanghai", g.Settings["timezone"])
	}
	for _, f := range g.transcripts {
		g.state.Read(f.Name, f.Text)
		g.readLogdump(f)
	}
	g.state.status = g.state.Status(5 * time.Minute)
	for _, fault := range g.state.status.Faults {
		if fault.Kind == ggsci.Down && !fault.Doubtful {
			g.flow.Problems = append(g.flow.Problems, pipeline.Problem{Kind: pipeline.IsDown, Stops: true, Object: fault.Process.Title(), Source: fault.Fact,
				Message: fault.Message, Location: fault.Process.Location, Fix: pipeline.Tell("%s", fault.Advice)})
		}
	}
	return nil
}

// routeAsRunning adds to a table's route what the transcripts show.
func (g *chain) routeAsRunning(t *schema.Table) pipeline.Route {
	route := g.route(t)
	var stale []string
	var restart []pipeline.Step
	var at schema.Location
	for _, p := range g.state.Processes {
		if changed := g.changeTime(p, t, route); !changed.IsZero() && changed.After(p.Started.Add(time.Minute)) {
			stale, at = append(stale, fmt.Sprintf("%s (%s)", p.Title(), p.Started.Format("2006-01-02 15:04"))), p.Location
			group := strings.ToUpper(string(p.Role)) + " " + p.Name
			restart = append(restart, controlStep("STOP", group), controlStep("START", group))
		}
	}
	if len(stale) > 0 {
		route.Problems = append(route.Problems, pipeline.Problem{Kind: pipeline.NeedsRestart, Doubtful: true, Source: "changed since the start", Location: at,
			Message: fmt.Sprintf("%s was changed after the last start of %s. Until a restart, a new column arrives empty although the schemas match.", t.Name, strings.Join(stale, " and ")),
			Fix:     append(restart, pipeline.Tell("backfill the new columns of %s", t.Name)...)})
	}
	return route
}

// changeTime is when the table that a process keeps a definition of was changed, on that process's clock.
// It is zero if that is unknown or does not matter.
func (g *chain) changeTime(p *ggsci.Process, t *schema.Table, route pipeline.Route) time.Time {
	role, matters := map[ggsci.Role]pipeline.Role{ggsci.Extract: pipeline.Captures, ggsci.Replicat: pipeline.Applies}[p.Role]
	if !matters || p.Status != ggsci.Running || p.Started.IsZero() || g.carriesDDL(pipeline.Event{Table: t, Statement: "ALTER TABLE"}) == "" {
		return time.Time{}
	}
	if hits, _ := g.taking(role, t.ID()); len(g.byRole[role]) > 0 && !slices.ContainsFunc(hits, func(h hit) bool { return strings.EqualFold(h.name, p.Name) }) {
		return time.Time{}
	}
	changed, catalog := t.ChangedAt, g.Source.Catalog
	if role == pipeline.Applies && len(route.Deliveries) > 0 {
		name := route.Deliveries[0].Target
		if target := g.targetTable(schema.Name{Schema: cmp.Or(name.Schema, t.Schema), Name: cmp.Or(name.Name, t.Name)}); target != nil && !target.ChangedAt.IsZero() {
			changed, catalog = target.ChangedAt, g.Target.Catalog
		}
	}
	switch {
	case changed.IsZero():
		g.caveat("whether a table changed after its process started", "where no time is known; a live Oracle source or a history has it")
	case !catalog.WallClock:
		if g.Settings["timezone"] == "" {
			g.caveat("the time zone of the transcripts", "UTC is assumed; give --set timezone")
		}
		_, offset := changed.In(g.state.zone).Zone()
		return changed.Add(time.Duration(offset) * time.Second)
	}
	return changed
}

// procedureAsRunning starts a runbook with the state of the chain, and takes group names from the transcripts.
func (g *chain) procedureAsRunning(touched []pipeline.Touched) pipeline.Procedure {
	p := g.procedure(touched)
	for role, placeholder := range map[ggsci.Role]string{ggsci.Extract: "<extract>", ggsci.Replicat: "<replicat>"} {
		groups := slices.DeleteFunc(slices.Clone(g.state.Processes), func(process *ggsci.Process) bool { return process.Role != role })
		for _, steps := range [][]pipeline.Step{p.Pause, p.Adjust, p.Resume, p.CatchUp} {
			for i := 0; i < len(steps) && len(groups) == 1; i++ {
				for _, text := range []*string{&steps[i].Run, &steps[i].Verify, &steps[i].Undo} {
					*text = strings.ReplaceAll(*text, placeholder, groups[0].Name)
				}
			}
		}
	}
	var notices []pipeline.Step
	for _, fault := range g.state.status.Faults {
		if fault.Backlog || fault.Kind == ggsci.Down && !fault.Doubtful {
			notices = append(notices, pipeline.Step{On: pipeline.ByOperator, Run: "the chain is not drained; see to " + fault.Process.Title(),
				Why: strings.TrimSuffix(fault.Message, "."), Verify: "after the writes have stopped, driftcheck checkpoint status says that it is drained"})
		}
	}
	if len(p.Pause) > 0 {
		p.Pause = append(notices, p.Pause...)
	} else {
		p.Adjust = append(notices, p.Adjust...)
	}
	return p
}
