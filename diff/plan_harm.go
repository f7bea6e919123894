package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// unseenHarm finds rows that differ after a change although the definitions agree.
func (h *rehearsal) unseenHarm(p *pair, e *event) (f Finding, cure Step) {
	if p.target() == nil || e.carried() && e.verdict.Verbatim {
		return f, cure
	}
	name := p.target().ID()
	now := h.target.editor.Subject(change.Change{Table: name})
	if now == nil || did[change.DropTable](h.target, name, nil) && !e.onPartition() {
		return f, cure
	}
	switch e.kind {
	case pipeline.DropTable:
		f.Message = e.before.Name + " is gone from the source, and the target keeps all its rows."
		cure = h.instruction(onLoading, "remove the rows of "+e.before.Name+" from the target's "+name.Name)
	case pipeline.Truncate, pipeline.DropPartition:
		if e.carried() && h.merged[name] {
			f.Message = "The pipeline empties " + name.Name + ", which also holds the rows of other tables."
			cure = h.instruction(onServer, "delete the rows of "+e.before.Name+" in place of truncating it")
		} else if other := rowsComeFrom(e.edit); other != "" {
			if slices.ContainsFunc(h.target.history, func(own edit) bool {
				return own.before != nil && own.before.ID() == name && strings.EqualFold(rowsComeFrom(own), other)
			}) {
				return f, cure
			}
			f.Message = "Rows come into or leave " + e.before.Name + " with a partition, and none of them is logged. The target does not change."
			cure = p.loading(name, nil, "")
			cure.Hazard = "the rows of " + other + " move too, so a copy of it on the target needs the same"
			cure.Run = "empty that partition on the target, then re" + cure.Run
		} else if !h.removedToo(p.target(), e) {
			f.Message = "The source removes rows of " + e.before.Name + " without logging them, and the target keeps them. A key that is used again then collides or overwrites."
			cure = h.instruction(onLoading, "delete the same rows from the target's "+name.Name)
			cure.Verify = p.loading(name, nil, "").Verify
		}
	default:
		if e.old != nil || e.fresh != nil {
			return h.columnHarm(p, e, now)
		}
	}
	return f, cure
}

// rowsComeFrom names the table that a change exchanges or attaches, or returns "".
func rowsComeFrom(e edit) string {
	exchange, _ := e.Op.(change.ExchangePartition)
	attach, _ := e.Op.(change.Attach)
	return cmp.Or(exchange.With.Name, choose(attach.Create, "", attach.Child.Name))
}

// removedToo reports whether the target lost the rows that an event takes from the source.
func (h *rehearsal) removedToo(target *schema.Table, e *event) bool {
	var removed []string
	for _, own := range h.target.history {
		if own.before == nil || own.before.ID() != target.ID() {
			continue
		}
		if emptiesTable(own) {
			return true
		}
		removed = append(removed, partitionsRemoved(own)...)
	}
	// Partitions with other bounds may hold the same rows between them.
	return h.target.wrote("DELETE", target.Name) || len(removed) > 0 && !emptiesTable(e.edit) &&
		!slices.ContainsFunc(twinPartitions(target, e), func(twin string) bool { return !hasFold(removed, twin) })
}

func emptiesTable(e edit) bool {
	op, truncates := e.Op.(change.Truncate)
	return truncates && len(op.Partitions) == 0 && !e.onPartition()
}

func (h *rehearsal) columnHarm(p *pair, e *event, now *schema.Table) (f Finding, cure Step) {
	name, source := now.ID(), h.source.editor.Subject(change.Change{Table: e.after.ID()})
	column := cmp.Or(e.fresh, e.old)
	target := columnNamed(now, column.Name)
	if source == nil || columnNamed(source, column.Name) == nil || target == nil || h.target.wrote("UPDATE", name.Name, target.Name) {
		return f, cure
	}
	isIt := func(other string) bool { return strings.EqualFold(other, cmp.Or(e.old, e.fresh).Name) }
	switch e.kind {
	case pipeline.RenameColumn:
		if !did(h.target, name, func(op change.RenameColumn) bool { return isIt(op.From) }) {
			f.Message = fmt.Sprintf("%s arrives as a new column, so the target's rows keep their values in %s and have none in %s.", e.fresh.Name, e.old.Name, target.Name)
		}
	case pipeline.DropColumn:
		if !did(h.target, name, func(op change.DropColumn) bool { return isIt(op.Name) }) {
			f.Message = column.Name + " is dropped and comes back, and the target's rows keep the values of the old one."
		}
	case pipeline.AddColumn:
		f = h.unfilled(e, name, target)
	case pipeline.Retype:
		rounds := slices.ContainsFunc(h.fit(h.src.domain(e.old), h.src.domain(e.fresh)), func(loss value.Loss) bool {
			return slices.Contains([]value.Aspect{value.Scale, value.Precision, value.Fraction, value.TimeOfDay}, loss.Aspect) && loss.Grade == value.Ordinary
		})
		same := h.worst(h.tgt.domain(target), h.src.domain(e.fresh)) <= int(value.Edge) && did(h.target, name, func(op change.AlterColumn) bool { return isIt(op.Name) })
		if e.recomputes() {
			same = slices.ContainsFunc(h.target.history, func(own edit) bool { return own.recomputes() && own.after.ID() == name })
		}
		if (rounds || e.recomputes()) && !same {
			f.Severity, f.Message = choose(e.recomputes(), Error, Warning), "The source converts the stored values of "+column.Name+" without logging them, and the target keeps the old ones."
		}
	}
	return f, p.loading(name, &link{source: column}, target.Name)
}

