package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// rehearsal runs a change on the source's model, and lets the pipeline do to the target's what it would.
type rehearsal struct {
	*run
	source, target *draft
	// merged holds the target tables that several source tables go into.
	merged map[schema.Name]bool
	events []*event
	// schemasBefore are the source's, before the change.
	schemasBefore []string
}

func newRehearsal(source, target *schema.Catalog, options Options) (*rehearsal, error) {
	r, err := newRun(source, target, options)
	if err != nil {
		return nil, err
	}
	r.planning = true
	if err := r.match(); err != nil {
		return nil, err
	}
	h := &rehearsal{run: r, source: newDraft(r.src), target: newDraft(r.tgt), merged: map[schema.Name]bool{}, schemasBefore: r.src.schemas()}
	for t, feeders := range r.fed {
		h.merged[t.ID()] = len(feeders) > 1
	}
	return h, nil
}

// play runs one statement. It calls then, which may be nil, for each event once the pipeline has dealt with it.
func (h *rehearsal) play(s *proposal.Statement, then func(*event)) ([]edit, error) {
	var failure error
	first := len(h.events)
	decide := func(ed edit) {
		replayed := false
		for _, e := range split(ed, s) {
			if h.decide(e); e.carried() && !replayed {
				h.carry(e)
				replayed = e.verdict.Verbatim
			}
			if h.events = append(h.events, e); then != nil {
				then(e)
			}
		}
		if _, publishes := ed.Op.(change.Publish); publishes {
			flow, err := loadPipeline(h.options.Pipeline, h.src, h.tgt)
			h.flow, failure = cmp.Or(flow, h.flow), cmp.Or(failure, err)
		}
	}
	edits, err := h.source.run(s, decide)
	if len(edits) > 0 && err == nil {
		// An online tool copies rows by a key, which the finished table must still have.
		for _, e := range h.events[first:] {
			h.askOnlineTool(e, edits[len(edits)-1].after)
		}
	}
	if len(edits) == 0 && err == nil && s.IsDDL() {
		decide(edit{})
	}
	return edits, cmp.Or(err, failure)
}

// pairsOf matches a source table with its targets as they are now.
func (h *rehearsal) pairsOf(c *capture) (pairs []*pair) {
	c.readKey()
	for _, d := range c.route.Deliveries {
		p := &pair{capture: c, arrival: new(c.arrive(d))}
		if pairs = append(pairs, p); p.target() != nil {
			p.linkColumns()
		}
	}
	return pairs
}

// shadowOf names the copy that an online tool would make the change on, or returns "".
func (h *rehearsal) shadowOf(e *event) string {
	if h.flow.Online == nil || e.statement.Verb != "ALTER" || e.before == nil || e.kind == pipeline.RenameTable || e.kind == pipeline.DropPartition {
		return ""
	}
	return fmt.Sprintf(h.flow.Online.Shadow, e.before.Name)
}

func (h *rehearsal) decide(e *event) {
	if t := e.table(); t != nil {
		c := h.capture(t)
		switch {
		case !h.inScope(t.ID()):
			h.report.notChecked("the change to "+t.Name, "the table is outside the scope that was asked for")
			e.verdict = pipeline.Ignore(t.Name + " is out of scope")
			return
		case !c.flows():
			e.verdict = pipeline.Ignore("the pipeline leaves " + t.Name + " out")
			return
		}
		e.pairs = h.pairsOf(c)
	}
	e.verdict = pipeline.Ignore("no pipeline is named, so DDL replication is taken to be off")
	if h.flow.Handle != nil {
		told := e.forPipeline(h.shadowOf(e))
		told.Merged = told.Target != nil && h.merged[told.Target.ID()]
		e.verdict = h.flow.Handle(told)
	}
	if e.statement.Unlogged && e.carried() {
		e.verdict = pipeline.Ignore("the script has switched its session's logging off, so the pipeline never sees it")
	}
	// The tool sees the table as it is before the whole statement.
	before := e.before
	for i := len(h.events) - 1; i >= 0 && h.events[i].statement == e.statement; i-- {
		before = h.events[i].before
	}
	h.askOnlineTool(e, before)
}

func (h *rehearsal) askOnlineTool(e *event, t *schema.Table) {
	if t != nil && h.shadowOf(e) != "" && h.flow.Online.Refuses(t) != "" {
		e.toolRefuses = true
		e.verdict = pipeline.Verdict{Handling: pipeline.Breaks, Why: h.flow.Online.Name + " refuses " + t.Name + ": " + h.flow.Online.Refuses(t),
			Cure: "make the change to " + t.Name + " with a plain ALTER TABLE"}
	}
}

// carry makes the change on each target. One that the target refuses turns the verdict.
func (h *rehearsal) carry(e *event) {
	for _, p := range e.pairs {
		why := h.carryInto(p, e)
		switch {
		case why == "":
		case e.verdict.Skips:
			e.verdict.Handling, e.verdict.Why = pipeline.Ignored, "the target refuses it, and "+h.applier()+" carries on without it: "+why
		default:
			e.verdict.Handling, e.verdict.Why = pipeline.Breaks, "the target refuses it, which "+h.stops("")+": "+why
		}
	}
}

func (h *rehearsal) carryInto(p *pair, e *event) (refusal string) {
	if p.target() == nil && e.kind != pipeline.CreateTable {
		return choose(e.Optional && e.verdict.Verbatim, "", "it has no table "+p.arrival.wanted.Name)
	}
	for _, c := range h.changesFor(p, e) {
		if t := h.target.editor.Subject(c); !e.verdict.Verbatim && t != nil {
			if why := h.tgt.Refuses(h.tgt.On(h.tgt.catalog, t), c.Op); why != "" {
				return why
			}
		}
		if _, err := h.target.apply(c, change.Statement{}); err != nil {
			return err.Error()
		}
	}
	return ""
}

