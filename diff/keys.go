package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// uniqueKey is a primary key, unique constraint or unique index that is in force.
type uniqueKey struct {
	name  string
	parts []schema.IndexPart
	where string
	// constraint is nil for an index.
	constraint *schema.Constraint
}

func (k uniqueKey) isPrimary() bool {
	return k.constraint != nil && k.constraint.Kind == schema.PrimaryKey
}

func (k uniqueKey) String() string {
	var parts []string
	for _, part := range k.parts {
		parts = append(parts, part.Column+part.Expression+choose(part.Prefix > 0, fmt.Sprintf("(%d)", part.Prefix), ""))
	}
	return inParens(parts) + choose(k.where != "", " WHERE "+k.where, "")
}

// uniqueKeys lists the primary key, then the others by name.
func uniqueKeys(t *schema.Table) (keys []uniqueKey) {
	if t.Layout != nil && t.Layout.Rows == schema.Replaces && len(t.Layout.Key) > 0 {
		return []uniqueKey{{parts: t.Layout.Key}}
	}
	for i, k := range t.Constraints {
		if (k.Kind == schema.PrimaryKey || k.Kind == schema.Unique) && !k.Disabled {
			keys = append(keys, uniqueKey{name: k.Name, parts: catalog.Parts(k.Columns, k.Prefixes), constraint: &t.Constraints[i]})
		}
	}
	for _, x := range t.Indexes {
		if x.Unique && !x.Unusable {
			keys = append(keys, uniqueKey{name: x.Name, parts: x.Parts, where: x.Where})
		}
	}
	slices.SortStableFunc(keys, func(a, b uniqueKey) int {
		return cmp.Or(cmp.Compare(choose(a.isPrimary(), 0, 1), choose(b.isPrimary(), 0, 1)), cmp.Compare(a.name, b.name))
	})
	return keys
}

// rowKey is what identifies a row on one side. It has no columns when nothing does.
type rowKey struct {
	uniqueKey
	columns []string
	// setting names the setting that a configured key comes from.
	setting string
}

// identifies returns a key's columns if the pipeline can tell rows apart by them.
func (r *run) identifies(s *side, t *schema.Table, k uniqueKey) []string {
	columns, policy := catalog.PlainColumns(k.parts), r.flow.Keys
	if k.where != "" || policy.PrimaryOnly && !k.isPrimary() && t.Layout == nil || policy.Validated && k.constraint != nil && k.constraint.NotValidated {
		return nil
	}
	for _, name := range columns {
		c := t.Column(name)
		if c == nil || !c.NotNull && t.Layout == nil && !k.isPrimary() || policy.Strict && (c.Invisible || c.Generated != "" || s.LargeIsUnlogged && s.domain(c).Large) {
			return nil
		}
	}
	return columns
}

func (r *run) naturalKey(s *side, t *schema.Table) rowKey {
	keys := uniqueKeys(t)
	if r.flow.Keys.FromLog && s.Log != nil {
		logged := s.Log.Table(s.catalog, t).Columns
		if at := slices.IndexFunc(keys, func(k uniqueKey) bool { return slices.Equal(catalog.PlainColumns(k.parts), logged) }); at >= 0 && len(logged) > 0 {
			return rowKey{uniqueKey: keys[at], columns: logged}
		}
		// Without an identity of its own, a target falls back on an immediate primary key and on nothing else.
		if s == r.tgt && r.flow.Lookup == pipeline.ByIdentity {
			keys = slices.DeleteFunc(keys, func(k uniqueKey) bool { return !k.isPrimary() || k.constraint.Deferrable })
		}
	}
	for _, k := range keys {
		if columns := r.identifies(s, t, k); len(columns) > 0 {
			return rowKey{uniqueKey: k, columns: columns}
		}
	}
	return rowKey{}
}

// spelled returns the columns of a setting as the table spells them, without those that it lacks.
func spelled(t *schema.Table, names []string) (found []string) {
	index := indexColumns(t)
	for _, name := range names {
		if at := index.find(t, name); len(at) > 0 {
			found = append(found, t.Columns[at[0]].Name)
		}
	}
	return found
}

func configuredKey(t *schema.Table, names []string, setting string) rowKey {
	columns := spelled(t, names)
	return rowKey{uniqueKey: uniqueKey{parts: catalog.Parts(columns, nil)}, columns: columns, setting: setting}
}

