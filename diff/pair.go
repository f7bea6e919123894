package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/partition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// pair is a source table and one target table, with their columns matched.
type pair struct {
	*capture
	arrival *arrival
	// links has the source's columns in order, then those that only the target has.
	links []link
	// feeding gives each target column's link.
	feeding   map[string]*link
	targetKey rowKey
	// keyReported is set when a finding already covers the target's key.
	keyReported bool
	// reorder is the finding whose fix puts the columns in order.
	reorder *Finding
	layouts *[2]*partition.Level
	// partitionsShort is set when a finding already says that partitions are missing.
	partitionsShort bool
	sourceIndex     columnIndex
	// afterColumns are the fixes that have to know how the columns end up.
	afterColumns []func()
}

// link is a column of either side, with its partner if it has one.
type link struct {
	pair           *pair
	source, target *schema.Column
	// position is the target column's index, or -1.
	position int
	// omitted is a source column that is left out on purpose, or only feeds an expression.
	omitted bool
	// filled is a target column that the pipeline computes.
	filled bool
	// mapped is set when a setting, and not the name, joins the two.
	mapped bool
	rivals []string

	types *typeVerdict
	wants columnWants
	// addedAs is the name under which a fix adds the column.
	addedAs string
}

func (p *pair) target() *schema.Table { return p.arrival.table }

// columnIndex finds columns by name.
type columnIndex map[string][]int

func indexColumns(t *schema.Table) columnIndex {
	index := make(columnIndex, len(t.Columns))
	for i := range t.Columns {
		key := strings.ToLower(t.Columns[i].Name)
		index[key] = append(index[key], i)
	}
	return index
}

// find returns the column with the exact name, or else all that match ignoring case.
func (x columnIndex) find(t *schema.Table, name string) []int {
	candidates := x[strings.ToLower(name)]
	if at := slices.IndexFunc(candidates, func(i int) bool { return t.Columns[i].Name == name }); at >= 0 {
		return candidates[at : at+1]
	}
	return candidates
}

func (p *pair) linkColumns() {
	source, target := p.table, p.target()
	p.links, p.spareLinks = slices.Grow(p.spareLinks[:0], len(source.Columns)+4)[:len(source.Columns)], nil
	taken, filled := make([]bool, len(target.Columns)), make([]bool, len(target.Columns))
	join := func(l *link, at int) { l.target, l.position, taken[at] = &target.Columns[at], at, true }
	for i := range source.Columns {
		p.links[i] = link{pair: p, source: &source.Columns[i], position: -1, omitted: p.route.Omits != nil && p.route.Omits(source.Columns[i].Name)}
	}
	if len(p.arrival.Columns) > 0 {
		p.followMaps(join, taken, filled)
	}
	// Most tables match column for column, which needs no index.
	var index columnIndex
	for _, exact := range []bool{true, false} {
		for i := 0; i < len(p.links) && !p.arrival.OnlyListed; i++ {
			l := &p.links[i]
			if l.target != nil || l.omitted && !l.mapped {
				continue
			}
			if i < len(taken) && !taken[i] && target.Columns[i].Name == l.source.Name {
				join(l, i)
				continue
			}
			if index == nil {
				index = indexColumns(target)
			}
			found := index.find(target, l.source.Name)
			if len(found) == 0 && p.arrival.Rename != nil {
				found = index.find(target, p.arrival.Rename(l.source.Name))
				l.mapped = l.mapped || len(found) > 0
			}
			found = slices.DeleteFunc(slices.Clone(found), func(at int) bool { return taken[at] })
			if len(found) == 1 && (!exact || target.Columns[found[0]].Name == l.source.Name) {
				join(l, found[0])
			} else if len(found) > 1 && !exact {
				for _, at := range found {
					l.rivals = append(l.rivals, target.Columns[at].Name)
				}
			}
		}
	}
	// Where only the position counts, a column that is merely named otherwise gets its values.
	for i := 0; i < min(len(p.links), len(taken)) && p.arrival.Binding == pipeline.ByPosition && p.flow.IgnoresColumnNames; i++ {
		if l := &p.links[i]; l.target == nil && !taken[i] {
			join(l, i)
		}
	}
	for at := range target.Columns {
		if !taken[at] || filled[at] {
			p.links = append(p.links, link{pair: p, target: &target.Columns[at], position: at, filled: filled[at]})
		}
	}
}

// followMaps joins the columns that a setting maps.
func (p *pair) followMaps(join func(*link, int), taken, filled []bool) {
	sources, targets := indexColumns(p.table), indexColumns(p.target())
	for _, m := range p.arrival.Columns {
		from, to := sources.find(p.table, m.Source), targets.find(p.target(), m.Target)
		for _, name := range m.Uses {
			for _, i := range sources.find(p.table, name) {
				p.links[i].omitted, p.links[i].mapped = true, true
			}
		}
		switch {
		case len(to) == 0 || taken[to[0]]:
		case len(from) > 0 && p.links[from[0]].target == nil:
			join(&p.links[from[0]], to[0])
			p.links[from[0]].mapped = true
		default:
			taken[to[0]], filled[to[0]] = true, true
		}
	}
}

// into returns the link of a target column, or nil.
func (p *pair) into(column string) *link {
	if len(p.links) > 64 && p.feeding == nil {
		p.feeding = map[string]*link{}
		for i := range p.links {
			if l := &p.links[i]; l.target != nil {
				p.feeding[l.target.Name] = l
			}
		}
	}
	if p.feeding != nil {
		return p.feeding[column]
	}
	for i := range p.links {
		if l := &p.links[i]; l.target != nil && l.target.Name == column {
			return l
		}
	}
	return nil
}

// from returns the link of a source column, or nil.
func (p *pair) from(column string) *link {
	for i := range p.table.Columns {
		if p.table.Columns[i].Name == column {
			return &p.links[i]
		}
	}
	return nil
}

// asSource gives target columns the source's names. It also lists those that get no value.
func (p *pair) asSource(columns []string) (names, unsent []string) {
	for _, column := range columns {
		if l := p.into(column); l != nil && l.source != nil {
			names = append(names, l.source.Name)
		} else if l == nil || !l.filled {
			unsent = append(unsent, column)
		}
	}
	return names, unsent
}

// asTarget gives source columns the target's names; nil if one has no place there.
func (p *pair) asTarget(columns []string) (names []string) {
	for _, column := range columns {
		l := p.from(column)
		if l == nil || l.target == nil {
			return nil
		}
		names = append(names, l.target.Name)
	}
	return names
}

// isSent reports whether a source column's values are in what the pipeline reads.
func (r *run) isSent(c *schema.Column) bool {
	return c.Generated == "" || r.src.LogsGenerated || r.src.Log == nil || c.Stored && r.flow.SendsGenerated
}

// about starts a finding on the pair.
func (p *pair) about(f Finding) *Finding {
	name := p.arrival.wanted
	if t := p.target(); t != nil {
		name, f.Location = t.ID(), cmp.Or(f.Location, t.Location)
	}
	if !strings.EqualFold(name.Name, p.table.Name) || len(p.arrivals) > 1 {
		f.TargetTable = name.String()
	}
	return p.capture.about(f)
}

// about starts a finding on the column. It points at the target's line, where the fix belongs.
func (l *link) about(f Finding) *Finding {
	f.Column, f.Location = cmp.Or(l.source, l.target).Name, cmp.Or(l.target, l.source).Location
	return l.pair.about(f)
}

func (p *pair) consequence(f dialect.Fault, column *value.Domain) (Effect, string) {
	return p.run.consequence(f, column, &p.arrival.Delivery)
}
