package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// The fixes that give a target, which is about to take over, what its source has.

// RefuseNull makes the target's column NOT NULL.
func (w *Writer) RefuseNull(f *finding.Finding, column *match.ColumnPair) {
	w.wantsOf(column).refuseNull = f
}

// CopyDefault gives the target's column the source's default, where the target has none and understands it.
func (w *Writer) CopyDefault(f *finding.Finding, column *match.ColumnPair) {
	source := column.Source
	name := column.Pair.Target.Name + "." + column.Target.Name
	switch {
	case w.source.DrawsFromSequence(source):
		w.Advise(f, "have the target number "+name+", starting after its highest value")
	case w.target.FillsItself(column.Target), !w.match.SameFamily():
		w.Advise(f, "give the target's "+name+" the source's default: "+cmp.Or(source.Default, "none"))
	default:
		w.wantsOf(column).copyDefault = f
	}
}

// takeOver adds the wants of a cutover to the column's statement.
func (a *alteration) takeOver() {
	if f := a.wants.refuseNull; f != nil {
		extended := a.op
		extended.NotNull = new(true)
		a.try([]*finding.Finding{f}, extended)
	}
	if f := a.wants.copyDefault; f != nil {
		extended := a.op
		extended.Default = &a.column.Source.Default
		a.try([]*finding.Finding{f}, extended)
	}
}

// CopyConstraint gives the target a foreign key, check or exclusion of the source.
func (w *Writer) CopyConstraint(f *finding.Finding, p *match.Pair, k schema.Constraint) {
	phase := finding.PhaseKeys
	copied := schema.Constraint{Name: w.freeName(p, k.Name), Kind: k.Kind, Expression: k.Expression}
	canCopy := w.readsAlike(p, k.Expression)
	if k.Kind == schema.ForeignKey {
		phase = finding.PhaseAddForeignKeys
		copied.Columns = p.TargetNames(k.Columns)
		copied.References = targetReference(p, &k)
		canCopy = copied.Columns != nil && copied.References != nil
	}
	// The model does not hold all of such a constraint's state, and the target may have it already, switched off.
	isDisabledThere := slices.ContainsFunc(p.Target.Constraints, func(other schema.Constraint) bool {
		return other.Disabled && other.Kind == k.Kind
	})
	if !canCopy || k.Deferrable || k.NotValidated || isDisabledThere {
		w.adviseToCopy(f, p)
		return
	}
	w.Change(f, w.target, p.Target, phase, change.AddConstraint{Constraint: copied})
}

// targetReference returns nil if the target lacks the parent or a column of it.
func targetReference(p *match.Pair, k *schema.Constraint) *schema.Reference {
	parent := p.ParentOnTarget(k)
	if parent == nil {
		return nil
	}
	reference := *k.References
	reference.Table = parent.Target.ID()
	reference.Columns = parent.TargetNames(reference.Columns)
	if len(reference.Columns) != len(k.References.Columns) {
		return nil
	}
	return &reference
}

// CopyKey gives the target a unique key of the source.
func (w *Writer) CopyKey(f *finding.Finding, p *match.Pair, key match.UniqueKey) {
	if key.IsDeferrable() {
		w.adviseToCopy(f, p)
		return
	}
	w.CopyIndex(f, p, schema.Index{
		Name:       key.Name,
		Parts:      key.Parts,
		Where:      key.Where,
		Unique:     true,
		NullsEqual: key.NullsEqual,
		Collations: key.Collations,
	})
}

// CopyIndex gives the target an index of the source. One of a special kind is left to a person, since its options are not read.
func (w *Writer) CopyIndex(f *finding.Finding, p *match.Pair, index schema.Index) {
	isPlain := index.Method == "" && index.Collations == nil
	canCopy := isPlain && w.readsAlike(p, index.Where) && (!index.NullsEqual || w.match.SameFamily())
	index.Name = cmp.Or(w.freeName(p, index.Name), w.newName(p.Target.Name, fmt.Sprint("i", len(w.current(p.Target).Indexes)+1)))
	index.Parts = slices.Clone(index.Parts)
	for i := range index.Parts {
		part := &index.Parts[i]
		canCopy = canCopy && w.readsAlike(p, part.Expression) && (part.Prefix == 0 || w.match.SameFamily())
		if part.Column != "" {
			names := p.TargetNames([]string{part.Column})
			canCopy = canCopy && names != nil && (w.match.SameFamily() || !w.isLargeOnTarget(p, names[0]))
			part.Column = strings.Join(names, "")
		}
	}
	if !canCopy {
		w.adviseToCopy(f, p)
		return
	}
	w.Change(f, w.target, p.Target, finding.PhaseKeys, change.AddIndex{Index: index})
}

func (w *Writer) isLargeOnTarget(p *match.Pair, column string) bool {
	return w.target.Dialect.KeysRefuseLarge && w.target.Domain(p.Target.Column(column)).Large
}

func (w *Writer) adviseToCopy(f *finding.Finding, p *match.Pair) {
	w.Advise(f, "give the target's "+p.Target.Name+" what the source's has: "+f.Source)
}

// readsAlike reports whether the target can take an expression of the source, which may be "", as it is.
func (w *Writer) readsAlike(p *match.Pair, expression string) bool {
	if expression == "" {
		return true
	}
	return w.match.SameFamily() && !slices.ContainsFunc(p.SourceColumns(), func(column match.ColumnPair) bool {
		return catalog.Mentions(expression, column.Source.Name) && (column.Target == nil || column.Target.Name != column.Source.Name)
	})
}

// freeName returns the source's name for a key or an index, or "" if that may be taken on the target.
// Engines differ in whether such a name has to be unique in its table or in its schema.
func (w *Writer) freeName(p *match.Pair, name string) string {
	target := w.current(p.Target)
	isTaken := slices.ContainsFunc(target.Constraints, func(k schema.Constraint) bool { return strings.EqualFold(k.Name, name) }) ||
		slices.ContainsFunc(target.Indexes, func(index schema.Index) bool { return strings.EqualFold(index.Name, name) })
	if isTaken || !w.match.SameFamily() || p.Source.Name != p.Target.Name {
		return ""
	}
	return name
}

// AdvanceSequence moves a sequence past the values that are in use. The table is nil for one that fills no column.
func (w *Writer) AdvanceSequence(f *finding.Finding, t *schema.Table, lag dialect.SequenceLag) {
	statements := w.target.Dialect.AdvanceSequence(w.target.Writer(t), lag)
	if statements == nil {
		w.Advise(f, "advance the target's sequences past the values that the source has given")
	}
	for _, statement := range statements {
		step := w.statement(w.target, finding.PhaseLoading, statement)
		step.AddHazards("run it again if the source takes more writes")
		f.AddFix(step)
	}
}
