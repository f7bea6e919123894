package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var tableMissing = &rule{
	Rule: Rule{ID: "table-missing", Default: "error",
		Summary: "A source table has no target table",
		Problem: "The first row written to it has nowhere to go.",
		Cure:    "Create the table, load its rows from a consistent copy, and compare the row counts. If it is not meant to be replicated, exclude it.",
		Errors:  []string{"OGG-00199", "OGG-00424", "ORA-00942", "MySQL 1146", "SQLSTATE 42P01"}},
	arrival: func(p *pair) {
		if a := p.arrival; a.table != nil || len(a.rivals) > 0 || p.tgt.unread[strings.ToLower(a.wanted.Name)] {
			return
		}
		effect, outcome := p.consequence(dialect.NoTable, nil)
		p.createTable(p.about(Finding{Severity: Error, Effect: effect, Source: "table", Target: "absent",
			Message: fmt.Sprintf("%s is not on the target. Its first row %s.", p.arrival.wanted.Name, outcome)}))
	},
}

var tableExtra = &rule{
	Rule: Rule{ID: "table-extra", Default: "info",
		Summary: "A target table has no source table",
		Problem: "Nothing writes to it, so it does no harm; but if its source was dropped or renamed, its rows are stale.",
		Cure:    "Drop it when nothing reads it any more. driftcheck never does."},
	whole: func(r *run) {
		if r.tgt == nil {
			return
		}
		// The local table behind a distributed one is fed through it.
		behind := map[string]bool{}
		for _, t := range r.tgt.catalog.Tables {
			if t.Layout != nil {
				behind[t.Layout.Local.Name] = true
			}
		}
		for _, t := range r.tgt.catalog.Tables {
			if len(r.fed[t]) > 0 || behind[t.Name] || r.src.unread[strings.ToLower(t.Name)] || !r.targetInScope(t.ID()) || r.flow.Ignores != nil && r.flow.Ignores(t) {
				continue
			}
			r.add(Finding{Severity: Info, Schema: t.Schema, Table: t.Name, Source: "absent", Target: "table", Location: t.Location,
				Message: t.Name + " is only on the target."})
			r.report.Drifted = append(r.report.Drifted, Match{Target: t})
		}
	},
}

var nameMismatch = &rule{
	Rule: Rule{ID: "name-mismatch", Default: "warning; error if ambiguous",
		Summary: "On one case-sensitive engine, two names match only ignoring case",
		Problem: "A quoted lower-case name and an unquoted one are different objects. Some pipelines fall back on a case-blind match and some do not.",
		Cure:    "Rename the target's table or column to the source's exact name."},
	arrival: func(p *pair) {
		a := p.arrival
		switch {
		case len(a.rivals) > 0:
			p.about(ambiguous(p.table.Name, a.rivals))
		case a.table != nil && a.Target.Name == "" && a.table.Name != p.table.Name && p.src.Kin == p.tgt.Kin && p.tgt.TablesKeepCase &&
			!p.src.catalog.CaseBlindTables && !p.tgt.catalog.CaseBlindTables:
			p.renameTable(p.about(p.caseDiffers(p.table.Name, a.table.Name)))
		}
	},
	pair: func(p *pair) {
		for i := range p.links {
			if l := &p.links[i]; len(l.rivals) > 0 {
				l.about(ambiguous(l.source.Name, l.rivals))
			}
		}
	},
	column: func(l *link) {
		switch p := l.pair; {
		case l.source.Name == l.target.Name || l.mapped:
		case !strings.EqualFold(l.source.Name, l.target.Name):
			l.about(Finding{Severity: Info, Source: l.source.Name, Target: l.target.Name,
				Message: fmt.Sprintf("%s is called %s on the target. Values go by position, so they arrive.", l.source.Name, l.target.Name)})
		case p.src.Kin == p.tgt.Kin && p.tgt.ColumnsKeepCase:
			p.renameColumn(l, l.about(p.caseDiffers(l.source.Name, l.target.Name)))
		}
	},
}

func ambiguous(name string, rivals []string) Finding {
	return Finding{Severity: Error, Effect: Unknown, Source: name, Target: strings.Join(rivals, ", "),
		Message: fmt.Sprintf("%s has no exact match, and ignoring case more than one name is in play (the target has %s), so it was not compared.", name, someOf(rivals))}
}

func (p *pair) caseDiffers(source, target string) Finding {
	f := Finding{Severity: Warning, Effect: Stops, Source: source, Target: target,
		Message: fmt.Sprintf("%s is %s on the target, which is another name. A pipeline that matches names exactly does not find it.", source, target)}
	if p.flow.ExactNames {
		f.Severity, f.Message = Error, fmt.Sprintf("%s is %s on the target, which is another name. The first row %s.", source, target, p.stops(""))
	}
	return f
}

var targetSpace = &rule{
	Rule: Rule{ID: "target-space", Default: "warning",
		Summary: "The target's tablespace is nearly full and cannot extend, or its quota is",
		Problem: "At 90% of the most that its data files can reach, a tablespace that holds replicated tables is about to refuse rows. Only a live read shows this.",
		Cure:    "Add a data file, let one extend, or raise the quota.",
		Errors:  []string{"ORA-01653", "ORA-01688", "ORA-01536"}},
	whole: func(r *run) {
		for i := 0; r.tgt != nil && i < len(r.tgt.catalog.Tablespaces); i++ {
			space := r.tgt.catalog.Tablespaces[i]
			holds := func(t *schema.Table) bool {
				return len(r.fed[t]) > 0 && slices.Contains(t.Tablespaces, space.Name) && (space.Owner == "" || space.Owner == t.Schema)
			}
			if space.MaxBytes <= 0 || space.UsedBytes < space.MaxBytes/10*9 || !slices.ContainsFunc(r.tgt.catalog.Tables, holds) {
				continue
			}
			what := choose(space.Owner == "", "Tablespace "+space.Name, space.Owner+"'s quota on "+space.Name)
			f := r.add(Finding{Severity: Warning, Effect: Stops, Object: schema.Name{Schema: space.Owner, Name: space.Name}.String(), Target: "nearly full",
				Message: fmt.Sprintf("%s is %d%% full, with %d MiB left to grow into. When that is gone, the next row %s.", what,
					space.UsedBytes*100/space.MaxBytes, max(space.MaxBytes-space.UsedBytes, 0)>>20, r.stops(choose(space.Owner == "", r.tgt.React(dialect.NoSpace, value.Domain{}).Code, "")))})
			r.advise(f, choose(space.Owner == "", "add a data file to "+space.Name+", or let one extend", "raise "+what))
		}
	},
}
