package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// scriptHarms judges what the end state does not show of the target's own script, or of its lack.
func (pl *planner) scriptHarms(h *rehearsal, end *run) (harms []harm) {
	for _, c := range end.captures {
		for i := 0; c.flows() && i < len(c.arrivals); i++ {
			if p := (&pair{capture: c, arrival: &c.arrivals[i]}); p.target() != nil {
				harms = slices.Concat(harms, pl.strayRows(h, p), h.lostValues(p))
			}
		}
	}
	return append(harms, pl.scriptRefusals(h)...)
}

// feedersOf names the source tables that go into a target table today.
func (pl *planner) feedersOf(target schema.Name) (names []schema.Name) {
	for _, t := range pl.before.tgt.byName[strings.ToLower(target.Name)] {
		for i := 0; t.ID() == target && i < len(pl.before.fed[t]); i++ {
			if c := pl.before.fed[t][i]; c.flows() {
				names = append(names, c.table.ID())
			}
		}
	}
	return names
}

// strayRows finds a table that ends up paired with one that holds other rows.
func (pl *planner) strayRows(h *rehearsal, p *pair) []harm {
	source, target := p.table.ID(), p.target().ID()
	from, sourceKeeps, moved := h.source.origin(source)
	to, targetKeeps, cause := h.target.origin(target)
	f := Finding{Rule: changeIgnored.ID, Severity: Error, Effect: Silent, Schema: source.Schema, Table: source.Name, Source: "other rows", Location: cmp.Or(cause.at, moved.at)}
	switch feeders := pl.feedersOf(to); {
	case from == source && to == target && sourceKeeps && targetKeeps, h.target.filled(target.Name), h.target.filled(to.Name):
		return nil
	case emptiesTable(cause) && cause.text == "": // the pipeline's doing, which its event reports
		return nil
	case sourceKeeps && (!targetKeeps || !slices.Contains(feeders, from)) && pl.arrivesToday(from) && !h.source.wrote("DELETE", from.Name):
		f.Message = source.Name + " keeps its rows on the source, and the target's " + target.Name + " ends up without them."
	case !sourceKeeps && from != source && targetKeeps && len(feeders) == 1 && !h.target.wrote("DELETE", target.Name):
		f.Message = "A new table takes the name " + source.Name + " on the source, and the target's " + target.Name + " keeps the rows of the old one."
	default:
		return nil
	}
	f.Fix = []Step{p.loading(target, nil, "")}
	f.Fix[0].Run = choose(targetKeeps, "empty the target's "+target.Name+", then re", "") + f.Fix[0].Run
	return []harm{{changeIgnored, f}}
}

func (pl *planner) arrivesToday(source schema.Name) bool {
	return slices.ContainsFunc(pl.before.captures, func(c *capture) bool {
		return c.table.ID() == source && c.flows() && slices.ContainsFunc(c.arrivals, func(a arrival) bool { return a.table != nil })
	})
}

// lostValues finds the columns that only the target's script drops and makes anew, and the partitions that only it empties.
func (h *rehearsal) lostValues(p *pair) (harms []harm) {
	source, target := p.table.ID(), p.target().ID()
	sourceDid := func(kinds []pipeline.Kind, column string) bool {
		return slices.ContainsFunc(h.events, func(e *event) bool {
			_, columns := e.names()
			return e.after != nil && e.after.ID() == source && (e.kind == pipeline.CreateTable || slices.Contains(kinds, e.kind) && (column == "" || hasFold(columns, column)))
		})
	}
	for _, own := range h.target.history {
		if own.text == "" || own.after == nil || own.after.ID() != target {
			continue
		}
		f := Finding{Rule: changeIgnored.ID, Severity: Error, Effect: Silent, Schema: source.Schema, Table: source.Name, Source: "other values", Location: own.at}
		e := split(own, &proposal.Statement{})[0]
		_, truncates := own.Op.(change.Truncate)
		switch {
		case e.kind == pipeline.DropColumn || e.kind == pipeline.RenameColumn:
			kept, anew := columnNamed(p.table, e.old.Name), columnNamed(p.target(), e.old.Name)
			if kept == nil || anew == nil || anew.Generated != "" || h.target.wrote("UPDATE", target.Name, anew.Name) ||
				sourceDid([]pipeline.Kind{pipeline.AddColumn, pipeline.DropColumn, pipeline.RenameColumn}, kept.Name) {
				continue
			}
			f.Column, f.Fix = kept.Name, []Step{p.loading(target, &link{source: kept}, anew.Name)}
			f.Message = "The target's script replaces " + anew.Name + ", so its rows lose the values that the source's keep."
		case truncates && !emptiesTable(own) && !h.source.wrote("DELETE", source.Name) && !sourceDid([]pipeline.Kind{pipeline.Truncate, pipeline.DropPartition}, ""):
			f.Fix, f.Message = []Step{p.loading(target, nil, "")}, "The target's script empties a partition of "+target.Name+" whose rows the source keeps."
		default:
			continue
		}
		harms = append(harms, harm{changeIgnored, f})
	}
	return harms
}

// scriptRefusals holds the script against the limits of a warehouse, which no rows or settings lift.
func (pl *planner) scriptRefusals(h *rehearsal) (harms []harm) {
	for _, own := range h.target.history {
		if own.text == "" || own.before == nil || own.before.Layout == nil {
			continue
		}
		for _, e := range split(own, &proposal.Statement{}) {
			op := map[pipeline.Kind]func() change.Op{
				pipeline.Retype:       func() change.Op { return change.AlterColumn{Name: e.old.Name, Type: new(typeOf(e.fresh))} },
				pipeline.RenameColumn: func() change.Op { return change.RenameColumn{From: e.old.Name, To: e.fresh.Name} },
				pipeline.DropColumn:   func() change.Op { return change.DropColumn{Name: e.old.Name} },
			}[e.kind]
			if op == nil {
				continue
			}
			if why := h.tgt.Refuses(h.tgt.On(h.tgt.catalog, own.before), op()); why != "" {
				name := append(pl.feedersOf(own.before.ID()), own.before.ID())[0]
				harms = append(harms, harm{changeRefused, Finding{Rule: changeRefused.ID, Severity: Error, Effect: Stops, Schema: name.Schema, Table: name.Name, Column: e.old.Name,
					Target: string(e.kind), Location: own.at, Message: "The target refuses its own script's change to " + e.old.Name + ": " + why + ".",
					Fix: []Step{h.instruction(onServer, "correct the statement at "+own.at.String()+", or rebuild "+own.before.Name+"; then plan again")}}})
			}
		}
	}
	return harms
}
