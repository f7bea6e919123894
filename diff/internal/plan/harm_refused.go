package plan

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// refusalBySource finds a change that the source's engine will not make.
func (r *rehearsal) refusalBySource(e *event) *finding.Finding {
	if e.before == nil || e.op() == nil {
		return nil
	}
	why, isCertain := r.source.refusalOf(e.edit)
	if why == "" {
		return nil
	}
	cure := doBeforehand("rewrite the statement at " + e.statement.Location.String() +
		" so that the source takes it; then plan again")
	f := &finding.Finding{
		Rule:     rule.ChangeRefused.ID,
		Severity: finding.Warning,
		Effect:   finding.Unknown,
		Variant:  "source",
		Message:  "The source may refuse the statement itself: " + why + ".",
		Fix:      []finding.Step{cure},
	}
	if isCertain {
		f.Severity = finding.Error
		f.Effect = finding.Stops
		f.Message = "The source refuses the statement itself: " + why + "."
	}
	return f
}

// refusalOf says why the engine will not make a user's edit, or gives "". It is not certain where that depends on the rows,
// or on how an author's text of a view is read.
func (d *draft) refusalOf(e edit) (why string, isCertain bool) {
	engine := d.side.Dialect
	if e.blockingView != "" {
		origin := d.side.Catalog.Definitions.Origin
		return "the view " + e.blockingView + " has to be dropped first", origin == schema.FromServer || origin == schema.FromDump
	}
	if engine.Forbids != nil {
		return engine.Forbids(d.side.Writer(e.before), e.change.Op), true
	}
	if engine.Rejects == nil || didAny[change.CreateTable](d, e.before.ID()) {
		return "", false
	}
	return engine.Refuses(d.side.Writer(e.before), e.change.Op), false
}
