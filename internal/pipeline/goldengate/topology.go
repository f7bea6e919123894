package goldengate

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate/ggsci"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// chooseProcesses keeps those that carry the source's changes to the target in hand. groups are the user's choice.
func (d *deployment) chooseProcesses(all []*process, groups []string) error {
	var names []string
	for _, p := range all {
		names = append(names, p.name)
	}
	for _, name := range groups {
		if !containsFold(names, name) {
			return option.Errorf("%s %s names no process whose parameters were given%s", option.Groups, name, suggest.Hint(name, names))
		}
	}
	isNamed := func(p *process) bool { return containsFold(groups, p.name) }
	current := d.withoutOldCopies(all)
	if !slices.ContainsFunc(current, func(p *process) bool { return isNamed(p) && isFirstLoad(p, current) }) {
		current = withoutInitialLoads(current)
	}
	d.processes = groupByRole(current, d.running)
	for _, role := range roles {
		if slices.ContainsFunc(d.processes[role], isNamed) {
			d.keepOnly(role, isNamed, "")
		}
	}
	d.isChosen = slices.ContainsFunc(d.processes[pipeline.Applies], isNamed)
	if !d.isChosen && d.target.Catalog != nil {
		d.chooseReplicats()
	}
	d.choosePumps()
	return nil
}

// keepOnly drops the other processes of a role, unless none would be left. With a reason, the report names them.
func (d *deployment) keepOnly(role pipeline.Role, keeps func(*process) bool, whyNot string) {
	if !slices.ContainsFunc(d.processes[role], keeps) {
		return
	}
	d.processes[role] = slices.DeleteFunc(d.processes[role], func(p *process) bool {
		if !keeps(p) && whyNot != "" {
			d.caveat(p.title(), option.WithFlags(option.Errorf("%s; name it with %s to check it", whyNot, option.Groups)))
		}
		return !keeps(p)
	})
}

// withoutOldCopies keeps one file for each group in a folder. A group reads the one that has its name.
func (d *deployment) withoutOldCopies(all []*process) []*process {
	isOwnFile := func(p *process) bool {
		name := path.Base(withSlashes(p.at.File))
		return strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), p.name)
	}
	var current []*process
	for _, p := range all {
		at := slices.IndexFunc(current, func(other *process) bool {
			inOneFolder := path.Dir(withSlashes(other.at.File)) == path.Dir(withSlashes(p.at.File))
			isSameGroup := p.name != "" && other.name == p.name && other.role == p.role
			return isSameGroup && other.site == p.site && inOneFolder
		})
		if at < 0 {
			current = append(current, p)
			continue
		}
		old := p
		if isOwnFile(p) {
			old = current[at]
			current[at] = p
		}
		kept := current[at]
		if isOwnFile(kept) {
			d.caveat(old.at.File, "it is taken for an old copy, since "+kept.title()+" reads "+kept.at.File)
			continue
		}
		kept.problems = append(kept.problems, pipeline.Problem{
			Kind:     pipeline.CannotEvaluate,
			Variant:  variantTwoFiles,
			Doubtful: true,
			Object:   kept.title(),
			Source:   factTwoFiles,
			Location: old.at,
			Message:  fmt.Sprintf("%s and %s are both for %s. Only the first was checked.", kept.at, old.at, kept.title()),
			Fix:      pipeline.Tell("give only the file that %s runs with", kept.title()),
		})
	}
	return current
}

// isFirstLoad reports whether a process copies tables once, and carries no later change.
func isFirstLoad(p *process, all []*process) bool {
	feedsIt := func(loader *process) bool { return loader.loadsInto != "" && loader.loadsInto == p.name }
	return p.switches.initialLoad || p.role == pipeline.Applies && slices.ContainsFunc(all, feedsIt)
}

// withoutInitialLoads drops those, which often stay in dirprm. If there are no others, they are what the user wants checked.
func withoutInitialLoads(all []*process) []*process {
	lasting := slices.DeleteFunc(slices.Clone(all), func(p *process) bool { return isFirstLoad(p, all) })
	if len(lasting) == 0 {
		return all
	}
	return lasting
}

// groupByRole also tells the pumps from the Extracts. No parameter says that: it is decided when the group is added.
func groupByRole(processes []*process, shown running) map[pipeline.Role][]*process {
	hasLocalTrail := slices.ContainsFunc(processes, (*process).writesLocalTrail)
	byRole := map[pipeline.Role][]*process{}
	for _, p := range processes {
		sendsOn := hasLocalTrail && len(p.trails) > 0 && p.trails[0].remote
		readsRedo := p.switches.hasTranlogOptions || p.ddl != nil
		isPump := p.switches.passThrough || sendsOn && !readsRedo || shown.stateOf(p).Role == ggsci.Pump
		if p.role == pipeline.Captures && isPump {
			p.role = pipeline.Relays
		}
		byRole[p.role] = append(byRole[p.role], p)
	}
	return byRole
}

