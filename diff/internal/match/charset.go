package match

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// AssumesUnicode reports whether judging the table takes some text of a side for Unicode, for want of knowing better.
func (f *Facts) AssumesUnicode(side *Side) bool {
	if side.IsSource() {
		return slices.ContainsFunc(f.Pairs, (*Pair).assumesUnicodeOnSource)
	}
	return slices.ContainsFunc(f.Pairs, (*Pair).assumesUnicodeOnTarget)
}

// isReplicated reports whether the source column at an index has a target column, or should have one.
func (p *Pair) isReplicated(index int) bool {
	source := &p.Source.Columns[index]
	if p.Target == nil {
		return !p.Table.Route.Omitted(source.Name) && p.comparison.IsSent(source)
	}
	column := &p.Columns[index]
	return column.Target != nil || !column.Omitted && p.comparison.IsSent(source)
}

func (p *Pair) assumesUnicodeOnSource() bool {
	// A connector that narrows values reads every column, whether or not it sends it on.
	readsAll := p.Table.Route.Narrows != nil
	for i := range p.Source.Columns {
		if p.comparison.Source.assumesUnicode(&p.Source.Columns[i]) && (readsAll || p.isReplicated(i)) {
			return true
		}
	}
	return false
}

func (p *Pair) assumesUnicodeOnTarget() bool {
	c := p.comparison
	for i := range p.Columns {
		column := &p.Columns[i]
		if column.Target == nil || !c.Target.assumesUnicode(column.Target) {
			continue
		}
		// What the pipeline computes is judged only as a part of the key.
		if !column.Computed || slices.Contains(p.TargetKey.Columns, column.Target.Name) {
			return true
		}
	}

	// Text that has no column yet will be in the database's character set.
	if !c.Target.Dialect.CharsetIsDatabaseWide || c.Target.knowsCharset(c.Target.Catalog.Charset) {
		return false
	}
	for i := range p.Source.Columns {
		if p.isReplicated(i) && c.Source.Domain(&p.Source.Columns[i]).Family == value.Text {
			return true
		}
	}
	return false
}

// assumesUnicode reports whether a column holds text in a character set that is not stated, or not known.
func (s *Side) assumesUnicode(column *schema.Column) bool {
	return !s.knowsCharset(cmp.Or(column.Charset, s.Catalog.Charset)) && s.Domain(column).Family == value.Text
}

func (s *Side) knowsCharset(name string) bool {
	if s.Dialect.Charsets == nil {
		return true // all its text is Unicode
	}
	isKnown, cached := s.charsets[name]
	if !cached {
		isKnown = name != "" && s.Dialect.FindCharset(name) != nil
		s.charsets[name] = isKnown
	}
	return isKnown
}
