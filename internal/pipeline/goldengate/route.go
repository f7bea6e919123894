package goldengate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// hit is a statement that takes a table.
type hit struct {
	*process
	*statement
}

// sendsItself reports whether an Extract writes the table straight to the target's side, past any pump.
func (h hit) sendsItself() bool { return h.trail >= 0 && h.trails[h.trail].remote }

// taking returns the statements of one role that take a table from those that sent it,
// and whether one is kept from it by an exclusion.
func (g *chain) taking(role pipeline.Role, name schema.Name, senders ...hit) (hits []hit, excluded bool) {
	arrives := func(n objectName) bool {
		return len(senders) == 0 || slices.ContainsFunc(senders, func(h hit) bool { return h.target.table.text != "" || h.source.sharesContainer(n) })
	}
	for _, p := range g.byRole[role] {
		exclusions := p.excluded.matching(name)
		// Leaving out another container says nothing about this table.
		excluded = excluded || slices.ContainsFunc(exclusions, func(x int) bool {
			n := p.excluded.names[x]
			return arrives(n) && (n.container.text == "" || n.schema.text != "*" || n.table.text != "*")
		})
		for _, i := range p.selected.matching(name) {
			s := &p.statements[i]
			spared := g.globals["EXCLUDEWILDCARDOBJECTSONLY"] && !s.source.isWild()
			removes := func(x int) bool {
				n, trail := p.excluded.names[x], p.exclusions[x].trail
				// With the statement's container a wildcard, an exclusion for one container leaves the others.
				return (trail < 0 || trail == s.trail) && (n.container.text == "" || s.source.container.text == "" || n.container.matches(s.source.container.spelled(true)))
			}
			if !s.exceptions && arrives(s.source) && (spared || !slices.ContainsFunc(exclusions, removes)) {
				hits = append(hits, hit{p, s})
			}
		}
	}
	return hits, excluded
}

func (g *chain) route(t *schema.Table) (route pipeline.Route) {
	route.KeySetting = "KEYCOLS"
	name, format := t.ID(), release(g.Settings["format-release"])
	var senders []hit
	for role, processes := range g.byRole {
		if len(processes) == 0 {
			continue
		}
		hits, excluded := g.taking(pipeline.Role(role), name, senders...)
		if role == int(pipeline.Relays) && len(hits) == 0 && slices.ContainsFunc(senders, hit.sendsItself) {
			continue
		}
		blocked := slices.ContainsFunc(route.Stages, func(s pipeline.Stage) bool { return !s.Passes })
		if len(hits) == 0 && excluded && (!blocked || role == int(pipeline.Applies)) {
			return pipeline.Route{Excluded: true}
		}
		route.Stages = append(route.Stages, g.stage(pipeline.Role(role), name, hits))
		for i, h := range hits {
			if route.Location = cmp.Or(route.Location, h.statement.at); role == int(pipeline.Applies) {
				g.filter(&route, t, h, senders)
				g.deliver(&route, t, h, name, format)
				g.checkTwice(&route, t, name, h, hits[:i])
			} else if i == 0 && !h.flags["PASSTHRU"] {
				g.filter(&route, t, h, senders)
				g.selectColumns(&route, t, h)
			}
			// The oldest format on the way decides whether definitions arrive.
			if h.trail >= 0 && g.Settings["format-release"] == "" && h.trails[h.trail].format > 0 {
				format = min(h.trails[h.trail].format, cmp.Or(format, 99))
			}
			g.checkPartitions(&route, t, h.process, i)
		}
		if len(hits) > 0 && role != int(pipeline.Applies) && hits[0].target.table.text != "" {
			name = g.targetOf(hits[0].statement, name)
		}
		if len(senders) == 0 {
			senders = hits
		}
	}
	if len(route.Deliveries) == 0 {
		route.Deliveries = []pipeline.Delivery{{Binding: g.binding(&process{}, format), Collides: dialect.When(g.globals["HANDLECOLLISIONS"], "HANDLECOLLISIONS")}}
		g.checkDefinitions(&route, t, nil, format)
	}
	if mode := t.SupportMode; mode == "NONE" || mode == "INTERNAL" || mode == "ID KEY" {
		route.Problems = append(route.Problems, pipeline.Problem{Kind: pipeline.CannotCapture, Doubtful: mode == "ID KEY", Source: "support mode " + mode,
			Message: t.Name + " has the support mode " + mode + map[bool]string{true: ", so its values are fetched later and not read from the log.", false: ", so Extract does not capture it."}[mode == "ID KEY"]})
	}
	return route
}