// chooseReplicats passes over those that write somewhere else. Replicats with one login write to one database.
func (d *deployment) chooseReplicats() {
	d.keepOnly(pipeline.Applies, func(p *process) bool { return !p.switches.hasHandler }, "it writes to a Java handler")

	sameLogin := func(p *process, test func(*process) bool) bool {
		return slices.ContainsFunc(d.processes[pipeline.Applies], func(other *process) bool {
			return other.destination() == p.destination() && test(other)
		})
	}
	keepLogins := func(test func(*process) bool, whyNot string) {
		kept := slices.DeleteFunc(slices.Clone(d.processes[pipeline.Applies]), func(p *process) bool { return !sameLogin(p, test) })
		d.keepOnly(pipeline.Applies, func(p *process) bool { return slices.Contains(kept, p) }, whyNot)
	}
	keepLogins(d.logsInToTarget, "it logs in to another database than the target")
	keepLogins(d.writesToTargetSchema, "it has another login, and maps into no schema of the target")
}

// logsInToTarget reports whether the target's URL ends in the service or the database that a Replicat names.
func (d *deployment) logsInToTarget(p *process) bool {
	_, address, isURL := strings.Cut(d.target.Catalog.Name, "://")
	return isURL && p.database != "" && strings.EqualFold(path.Base(address), path.Base(p.database))
}

func (d *deployment) writesToTargetSchema(p *process) bool {
	return slices.ContainsFunc(p.statements, func(s *statement) bool {
		return slices.ContainsFunc(d.target.Catalog.Tables, func(t *schema.Table) bool { return s.target.matches(t.ID()) })
	})
}

// choosePumps keeps those whose trails the Replicats are shown to read.
func (d *deployment) choosePumps() {
	var read []string
	for _, replicat := range d.processes[pipeline.Applies] {
		name := d.trailReadBy(replicat)
		if name == "" {
			return
		}
		read = append(read, name)
	}
	feeds := func(p *process) bool {
		return slices.ContainsFunc(p.trails, func(t *trail) bool { return containsFold(read, t.name) })
	}
	d.keepOnly(pipeline.Relays, feeds, "none of the Replicats reads its trail")
}

// trailReadBy is "" unless a transcript or a reply shows it.
func (d *deployment) trailReadBy(p *process) string {
	if reads := d.running.stateOf(p).Reads; reads != nil && reads.Path != "" {
		return path.Base(withSlashes(reads.Path))
	}
	return ""
}

// readsOtherTrail reports whether a Replicat is shown to read a trail that a known process writes, and not a table's senders.
func (d *deployment) readsOtherTrail(replicat *process, senders []selection) bool {
	name := d.trailReadBy(replicat)
	if name == "" || len(senders) == 0 {
		return false
	}
	isRead := func(t *trail) bool { return t != nil && strings.EqualFold(t.name, name) }
	lastRole := senders[0].process.role
	isKnown := slices.ContainsFunc(d.processes[lastRole], func(p *process) bool { return slices.ContainsFunc(p.trails, isRead) })
	return isKnown && !slices.ContainsFunc(senders, func(s selection) bool {
		return s.statement.trail == nil || isRead(s.statement.trail)
	})
}

// isOneDatabase reports whether the source and the target are the same.
func (d *deployment) isOneDatabase() bool {
	if d.target.Catalog != nil && d.source.Catalog.Name != "" && d.source.Catalog.Name == d.target.Catalog.Name {
		return true
	}
	for _, extract := range d.processes[pipeline.Captures] {
		sharesIt := func(replicat *process) bool { return replicat.database == extract.database }
		if extract.database != "" && slices.ContainsFunc(d.processes[pipeline.Applies], sharesIt) {
			return true
		}
	}
	return false
}

// isCopy reports whether a table of the source's database is where a Replicat writes another one's rows,
// or stands beside such tables in a schema from which nothing is replicated.
func (d *deployment) isCopy(table schema.Name) bool {
	if d.copies == nil {
		d.copies = d.findCopies()
	}
	return d.copies[table]
}

func (d *deployment) findCopies() map[schema.Name]bool {
	copies := map[schema.Name]bool{}
	if !d.isOneDatabase() {
		return copies
	}
	sends := map[string]bool{}
	receives := map[string]bool{}
	for _, table := range d.source.Catalog.Tables {
		for _, selected := range d.selections(pipeline.Applies, table.ID(), nil) {
			sends[table.Schema] = true
			name := selected.statement.targetFor(table.ID(), d.folding)
			if table.Schema == "" {
				name.Schema = ""
			}
			if name != table.ID() {
				copies[name] = true
				receives[name.Schema] = true
			}
		}
	}
	for _, table := range d.source.Catalog.Tables {
		if receives[table.Schema] && !sends[table.Schema] {
			copies[table.ID()] = true
		}
	}
	return copies
}

// isIntegrated says whether an Extract or a Replicat is, as far as anything tells.
func (d *deployment) isIntegrated(p *process) schema.State {
	given := d.settings.integratedCapture
	if p.role == pipeline.Applies {
		given = d.settings.integratedApply
	}
	shown := d.running.stateOf(p).IsIntegrated()
	// Only an integrated Extract reads a container database, and from release 21 there is no other.
	needsIt := p.role == pipeline.Captures && slices.ContainsFunc(p.statements, func(s *statement) bool {
		return !s.source.container.isEmpty() || olderRelease(d.settings.format, s.trailFormat()) >= firstWithoutClassicCapture
	})
	switch {
	case given != "":
		return given
	case shown != "":
		return shown
	case p.switches.hasIntegratedParams, needsIt:
		return schema.On
	}
	return ""
}
