package fix

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// retype gives the column a type that holds the source's values, and a collation that keeps keys distinct.
func (a *alteration) retype() {
	w := a.writer
	source := a.column.Source
	isKey := a.isKeyColumn()

	newType := match.TypeOf(a.old)
	var findings []*finding.Finding
	if len(a.wants.retype) > 0 {
		if holding, found := a.holdingType(isKey); found {
			newType = holding
			findings = slices.Clone(a.wants.retype)
		}
	}
	if a.wants.collate != nil {
		findings = append(findings, a.wants.collate)
	} else if a.wants.joinKey != nil && w.collides(source, newType) {
		findings = append(findings, a.wants.joinKey)
	}
	if len(findings) == 0 {
		return
	}

	// A new character set brings its default collation, which may well ignore case.
	takesDefaultCollation := newType.Charset != a.old.Charset && newType.Collation == ""
	if isKey && source != nil && (w.collides(source, newType) || takesDefaultCollation) {
		newType = w.exactType(source, newType)
	}
	op := a.op
	op.Type = &newType
	a.try(findings, op)
}

func (a *alteration) isKeyColumn() bool {
	if a.wants.joinKey != nil {
		return true
	}
	keys := match.UniqueKeys(a.writer.current(a.pair.Target))
	return slices.ContainsFunc(keys, func(k match.UniqueKey) bool { return catalog.Uses(k.Parts, a.old.Name) })
}

// holdingType works out the column's new type. Where it needs none, or there is none,
// it gives the findings what else there is to do.
func (a *alteration) holdingType(isKey bool) (change.Type, bool) {
	w := a.writer
	from := w.source.Domain(a.column.Source)
	to := w.target.Domain(a.old)
	userType := w.target.UserType(a.old)
	if listed := a.column.Types.Source; listed != nil && listed.Family == value.Enum {
		from = listed // a check lists its values
	}

	switch {
	case a.column.Types.Conversion.Exact:
		return a.sourceType()
	case userType != nil && areLikeEnums(from, to):
		a.addLabels(userType, value.MissingLabels(*match.Innermost(from), *match.Innermost(to)))
		return change.Type{}, false
	case w.match.Fits(from, to, value.Edge):
		// What is left is an empty string that becomes NULL, which no type cures; or an earlier fix has widened the column.
		losesEmpty := slices.ContainsFunc(a.column.Types.TypeLosses, func(loss value.Loss) bool { return loss.Aspect == value.Empty })
		return match.TypeOf(a.old), !losesEmpty
	}

	wider, found := w.WiderType(a.column.Source, a.old, isKey)
	if !found {
		a.adviseOnType(isKey)
		return wider, false
	}
	// A runbook follows a source that gives up the type itself.
	if givesUpType(to, w.target.DomainOf(wider)) && !w.options.InRunbook {
		a.asText = &wider
		return wider, false
	}
	if left := w.match.Losses(from, w.target.DomainOf(wider)); len(left) > 0 && left[0].Grade != value.Edge {
		a.remainingLoss = "afterwards it still " + left[0].Detail
	}
	return wider, true
}

// givesUpType reports whether text would take the place of a type that checks its values, and that queries rely on.
func givesUpType(old, next *value.Domain) bool {
	isStricter := slices.Contains([]value.Family{value.UUID, value.JSON, value.XML, value.Enum, value.Set}, old.Family)
	return isStricter && next.Family == value.Text
}

// areLikeEnums reports whether both domains are enums, or both arrays of them.
func areLikeEnums(from, to *value.Domain) bool {
	areEnums := match.Innermost(from).Family == value.Enum && match.Innermost(to).Family == value.Enum
	return areEnums && len(from.Elements) == len(to.Elements)
}

func (a *alteration) addLabels(enum *schema.UserType, labels []string) {
	w := a.writer
	name := schema.Name{Schema: enum.Schema, Name: enum.Name}
	for _, label := range labels {
		steps := w.share(sharedKey{what: addLabel, object: name, part: label}, func() []finding.Step {
			return w.Render(w.target, nil, finding.PhaseTypes, change.AlterType{Name: name, Label: label})
		})
		attach(a.wants.retype, steps...)
	}
}

// sourceType serves a pipeline that wants the source's very type. One that is narrower is left to writeNarrowing.
func (a *alteration) sourceType() (t change.Type, isSafe bool) {
	w := a.writer
	t, understood := w.ownType(a.column.Source)
	if !understood {
		t = match.TypeOf(a.old)
	}
	if w.match.Fits(w.target.Domain(a.old), w.target.DomainOf(t), value.Edge) {
		return t, true
	}
	a.narrowed = &t
	return t, false
}

func (a *alteration) adviseOnType(isKey bool) {
	w := a.writer
	source := a.column.Source
	nearest, _ := w.NewType(source, isKey)
	advice := fmt.Sprintf("no type of the target holds both its own %s and the source's %s; "+
		"move %s.%s to a new %s column by hand, or accept the loss",
		a.old.Type, source.Type, a.pair.Target.Name, a.old.Name, nearest.Type)
	if len(a.column.Types.CharsetLosses) > 0 && w.target.Dialect.CharsetIsDatabaseWide {
		advice = "the character set belongs to the whole target database; re-create the database in Unicode"
	}
	attach(a.wants.retype, w.shareStep(finding.Tell(finding.PhaseColumns, advice))...)
}