func (g *chain) stage(role pipeline.Role, name schema.Name, hits []hit) pipeline.Stage {
	if len(hits) > 0 {
		return pipeline.Stage{Role: role, Name: hits[0].title(), Passes: true, Expects: !hits[0].source.isWild()}
	}
	p := g.nearest(role, name)
	line := "TABLE " + g.write(name.Schema, name.Name) + ";"
	if role == pipeline.Applies {
		line = fmt.Sprintf("MAP %s, TARGET %s;", g.write(name.Schema, name.Name), g.write(g.targetSchema(p, name), name.Name))
	}
	return pipeline.Stage{Role: role, Name: p.title(), Location: p.at,
		Fix: []pipeline.Step{{On: pipeline.ByOperator, Run: "add to " + p.at.File + ": " + line, Why: "it takes effect when " + p.title() + " next starts", Undo: "remove the line"}}}
}

// nearest picks the process that handles other tables of the same schema.
func (g *chain) nearest(role pipeline.Role, name schema.Name) *process {
	processes := g.byRole[role]
	at := 0
	if len(processes) > 1 {
		at = slices.IndexFunc(processes, func(p *process) bool { return sibling(p, name) != nil })
	}
	return processes[max(at, 0)]
}

func sibling(p *process, name schema.Name) *statement {
	if at := slices.IndexFunc(p.statements, func(s statement) bool { return name.Schema == "" || s.source.schema.matches(name.Schema) }); at >= 0 {
		return &p.statements[at]
	}
	return nil
}

func (g *chain) targetSchema(p *process, name schema.Name) string {
	if s := sibling(p, name); s != nil {
		return g.targetOf(s, name).Schema
	}
	return name.Schema
}

// targetOf fills in a target's wildcards. A * stands for the whole source name.
func (g *chain) targetOf(s *statement, source schema.Name) schema.Name {
	return schema.Name{Schema: strings.ReplaceAll(s.target.schema.spelled(g.foldsUp), "*", source.Schema),
		Name: strings.ReplaceAll(s.target.table.spelled(g.foldsUp), "*", source.Name)}
}

func hasFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

func (g *chain) selectColumns(route *pipeline.Route, t *schema.Table, h hit) {
	if len(h.keyColumns) > 0 {
		route.Key = h.keyColumns
	}
	route.Names = slices.Concat(route.Names, h.columns, h.exceptColumns)
	g.checkColumnList(route, t, h)
	if earlier := route.Omits; len(h.columns)+len(h.exceptColumns) > 0 {
		route.Omits = func(column string) bool {
			return hasFold(h.exceptColumns, column) || len(h.columns) > 0 && !hasFold(h.columns, column) || earlier != nil && earlier(column)
		}
	}
	if len(h.assignments) > 0 {
		with := *h.statement
		with.opaque, h.statement = append(slices.Clip(with.opaque), "COLMAP"), &with
	}
	g.reportOpaque(route, t, h)
}

// checkColumnList finds what COLS and COLSEXCEPT leave out although it is needed.
func (g *chain) checkColumnList(route *pipeline.Route, t *schema.Table, h hit) {
	key := h.keyColumns
	if primary := t.PrimaryKey(); len(key) == 0 && primary != nil {
		key = primary.Columns
	}
	for _, column := range key {
		// With a target, its own key shows the same fault.
		if g.Target.Catalog == nil && (hasFold(h.exceptColumns, column) || len(h.columns) > 0 && !hasFold(h.columns, column)) {
			route.Problems = append(route.Problems, pipeline.Problem{Kind: pipeline.BreaksIdentity, Stops: true, Column: column, Object: h.title(), Source: "left out", Location: h.statement.at,
				Message: fmt.Sprintf("%s is in the key, and %s leaves it out, so an update cannot find its row.", column, h.title()),
				Fix:     pipeline.Tell("keep %s in the columns at %s", column, h.statement.at)})
		}
	}
}

