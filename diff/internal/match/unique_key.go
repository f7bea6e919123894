package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// UniqueKey is a primary key, unique constraint or unique index that is in force.
type UniqueKey struct {
	Name  string
	Parts []schema.IndexPart
	Where string
	// Constraint is nil for an index.
	Constraint  *schema.Constraint
	NullsEqual  bool
	IsInvisible bool
	// Collations is as in schema.Index.
	Collations []string
	// PerPartition is set for the primary key that each partition has of its own.
	PerPartition bool
}

// IsPrimary reports whether the key is the primary key.
func (k UniqueKey) IsPrimary() bool {
	return k.Constraint != nil && k.Constraint.Kind == schema.PrimaryKey
}

// PlainColumns returns the key's columns, or nil if a part is an expression.
func (k UniqueKey) PlainColumns() []string {
	return catalog.PlainColumns(k.Parts)
}

// CollationOf returns the collation that the key itself names for a column, or "".
func (k UniqueKey) CollationOf(column string) string {
	at := slices.IndexFunc(k.Parts, func(part schema.IndexPart) bool { return part.Column == column })
	if at < 0 || at >= len(k.Collations) {
		return ""
	}
	return k.Collations[at]
}

// Drop is the change that removes the key.
func (k UniqueKey) Drop() change.DropKey {
	key := change.Key{Name: k.Name, Kind: schema.Unique, Columns: k.PlainColumns()}
	if k.IsPrimary() {
		key.Kind = schema.PrimaryKey
	}
	return change.DropKey{Key: key, Index: k.Constraint == nil}
}

// String writes the key as a finding's fact. Fingerprints hash it, so the form is frozen.
func (k UniqueKey) String() string {
	var parts []string
	for _, part := range k.Parts {
		text := part.Column + part.Expression
		if part.Prefix > 0 {
			text += fmt.Sprintf("(%d)", part.Prefix)
		}
		parts = append(parts, text)
	}
	if k.Where == "" {
		return list.InParens(parts)
	}
	return list.InParens(parts) + " WHERE " + k.Where
}

// UniqueKeys lists a table's primary key, then its other keys by name. A warehouse table has the key that it replaces rows by.
func UniqueKeys(t *schema.Table) []UniqueKey {
	if t.Layout != nil && t.Layout.Rows == schema.Replaces && len(t.Layout.Key) > 0 {
		return []UniqueKey{{Parts: t.Layout.Key}}
	}

	var keys []UniqueKey
	for i := range t.Constraints {
		k := &t.Constraints[i]
		if IsKeyConstraint(k) && !k.Disabled {
			keys = append(keys, UniqueKey{Name: k.Name, Parts: catalog.Parts(k.Columns, k.Prefixes), Constraint: k, NullsEqual: k.NullsEqual})
		}
	}
	for _, index := range t.Indexes {
		if index.Unique && !index.Unusable {
			keys = append(keys, KeyOfIndex(index))
		}
	}

	slices.SortStableFunc(keys, func(a, b UniqueKey) int {
		switch {
		case a.IsPrimary() == b.IsPrimary():
			return cmp.Compare(a.Name, b.Name)
		case a.IsPrimary():
			return -1
		}
		return 1
	})
	return keys
}

// KeyOfIndex is the key that a unique index enforces.
func KeyOfIndex(index schema.Index) UniqueKey {
	return UniqueKey{
		Name:        index.Name,
		Parts:       index.Parts,
		Where:       index.Where,
		NullsEqual:  index.NullsEqual,
		IsInvisible: index.Invisible,
		Collations:  index.Collations,
	}
}

// IsDeferrable reports whether a transaction may hold duplicates for a while.
func (k UniqueKey) IsDeferrable() bool {
	return k.Constraint != nil && k.Constraint.Deferrable
}

// IsKeyConstraint reports whether a constraint is a primary or unique key.
func IsKeyConstraint(k *schema.Constraint) bool {
	return k.Kind == schema.PrimaryKey || k.Kind == schema.Unique
}

// PrimaryKeyColumns returns the columns of a table's primary key, whatever its state.
func PrimaryKeyColumns(t *schema.Table) []string {
	if key := t.PrimaryKey(); key != nil {
		return key.Columns
	}
	return nil
}

// hasKeyOn reports whether one of some keys has just these columns, in any order.
func hasKeyOn(keys []UniqueKey, columns []string) bool {
	return slices.ContainsFunc(keys, func(k UniqueKey) bool { return list.SameSet(k.PlainColumns(), columns) })
}

// TargetHasKeyOn reports whether the target has a unique key on just these source columns.
func (p *Pair) TargetHasKeyOn(columns []string) bool {
	return hasKeyOn(UniqueKeys(p.Target), p.TargetNames(columns))
}

// SourceGuarantees reports whether the source's own keys make a target key unique.
func (p *Pair) SourceGuarantees(target UniqueKey) bool {
	return len(p.Guarantors(target)) > 0
}

// Guarantors returns the source's keys each of which makes a target key unique.
func (p *Pair) Guarantors(target UniqueKey) []UniqueKey {
	keys := UniqueKeys(p.Source)
	if rowKey := p.Table.Key; rowKey.IsConfigured() || rowKey.Key.PerPartition && target.PerPartition {
		keys = append(keys, rowKey.Key)
	}
	return p.GuarantorsAmong(keys, target)
}

// GuarantorsAmong is Guarantors for some keys of the source. It uses up their slice.
func (p *Pair) GuarantorsAmong(keys []UniqueKey, target UniqueKey) []UniqueKey {
	isLeftOut := func(part schema.IndexPart) bool { return !p.keyIncludes(target, part) }
	return slices.DeleteFunc(keys, func(source UniqueKey) bool {
		holdsForSameRows := source.Where == "" || p.comparison.SameExpression(source.Where, target.Where)
		return !holdsForSameRows || slices.ContainsFunc(source.Parts, isLeftOut)
	})
}

// keyIncludes reports whether a target key has the whole of a part of a source key.
func (p *Pair) keyIncludes(target UniqueKey, source schema.IndexPart) bool {
	return slices.ContainsFunc(target.Parts, func(part schema.IndexPart) bool {
		if source.Column == "" {
			return p.comparison.SameExpression(source.Expression, part.Expression)
		}
		column := p.SourceOf(part.Column)
		if column == nil || column.Name != source.Column {
			return false
		}
		return part.Prefix == 0 || part.Prefix >= cmp.Or(source.Prefix, p.longestValue(column))
	})
}

// longestValue is the most characters or bytes that a source column holds.
func (p *Pair) longestValue(column *schema.Column) int {
	const unlimited = 1 << 30
	domain := p.comparison.Source.Domain(column)
	return int(cmp.Or(domain.Chars, domain.Bytes, unlimited))
}
