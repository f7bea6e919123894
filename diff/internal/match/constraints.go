package match

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/schema"
)

// SameConstraint matches a source's check, exclusion or foreign key with a target's by content, since names are often generated.
func (p *Pair) SameConstraint(source, target *schema.Constraint) bool {
	if source.Kind != target.Kind || source.Disabled || target.Disabled {
		return false
	}
	if source.Kind != schema.ForeignKey {
		return p.comparison.SameExpression(source.Expression, target.Expression)
	}
	names, _ := p.SourceNames(target.Columns)
	return list.SameSet(names, source.Columns) && p.comparison.feeds(source.References.Table.Name, target.References.Table.Name)
}

// feeds reports whether a source table goes into a target table, or has its name.
func (c *Comparison) feeds(source, target string) bool {
	if strings.EqualFold(source, target) {
		return true
	}
	for _, parent := range c.Target.TablesNamed(target) {
		for _, feeder := range c.feeders[parent] {
			if strings.EqualFold(feeder.Source.Name, source) {
				return true
			}
		}
	}
	return false
}

// SourceConstraint returns the source's equal of a target's constraint, or nil.
func (p *Pair) SourceConstraint(target *schema.Constraint) *schema.Constraint {
	for i := range p.Source.Constraints {
		if source := &p.Source.Constraints[i]; p.SameConstraint(source, target) {
			return source
		}
	}
	return nil
}

// TargetConstraint returns the target's equal of a source's constraint, or nil.
func (p *Pair) TargetConstraint(source *schema.Constraint) *schema.Constraint {
	for i := range p.Target.Constraints {
		if target := &p.Target.Constraints[i]; p.SameConstraint(source, target) {
			return target
		}
	}
	return nil
}

// Cascades reports whether a target's constraint changes rows when others are applied.
func (p *Pair) Cascades(target *schema.Constraint) bool {
	return !target.Disabled && Actions(target) != "" && p.comparison.Pipeline.Cascades != schema.Off
}

// Actions writes what a foreign key does to child rows, or "". Fingerprints hash it, so the form is frozen.
func Actions(k *schema.Constraint) string {
	if k.References == nil {
		return ""
	}
	var actions []string
	if k.References.OnDelete != "" {
		actions = append(actions, "ON DELETE "+k.References.OnDelete)
	}
	if k.References.OnUpdate != "" {
		actions = append(actions, "ON UPDATE "+k.References.OnUpdate)
	}
	return strings.Join(actions, " ")
}

// Signature writes an index of either side in the source's names, so that the two sides compare.
// Fingerprints hash it, so the form is frozen.
func (p *Pair) Signature(side *Side, parts []schema.IndexPart, where string) string {
	return p.writeIndex(side, parts, where, side.NormalForm)
}

// IndexForm is the same for two indexes, of either side, that differ only in spelling.
func (p *Pair) IndexForm(side *Side, parts []schema.IndexPart, where string) string {
	return p.writeIndex(side, parts, where, func(sql string) string { return side.Expression(sql).String() })
}

func (p *Pair) writeIndex(side *Side, parts []schema.IndexPart, where string, spell func(string) string) string {
	var words []string
	for _, part := range parts {
		name := part.Column
		if !side.IsSource() {
			if source := p.SourceOf(name); source != nil {
				name = source.Name
			}
		}
		words = append(words, cmp.Or(name, spell(part.Expression)))
	}
	if where == "" {
		return list.InParens(words)
	}
	return list.InParens(words) + " WHERE " + spell(where)
}

// TargetParent returns the table that a foreign key of the target refers to, or nil if that was not read.
func (p *Pair) TargetParent(k *schema.Constraint) *schema.Table {
	name := k.References.Table
	name.Schema = cmp.Or(name.Schema, p.Target.Schema)
	if parents := p.comparison.Target.TablesIn(name); len(parents) > 0 {
		return parents[0]
	}
	return nil
}

// ParentOnTarget pairs the table that a foreign key of the source refers to with its target. It returns nil if it has none.
func (p *Pair) ParentOnTarget(k *schema.Constraint) *Pair {
	name := k.References.Table
	name.Schema = cmp.Or(name.Schema, p.Source.Schema)
	parents := p.comparison.Source.TablesIn(name)
	if len(parents) == 0 {
		return nil
	}
	for _, pair := range p.comparison.Match(parents[0]).Pairs() {
		if pair.Target != nil {
			return pair
		}
	}
	return nil
}
