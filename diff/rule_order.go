package diff

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/digest"
	"github.com/driftcheck/driftcheck/internal/value"
)

var columnOrder = &rule{
	Rule: Rule{ID: "column-order", Default: "warning; error if the pipeline binds by position, info if by name",
		Summary: "A shared column has another position on the target",
		Problem: "A pipeline that binds by position puts each value into whatever column stands in its place. Between like types nothing fails, and the data is wrong.",
		Cure:    "Put the target's columns in the source's order, with its own columns last; or make the pipeline bind by name.",
		Errors:  []string{"OGG-01161", "OGG-01163", "ORA-01722", "ORA-01840", "MySQL 1677", "MySQL 13146"}},
	pair: func(p *pair) {
		if p.inStep() {
			return
		}
		sent, slots := p.positions()
		landings, clash := p.landings(sent, slots)
		if len(landings) == 0 {
			return
		}
		// Where key columns have to lead, the best order that the target can have is not the source's.
		best, keys := p.keysFirst(sent), p.leadingKeys()
		shared := slices.DeleteFunc(slices.Clone(slots), func(at int) bool { return at < keys && p.into(p.target().Columns[at].Name).source == nil })
		curable, _ := p.landings(best, shared)
		forced := !slices.Equal(best, sent) || len(shared) < len(slots)
		f := Finding{Severity: Warning, Effect: Silent, Source: orderOf(catalog.ColumnNames(p.table)), Target: orderOf(catalog.ColumnNames(p.target()))}
		harm := "By position, values would land wrongly: " + someOf(landings) + "."
		switch p.arrival.Binding {
		case pipeline.ByName:
			f.Severity, f.Effect, harm = Info, None, "Values go by name, so they arrive."
		case pipeline.ByPosition:
			f.Severity, harm = Error, strings.Replace(harm, "By position, values would land", "Values go by position, so they land", 1)
			if clash && p.arrival.Discards == "" {
				f.Effect, harm = Stops, harm+" The types clash, which "+p.stops("")+"."
			}
		}
		f.Message = "The columns are in another order on the target. " + harm + " " + p.describeMoves(best)
		if len(curable) == 0 {
			f.Message = "The target has its key columns first, as its engine demands. " + harm
			if p.arrival.Binding != pipeline.ByPosition {
				f.Severity, f.Effect = Info, None
			}
		}
		found := p.about(f)
		if f.Severity != Info && len(curable) > 0 {
			p.reorder = found
		}
		if f.Severity != Info && forced {
			p.advise(found, "have the pipeline name the columns of "+p.target().Name+", whose key columns have to stay first")
		}
	},
}

// landings says where values would land that miss their column; nothing if every shared one arrives.
func (p *pair) landings(sent []*link, slots []int) (landings []string, clash bool) {
	shifted := false
	for i, l := range sent {
		switch {
		case i >= len(slots) && l.target != nil:
			landings = append(landings, l.source.Name+" nowhere")
		case i < len(slots) && slots[i] != l.position:
			landings, clash = append(landings, l.source.Name+" in "+p.target().Columns[slots[i]].Name), clash || p.clashes(l, slots[i])
		default:
			continue
		}
		shifted = shifted || l.target != nil
	}
	return choose(shifted, landings, nil), clash
}

// leadingKeys counts the target's first columns that its engine keeps there.
func (p *pair) leadingKeys() int {
	if !p.tgt.KeysComeFirst {
		return 0
	}
	return catalog.LeadingKeys(p.target())
}

// keysFirst puts the columns that cannot leave the front of the target where they are.
func (p *pair) keysFirst(links []*link) []*link {
	keys := p.leadingKeys()
	if keys == 0 {
		return links
	}
	rank := func(l *link) int { return choose(l.target == nil, keys, min(l.position, keys)) }
	return slices.SortedStableFunc(slices.Values(links), func(a, b *link) int { return rank(a) - rank(b) })
}

// inStep reports whether each column has its partner in the same place, as in most tables.
func (p *pair) inStep() bool {
	for i := range p.links {
		if p.links[i].source == nil || p.links[i].position != i {
			return false
		}
	}
	return true
}

// positions returns the source columns that a row is sent with, and the target
// columns that have a place in such a row.
func (p *pair) positions() (sent []*link, slots []int) {
	sent = make([]*link, 0, len(p.table.Columns))
	for i := range p.table.Columns {
		if l := &p.links[i]; l.target != nil || !l.omitted && p.isSent(l.source) {
			sent = append(sent, l)
		}
	}
	slots = make([]int, 0, len(p.target().Columns))
	for at := range p.target().Columns {
		if c := &p.target().Columns[at]; !p.isControl(c.Name) || p.into(c.Name).source != nil {
			slots = append(slots, at)
		}
	}
	return sent, slots
}

// clashes reports whether a value cannot be put into the column that stands in its place.
func (p *pair) clashes(l *link, at int) bool {
	other := &p.target().Columns[at]
	from, to := *p.src.domain(l.source), *p.tgt.domain(other)
	if p.flow.Convert != nil {
		return p.flow.Convert(pipeline.Column{Column: l.source, Domain: from}, pipeline.Column{Column: other, Domain: to}).Refused != ""
	}
	return slices.ContainsFunc(value.Fit(from, to), func(loss value.Loss) bool { return loss.Aspect == value.Kind })
}

// orderOf words an order briefly, yet so that another order reads differently.
func orderOf(names []string) string {
	if len(names) <= 6 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%d columns, order %.6s", len(names), digest.Strings(names...))
}

func (p *pair) describeMoves(sent []*link) string {
	var moves []string
	var wanted []int
	place := func(i int) string {
		if i == 0 {
			return " first"
		}
		return " after " + sent[i-1].source.Name
	}
	for _, l := range sent {
		if l.target != nil {
			wanted = append(wanted, l.position)
		}
	}
	stays := inOrder(wanted)
	last := slices.Max(append(wanted, -1))
	for i, l := range sent {
		if l.target == nil {
			moves = append(moves, "add "+l.source.Name+place(i))
		} else if !stays[l.position] {
			moves = append(moves, "move "+l.target.Name+place(i))
		}
	}
	for _, l := range p.links[len(p.table.Columns):] {
		if l.position < last && l.position >= p.leadingKeys() && !p.isControl(l.target.Name) {
			moves = append(moves, "move "+l.target.Name+" last")
		}
	}
	return "Fewest moves: " + someOf(moves) + "."
}

// inOrder returns the longest increasing subsequence: the columns that need not move.
func inOrder(positions []int) map[int]bool {
	var tails []int
	previous := make([]int, len(positions))
	for i, position := range positions {
		length := sort.Search(len(tails), func(n int) bool { return positions[tails[n]] >= position })
		if previous[i] = -1; length > 0 {
			previous[i] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, i)
		}
		tails[length] = i
	}
	stays := map[int]bool{}
	if len(tails) > 0 {
		for at := tails[len(tails)-1]; at >= 0; at = previous[at] {
			stays[positions[at]] = true
		}
	}
	return stays
}