func (c *capture) readKey() {
	c.key = c.naturalKey(c.src, c.table)
	// A key that only the apply side is given identifies the rows all the same.
	if names := choose(len(c.route.Key) > 0 || len(c.key.columns) > 0, c.route.Key, c.route.Deliveries[0].Key); len(names) > 0 {
		if key := configuredKey(c.table, names, c.route.KeySetting); len(key.columns) > 0 {
			c.key = key
		}
	}
	if c.src.Log != nil {
		c.logged = c.src.Log.Table(c.src.catalog, c.table)
	}
	if c.flow.Logged != nil {
		c.logged = c.flow.Logged(c.table, c.logged)
	}
}

func (p *pair) readKey() {
	target := p.target()
	switch {
	case len(p.arrival.Key) > 0 && target.Layout == nil:
		p.targetKey = configuredKey(target, p.arrival.Key, p.route.KeySetting)
		return
	case p.flow.Lookup != pipeline.ByIdentity:
		// A pipeline that can choose takes the key that equals the source's.
		for _, k := range uniqueKeys(target) {
			columns := catalog.PlainColumns(k.parts)
			if names, unsent := p.asSource(columns); len(unsent) == 0 && k.where == "" && len(names) > 0 && sameSet(names, p.key.columns) &&
				(!p.flow.Keys.Strict || p.identifies(p.tgt, target, k) != nil) {
				p.targetKey = rowKey{uniqueKey: k, columns: columns}
				return
			}
		}
	}
	p.targetKey = p.naturalKey(p.tgt, target)
}

func sameSet(a, b []string) bool { return len(a) == len(b) && len(without(a, b)) == 0 }

// without returns the names of a that b lacks.
func without(a, b []string) (rest []string) {
	if len(b) > 32 {
		set := make(map[string]bool, len(b))
		for _, name := range b {
			set[name] = true
		}
		return slices.DeleteFunc(slices.Clone(a), func(name string) bool { return set[name] })
	}
	for _, name := range a {
		if !slices.Contains(b, name) {
			rest = append(rest, name)
		}
	}
	return rest
}

// implied reports whether the source's own keys make a target key unique.
func (p *pair) implied(target uniqueKey) bool {
	covers := func(have schema.IndexPart) bool {
		return slices.ContainsFunc(target.parts, func(part schema.IndexPart) bool {
			if have.Column == "" {
				return p.src.essence(have.Expression) == p.tgt.essence(part.Expression)
			}
			l := p.into(part.Column)
			return l != nil && l.source != nil && l.source.Name == have.Column && (part.Prefix == 0 || part.Prefix >= cmp.Or(have.Prefix, p.longest(l.source)))
		})
	}
	keys := uniqueKeys(p.table)
	if p.key.setting != "" {
		keys = append(keys, p.key.uniqueKey)
	}
	return slices.ContainsFunc(keys, func(k uniqueKey) bool {
		return (k.where == "" || p.src.essence(k.where) == p.tgt.essence(target.where)) &&
			!slices.ContainsFunc(k.parts, func(have schema.IndexPart) bool { return !covers(have) })
	})
}

// longest is the most characters or bytes that a source column holds.
func (p *pair) longest(c *schema.Column) int {
	d := p.src.domain(c)
	return int(cmp.Or(d.Chars, d.Bytes, 1<<30))
}

// loggable lists the columns whose old values a log can hold.
func (r *run) loggable(s *side, t *schema.Table) (names []string) {
	for i := range t.Columns {
		if c := &t.Columns[i]; c.Generated == "" && (!r.src.LargeIsUnlogged || !s.domain(c).Large) {
			names = append(names, c.Name)
		}
	}
	return names
}

// duplicates is the probe for rows that repeat in these source columns.
func (c *capture) duplicates(columns []string, skipNulls bool) *schema.Probe {
	if c.src.Probes == nil || len(columns) == 0 {
		return nil
	}
	probe := &schema.Probe{Table: c.table.ID()}
	var present []string
	for _, name := range columns {
		probe.GroupBy = append(probe.GroupBy, c.src.Quote(name))
		if column := c.table.Column(name); skipNulls && column != nil && !column.NotNull {
			present = append(present, name)
		}
	}
	probe.Where = c.src.HaveValues(present...)
	return probe
}

// rowsWhere is the probe for rows that meet a condition, which may be "".
func (c *capture) rowsWhere(condition string) *schema.Probe {
	if c.src.Probes == nil || condition == "" {
		return nil
	}
	return &schema.Probe{Table: c.table.ID(), Where: condition}
}
