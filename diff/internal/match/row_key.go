package match

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// RowKey is what the pipeline identifies a row by, on one side.
type RowKey struct {
	Key UniqueKey
	// Columns is empty when nothing identifies a row.
	Columns []string
	// Setting names the setting that a configured key comes from.
	Setting string
}

// Exists reports whether anything identifies a row.
func (k RowKey) Exists() bool {
	return len(k.Columns) > 0
}

// IsConfigured reports whether a setting names the key, so that nothing need enforce it.
func (k RowKey) IsConfigured() bool {
	return k.Setting != ""
}

func (k RowKey) String() string {
	return k.Key.String()
}

func configuredKey(t *schema.Table, names []string, setting string) RowKey {
	columns := resolveColumns(t, names)
	return RowKey{Key: UniqueKey{Parts: catalog.Parts(columns, nil)}, Columns: columns, Setting: setting}
}

func (t *Table) findKey() RowKey {
	natural := t.comparison.NaturalKey(t.comparison.Source, t.Source)
	names := t.Route.Key
	if len(names) == 0 && !natural.Exists() {
		// A key that only the apply side is given identifies the rows all the same.
		names = t.Route.Deliveries[0].Key
	}
	if len(names) == 0 {
		return natural
	}
	if configured := configuredKey(t.Source, names, t.Route.KeySetting); configured.Exists() {
		return configured
	}
	return natural
}

func (p *Pair) findTargetKey() RowKey {
	c := p.comparison
	if names := p.Destination.Delivery.Key; len(names) > 0 && !p.IsWarehouse() {
		return configuredKey(p.Target, names, p.Table.Route.KeySetting)
	}
	// A pipeline that can choose takes the key that equals the source's.
	if c.Pipeline.Lookup != pipeline.ByIdentity {
		for _, key := range p.TargetKeys {
			if p.equalsSourceKey(key) && (!c.Pipeline.Keys.Strict || c.identifiesRows(c.Target, p.Target, key)) {
				return RowKey{Key: key, Columns: key.PlainColumns()}
			}
		}
	}
	return c.NaturalKey(c.Target, p.Target)
}

func (p *Pair) equalsSourceKey(target UniqueKey) bool {
	names, unsent := p.SourceNames(target.PlainColumns())
	isWhole := len(names) > 0 && len(unsent) == 0 && target.Where == ""
	return isWhole && list.SameSet(names, p.Table.Key.Columns)
}

// NaturalKey returns the key that the pipeline picks for a table when no setting names one.
func (c *Comparison) NaturalKey(side *Side, t *schema.Table) RowKey {
	keys := UniqueKeys(t)
	if c.Pipeline.Keys.FromLog && side.Dialect.Log != nil {
		// It is the partitions that log their rows, and in which the rows are looked up.
		if key := catalog.LeafKey(t); key != nil && t.PrimaryKey() == nil {
			keys = append(keys, UniqueKey{Parts: catalog.Parts(key.Columns, nil), Constraint: key, PerPartition: true})
		}
		logged := side.Dialect.Log.Table(side.Catalog, t).Columns
		for _, key := range keys {
			if len(logged) > 0 && slices.Equal(key.PlainColumns(), logged) {
				return RowKey{Key: key, Columns: logged}
			}
		}
		// Without an identity of its own, a target falls back on an immediate primary key and on nothing else.
		if !side.IsSource() && c.Pipeline.Lookup == pipeline.ByIdentity {
			keys = slices.DeleteFunc(keys, func(k UniqueKey) bool { return !k.IsPrimary() || k.Constraint.Deferrable })
		}
	}

	// A key with a nullable column is the last resort.
	var nullable RowKey
	for _, key := range keys {
		switch {
		case !c.identifiesRows(side, t, key):
		case key.IsPrimary() || t.Layout != nil || countRequired(t, key) == len(key.Parts):
			return RowKey{Key: key, Columns: key.PlainColumns()}
		case !nullable.Exists():
			nullable = RowKey{Key: key, Columns: key.PlainColumns()}
		}
	}
	return nullable
}

func countRequired(t *schema.Table, key UniqueKey) int {
	count := 0
	for _, part := range key.Parts {
		if column := t.Column(part.Column); column != nil && column.NotNull {
			count++
		}
	}
	return count
}

// identifiesRows reports whether the pipeline can tell rows apart by a key.
func (c *Comparison) identifiesRows(side *Side, t *schema.Table, key UniqueKey) bool {
	policy := c.Pipeline.Keys
	// A warehouse table's one key serves as its primary key.
	isPrimary := key.IsPrimary() || t.Layout != nil
	isValidated := key.Constraint == nil || !key.Constraint.NotValidated
	switch {
	case key.Where != "", policy.PrimaryOnly && !isPrimary,
		policy.Validated && !isValidated, policy.VisibleIndexes && key.IsInvisible:
		return false
	}
	// The engine has to refuse two rows that agree but for a NULL.
	takesNulls := side.Dialect.PartlyNullKeysCollide && (policy.Nullable || policy.PartlyNullable && countRequired(t, key) > 0)

	names := key.PlainColumns()
	for _, name := range names {
		column := t.Column(name)
		switch {
		case column == nil, !column.NotNull && !isPrimary && !takesNulls, policy.Strict && !isOrdinaryColumn(side, column):
			return false
		}
	}
	return len(names) > 0
}

// isOrdinaryColumn reports whether a column is visible, stored as it was written, and logged.
func isOrdinaryColumn(side *Side, column *schema.Column) bool {
	if column.Invisible || column.Generated != "" {
		return false
	}
	return !side.Dialect.LargeIsUnlogged || !side.Domain(column).Large
}