// changesFor gives what the pipeline runs on one target.
func (h *rehearsal) changesFor(p *pair, e *event) (changes []change.Change) {
	name := schema.Name{Schema: p.arrival.wanted.Schema, Name: h.targetName(p.arrival.wanted.Name)}
	if p.target() != nil {
		name = p.target().ID()
	}
	if !e.verdict.Verbatim {
		for _, op := range h.evolution(p, e, name) {
			changes = append(changes, change.Change{Table: name, Op: op})
		}
		return changes
	}
	c := e.Change
	switch op := c.Op.(type) {
	case change.CreateTable:
		if h.flow.ExactNames && e.after.Schema != "" && !slices.Contains(h.schemasBefore, e.after.Schema) {
			name.Schema = e.after.Schema
		}
		c.Op = change.CreateTable{Table: e.after} // LIKE may name a table that the target lacks
	case change.RenameTable:
		c.Op = change.RenameTable{To: schema.Name{Schema: choose(op.To.Schema == e.before.Schema, "", op.To.Schema), Name: op.To.Name}}
	case change.ExchangePartition:
		op.With.Schema = name.Schema
		c.Op = op
	}
	c.Table = choose(e.onPartition(), schema.Name{Schema: name.Schema, Name: e.Table.Name}, name)
	return []change.Change{c}
}

// evolution is what a sink that alters tables by itself makes of an event.
func (h *rehearsal) evolution(p *pair, e *event, name schema.Name) []change.Op {
	if e.kind == pipeline.CreateTable {
		t, _ := p.design(&Finding{}, name)
		return choose(p.target() == nil, []change.Op{change.CreateTable{Table: t}}, nil)
	}
	var old *schema.Column
	if e.old != nil {
		old = p.from(e.old.Name).target
	}
	if e.old != nil && old == nil {
		return nil
	}
	relax := func() []change.Op {
		return choose(old.NotNull, []change.Op{change.AlterColumn{Name: old.Name, NotNull: new(false)}}, nil)
	}
	switch keeps := e.verdict.KeepsOld || h.merged[name]; e.kind {
	case pipeline.AddColumn:
		return h.addition(p, e)
	case pipeline.DropColumn:
		return choose(e.verdict.KeepsOld, relax(), []change.Op{change.DropColumn{Name: old.Name}})
	case pipeline.RenameColumn:
		return choose(keeps, slices.Concat(h.addition(p, e), relax()), []change.Op{change.RenameColumn{From: old.Name, To: h.targetName(e.fresh.Name)}})
	case pipeline.Nullability:
		return choose(e.fresh.NotNull, nil, relax())
	case pipeline.Retype:
		t, _ := p.newType(e.fresh, slices.Contains(p.key.columns, e.old.Name))
		if h.merged[name] {
			wider, found := p.widerType(e.fresh, old, false)
			t = choose(found, wider, typeOf(old))
		}
		// A target that holds the new values already, after a widening, has nothing to do.
		widened := h.worst(h.src.domain(e.old), h.src.domain(e.fresh)) <= int(value.Edge) && h.worst(h.src.domain(e.fresh), h.tgt.domain(old)) <= int(value.Edge)
		return choose(widened || t.Type == old.Type, nil, []change.Op{change.AlterColumn{Name: old.Name, Type: &t}})
	case pipeline.Truncate, pipeline.DropTable:
		return []change.Op{e.Op}
	}
	return nil
}

func (h *rehearsal) addition(p *pair, e *event) []change.Op {
	c, _ := p.newColumn(&Finding{}, e.fresh, false)
	if columnNamed(p.target(), c.Name) != nil || !h.isSent(e.fresh) || p.route.Omits != nil && p.route.Omits(e.fresh.Name) {
		return nil
	}
	c.Default = choose(e.verdict.NoBackfill, "", c.Default)
	c.NotNull = c.NotNull && c.Default != "" && !e.verdict.Nullable
	op := change.AddColumn{Column: c}
	if added, _ := e.Op.(change.AddColumn); !e.verdict.Last && added.Position.After != "" {
		if before := columnNamed(p.target(), added.Position.After); before != nil {
			op.Position.After = before.Name
		}
	} else if !e.verdict.Last {
		op.Position.First = added.Position.First
	}
	return []change.Op{op}
}

// formerName follows renames back, for a table and perhaps one of its columns.
func (h *rehearsal) formerName(table schema.Name, column string) (schema.Name, string) {
	for _, e := range slices.Backward(h.events) {
		switch {
		case e.after == nil || e.after.Name != table.Name || e.after.Schema != table.Schema && e.after.Schema != "":
		case e.kind == pipeline.RenameTable:
			table = e.before.ID()
		case e.kind == pipeline.RenameColumn && strings.EqualFold(e.fresh.Name, column):
			column = e.old.Name
		}
	}
	return table, column
}

// examineDrafts runs the rules on the two drafts as they stand.
func (h *rehearsal) examineDrafts(predates func(*Finding) bool) (*run, error) {
	r, err := newRun(h.src.catalog, h.tgt.catalog, h.options)
	if err != nil {
		return nil, err
	}
	r.planning, r.predates, r.created = true, predates, map[schema.Name]bool{}
	for _, e := range h.events {
		if e.kind == pipeline.CreateTable || e.kind == pipeline.RenameTable && len(e.pairs) > 0 {
			r.created[e.after.ID()] = true
		}
	}
	return r, r.examine()
}
