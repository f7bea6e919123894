package goldengate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

var ddlWords = []string{"MAPPED", "UNMAPPED", "OTHER", "ALL", "OPTYPE", "OBJTYPE", "OBJNAME", "INSTR", "INSTRWORDS"}

// ddlFilter is the DDL parameter. With no clause it includes everything.
type ddlFilter struct{ clauses []ddlClause }

type ddlClause struct {
	excludes                         bool
	scope, operation, object, inside string
	name                             *objectName
}

func parseDDL(tokens []token) *ddlFilter {
	f := &ddlFilter{}
	for i, t := range tokens {
		if t.is("INCLUDE", "EXCLUDE") {
			f.clauses = append(f.clauses, ddlClause{excludes: t.is("EXCLUDE")})
		}
		if len(f.clauses) == 0 {
			continue
		}
		c, next := &f.clauses[len(f.clauses)-1], ""
		if i+1 < len(tokens) {
			next = strings.ToUpper(strings.Trim(tokens[i+1].text, `'"`))
		}
		switch word := strings.ToUpper(t.text); word {
		case "MAPPED", "UNMAPPED", "OTHER":
			c.scope = word
		case "OPTYPE":
			c.operation = next
		case "OBJTYPE":
			c.object = next
		case "INSTR", "INSTRWORDS":
			c.inside = next
		case "OBJNAME":
			c.name = new(parseName(next))
		}
	}
	return f
}

// passes reports whether the filter lets a statement through. An exclusion wins.
func (f *ddlFilter) passes(e pipeline.Event, mapped bool) bool {
	words := strings.Fields(strings.ToUpper(e.Statement) + " - - -")
	object := "TABLE"
	if words[0] != "TRUNCATE" && slices.Contains(words[1:3], "INDEX") {
		object = "INDEX"
	}
	included := len(f.clauses) == 0
	for _, c := range f.clauses {
		if cmp.Or(c.scope, "-") != "OTHER" && (c.scope == "" || (c.scope == "MAPPED") == mapped) && cmp.Or(c.operation, words[0]) == words[0] && cmp.Or(c.object, object) == object &&
			strings.Contains(strings.ToUpper(e.Statement), c.inside) && (c.name == nil || c.name.matches(e.Table.ID())) {
			if c.excludes {
				return false
			}
			included = true
		}
	}
	return included
}

// carriesDDL follows a statement through the chain, and says where it ends if it does.
func (g *chain) carriesDDL(e pipeline.Event) (whyNot string) {
	if g.Settings.Is("ddl", "off") || g.Settings.Is("ddl", "false") || !g.globals["DDL"] && !slices.ContainsFunc(g.byRole[pipeline.Captures], func(p *process) bool { return p.ddl != nil }) {
		return "DDL replication is off"
	}
	for role, processes := range g.byRole {
		hits, _ := g.taking(pipeline.Role(role), e.Table.ID())
		passes := func(p *process) bool {
			mapped := slices.ContainsFunc(hits, func(h hit) bool { return h.process == p })
			if p.ddl == nil {
				return role != int(pipeline.Captures) || g.globals["DDL"]
			}
			return p.ddl.passes(e, mapped)
		}
		if len(processes) > 0 && !slices.ContainsFunc(processes, passes) {
			return "the DDL parameter of " + processes[0].title() + " filters it out"
		}
	}
	if g.Target.Dialect != nil && g.Source.Kin != g.Target.Kin {
		return "GoldenGate replicates DDL only between databases of one kind"
	}
	return ""
}

func (g *chain) getsTruncates(name schema.Name) bool {
	for _, role := range []pipeline.Role{pipeline.Captures, pipeline.Applies} {
		if hits, _ := g.taking(role, name); len(hits) == 0 || !hits[0].truncates {
			return g.globals["GETTRUNCATES"]
		}
	}
	return true
}

func (g *chain) handle(e pipeline.Event) pipeline.Verdict {
	whyNot := g.carriesDDL(e)
	if whyNot == "" {
		return pipeline.Verdict{Handling: pipeline.Carried, Verbatim: true, Why: "DDL replication is on, and Replicat runs the statement"}
	}
	if _, isTruncate := e.Op.(change.Truncate); isTruncate && g.getsTruncates(e.Table.ID()) {
		return pipeline.Verdict{Handling: pipeline.Carried, Verbatim: true, Why: "GETTRUNCATES is set on both sides"}
	}
	if shadow := g.route(&schema.Table{Schema: e.Table.Schema, Name: e.Shadow}); e.Shadow != "" && len(shadow.Stages) > 0 && !shadow.Excluded &&
		!slices.ContainsFunc(shadow.Stages, func(s pipeline.Stage) bool { return !s.Passes }) {
		return pipeline.Verdict{Handling: pipeline.Breaks, Why: "a wildcard captures the rows that are copied into " + e.Shadow + ", which the target lacks (OGG-00199)",
			Cure: "add TABLEEXCLUDE " + g.write(e.Table.Schema, "_*") + " to the Extract, and restart it"}
	}
	verdict := pipeline.Ignore(whyNot)
	if !e.Kind.Reshapes() {
		return verdict
	}
	// A trail that brings its own definitions describes each record as it was written.
	binding := g.route(e.Table).Deliveries
	byFile := slices.ContainsFunc(g.byRole[pipeline.Applies], func(p *process) bool { return g.readsDefinitionsFile(p, e.Table.ID()) })
	if len(binding) > 0 && (binding[0].Binding != pipeline.ByName || byFile) {
		verdict.Drain = "records that are still in the redo or a trail are read with the wrong column layout (OGG-01161, OGG-01163)"
		verdict.DrainDoubtful = binding[0].Binding == pipeline.BindingUnknown
	}
	return verdict
}