// checkTwice finds a MAP that an earlier one into the same table overrides.
func (g *chain) checkTwice(route *pipeline.Route, t *schema.Table, name schema.Name, h hit, earlier []hit) {
	at := slices.IndexFunc(earlier, func(first hit) bool {
		return first.process == h.process && !first.filters && g.targetOf(first.statement, name) == g.targetOf(h.statement, name)
	})
	if at >= 0 && !h.source.isWild() && !h.flags["ALLOWDUPTARGETMAP"] {
		route.Problems = append(route.Problems, pipeline.Problem{Kind: pipeline.CannotEvaluate, Doubtful: true, Object: h.title(), Source: "mapped twice", Location: h.statement.at,
			Message: fmt.Sprintf("%s is mapped twice into one table by %s, which then abends or follows only the MAP at %s.", t.Name, h.title(), earlier[at].statement.at),
			Fix:     pipeline.Tell("keep one of the two MAP statements")})
	}
}

func (g *chain) filter(route *pipeline.Route, t *schema.Table, h hit, senders []hit) {
	for _, column := range unquoted(t, h.filtered) {
		fetches := func(h hit) bool { return hasFold(h.fetched, column) || hasFold(h.fetched, "*") }
		if h.fetchesFirst && fetches(h) || slices.ContainsFunc(senders, fetches) || hasFold(h.guarded, column) {
			route.Names = append(route.Names, column)
		} else {
			route.Needs = append(route.Needs, column)
		}
		g.caveat("which rows FILTER and WHERE let through", "that depends on the values")
	}
}

func (g *chain) reportOpaque(route *pipeline.Route, t *schema.Table, h hit) {
	if len(h.opaque) > 0 {
		route.Problems = append(route.Problems, pipeline.Problem{Kind: pipeline.CannotEvaluate, Doubtful: true, Object: h.title(), Source: h.opaque[0], Location: h.statement.at,
			Message: fmt.Sprintf("%s has %s in %s, which driftcheck cannot evaluate. Check by hand what it does to the rows.", t.Name, strings.Join(slices.Compact(h.opaque), " and "), h.title())})
	}
}

// checkPartitions applies PARTITION rules: once any names a table, a partition that none includes is dropped.
func (g *chain) checkPartitions(route *pipeline.Route, t *schema.Table, p *process, nth int) {
	var rules []partitionRule
	for _, i := range p.partitioned.matching(t.ID()) {
		rules = append(rules, p.partitions[i])
	}
	if len(rules) == 0 || t.Partitioning == nil || nth > 0 {
		return
	}
	var dropped []string
	for _, part := range t.Partitioning.Partitions {
		if !slices.ContainsFunc(rules, func(rule partitionRule) bool { return rule.partition.matches(part.Name) }) {
			dropped = append(dropped, part.Name)
		}
	}
	grows := t.Partitioning.Interval != "" || t.Partitioning.Automatic
	coversNew := slices.ContainsFunc(rules, func(rule partitionRule) bool { return rule.partition.matches("SYS_P1001") })
	if len(dropped) == 0 && (!grows || coversNew) {
		return
	}
	what := cmp.Or(strings.Join(dropped[:min(len(dropped), 8)], ", "), "the partitions that Oracle adds by itself")
	route.Problems = append(route.Problems, pipeline.Problem{Kind: pipeline.LeavesOut, Object: p.title(), Source: what, Location: rules[0].at,
		Message: fmt.Sprintf("%s has PARTITION rules in %s, and none names %s. Changes there are dropped, with no error.", t.Name, p.title(), what),
		Fix:     pipeline.Tell("add to %s: PARTITION %s.*;", p.at.File, g.write(t.Schema, t.Name))})
}

func (g *chain) nameKey(source, target schema.Name, columns []string) []pipeline.Step {
	list := dialect.JoinEach(columns, ", ", func(column string) string { return g.write(column) })
	return []pipeline.Step{{On: pipeline.ByOperator, Why: "only if these columns are unique, and with the same KEYCOLS on Extract's TABLE",
		Run: fmt.Sprintf("or, in Replicat's file: MAP %s, TARGET %s, KEYCOLS (%s);", g.write(source.Schema, source.Name), g.write(target.Schema, target.Name), list)}}
}
