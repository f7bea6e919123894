package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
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
	_, bringsRows := e.Op.(change.ExchangePartition)
	if attach, _ := e.Op.(change.Attach); attach.Child.Name != "" {
		bringsRows = true
	}
	emptied := did[change.Truncate](h.target, name, nil) || h.target.wrote("DELETE", name.Name)
	switch e.kind {
	case pipeline.DropTable:
		f.Message = e.before.Name + " is gone from the source, and the target keeps all its rows."
		cure = h.instruction(onLoading, "remove the rows of "+e.before.Name+" from the target's "+name.Name)
	case pipeline.Truncate, pipeline.DropPartition:
		if bringsRows {
			f.Message = "Rows come into or leave " + e.before.Name + " with a partition, and none of them is logged. The target does not change."
			cure = p.loading(name, nil, "")
			cure.Run = "empty that partition on the target, then re" + cure.Run
		} else if !emptied && !did[change.DropPartition](h.target, name, nil) && !did[change.DropTable](h.target, name, nil) && !did[change.Detach](h.target, name, nil) {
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
		f = h.unfilled(e, target)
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
func (h *rehearsal) unfilled(e *event, target *schema.Column) (f Finding) {
	c := e.fresh
	isNew := did[change.CreateTable](h.source, e.after.ID(), nil)
	from, constant := ddl.Constant(h.src.Syntax, c.Default)
	to, _ := ddl.Constant(h.tgt.Syntax, target.Default)
	switch {
	case isNew || target.Generated != "" || !h.isSent(c):
	case c.Default != "" && (constant && from.Text == to.Text && target.Default != "" || strings.EqualFold(c.Default, "NULL")):
	case c.Default != "" && !constant && h.src.essence(c.Default) == h.tgt.essence(target.Default):
		f.Severity, f.Message = Warning, fmt.Sprintf("Each side works out %s for the rows that exist, so %s can differ. They need a backfill.", c.Default, c.Name)
	case c.Default != "" || c.Identity != "" || c.Generated != "":
		f.Message = fmt.Sprintf("The rows that exist get %s in %s on the source, which is not logged. On the target they need a backfill.", cmp.Or(c.Default, "a value"), c.Name)
	case c.NotNull && !target.NotNull:
		f.Severity, f.Message = Warning, c.Name+" is NOT NULL, so any rows that exist get its type's zero on the source, and NULL on the target. They need a backfill."
	}
	return f
}