// unfilled judges a new column by the value that the rows which exist get on each side.
func (h *rehearsal) unfilled(e *event, table schema.Name, target *schema.Column) (f Finding) {
	c, added := e.fresh, false
	// Rows keep the default that the column was added with, whatever it is set to later.
	for _, own := range h.target.history {
		if op, adds := own.Op.(change.AddColumn); adds && own.after != nil && own.after.ID() == table && strings.EqualFold(op.Column.Name, target.Name) {
			target, added = cmp.Or(columnNamed(own.after, target.Name), target), true
		}
	}
	from, constant := filling(h.src, c)
	to, known := filling(h.tgt, target)
	switch {
	case did[change.CreateTable](h.source, e.after.ID(), nil) || target.Generated != "" || !h.isSent(c):
	case constant && known && from == to:
	case c.Default != "" && !constant && h.src.essence(c.Default) == h.tgt.essence(target.Default):
		f.Severity, f.Message = Warning, fmt.Sprintf("Each side works out %s for the rows that exist, so %s can differ. They need a backfill.", c.Default, c.Name)
	case c.Default != "" || c.Identity != "" || c.Generated != "":
		f.Message = fmt.Sprintf("The rows that exist get %s in %s on the source, which is not logged. On the target they need a backfill.", cmp.Or(c.Default, "a value"), c.Name)
	case c.NotNull && !target.NotNull:
		f.Severity, f.Message = Warning, c.Name+" is NOT NULL, so any rows that exist get its type's zero on the source, and NULL on the target. They need a backfill."
	case !c.NotNull && added && target.Default != "":
		f.Message = fmt.Sprintf("The rows that exist get NULL in %s on the source, and %s on the target. They need a backfill.", c.Name, target.Default)
	}
	return f
}

// filling is the constant that old rows get in a new column, spelled the same on every engine.
func filling(s *side, c *schema.Column) (text string, constant bool) {
	family := s.domain(c).Family
	numeric := family == value.Number || family == value.Float || family == value.Bool
	if c.Default == "" {
		// An engine that takes NOT NULL with no default on a table with rows gives them the type's zero.
		return choose(numeric, "0", ""), c.NotNull && c.Identity == "" && c.Generated == "" && (numeric || family == value.Text)
	}
	literal, constant := ddl.Constant(s.Syntax, c.Default)
	if !numeric {
		return literal.Text, constant
	}
	text = cmp.Or(map[string]string{"true": "1", "t": "1", "false": "0", "f": "0"}[strings.ToLower(literal.Text)], literal.Text)
	if n, ok := value.ParseNumber(text); ok {
		text = value.Numeral(n)
	}
	return text, constant
}

// passingHarm finds a table or column that is gone again at the end, and stops the pipeline while it lasts.
func (h *rehearsal) passingHarm(p *pair, e *event) (f Finding) {
	if e.carried() || e.after == nil {
		return f
	}
	name, fault := e.after.Name, dialect.NoTable
	end := h.source.editor.Subject(change.Change{Table: e.after.ID()})
	switch {
	case e.kind == pipeline.CreateTable && end == nil && p.target() == nil && !did[change.CreateTable](h.target, p.arrival.wanted, nil):
	case e.kind == pipeline.AddColumn && end != nil && columnNamed(end, e.fresh.Name) == nil && p.target() != nil && columnNamed(p.target(), e.fresh.Name) == nil && h.isSent(e.fresh) &&
		(p.route.Omits == nil || !p.route.Omits(e.fresh.Name)) &&
		!did(h.target, p.target().ID(), func(op change.AddColumn) bool { return strings.EqualFold(op.Column.Name, e.fresh.Name) }):
		name, fault = e.fresh.Name, dialect.NoColumn
	default:
		return f
	}
	if effect, outcome := p.consequence(fault, nil); effect == Stops {
		written := h.source.filled(e.after.Name) || h.source.wrote("UPDATE", e.after.Name)
		f = Finding{Severity: choose(written, Error, Warning), Effect: Stops,
			Message: name + " exists only for a part of the script, and never on the target. A row that is written meanwhile " + outcome + "."}
	}
	return f
}
