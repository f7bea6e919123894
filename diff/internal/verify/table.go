package verify

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// comparedColumn is a target column, with its partner in each source.
type comparedColumn struct {
	target  *schema.Column
	sources []*schema.Column
	reading rowcheck.Reading
}

// newTable gives nil if no column can be compared.
func (v *Verification) newTable(pairs []*match.Pair) *table {
	t := &table{pairs: pairs}
	columns := v.comparedColumns(t)
	if len(columns) == 0 {
		v.NotChecked.Add("the rows of "+pairs[0].Source.Name, "none of its columns can be compared")
		return nil
	}
	columns, t.Keys = v.keyFirst(pairs[0], columns)

	c := v.match
	t.Target = newSide(c.Target, t.target(), t.Keys, columns, func(column comparedColumn) *schema.Column { return column.target })
	t.Target.Filter = v.withoutDeleted(pairs[0])
	for i, pair := range pairs {
		source := newSide(c.Source, pair.Source, t.Keys, columns, func(column comparedColumn) *schema.Column { return column.sources[i] })
		source.Filter = v.pipelineFilter(t, pair)
		t.Sources = append(t.Sources, source)
		if pair.Table.Route.InsertsOnly {
			v.NotChecked.Add("whether "+pair.Source.Name+" is meant to differ", "the pipeline sends none of its updates and deletes")
		}
	}
	for t.AlikeKeys < t.Keys && v.sortAlike(columns[t.AlikeKeys]) {
		t.AlikeKeys++
	}
	return t
}

func (v *Verification) comparedColumns(t *table) []comparedColumn {
	for _, pair := range t.pairs {
		for _, column := range pair.SourceColumns() {
			if column.Target == nil && !column.Omitted && v.match.IsSent(column.Source) {
				v.NotChecked.Add("the values of "+pair.Source.Name+"."+column.Source.Name, "the target has no column for them")
			}
		}
	}

	var columns []comparedColumn
	for _, column := range t.pairs[0].Columns {
		if column.Target == nil || column.Source == nil && !column.Computed {
			continue
		}
		compared, why := v.compareColumn(t.pairs, column.Target)
		if why == "" {
			columns = append(columns, compared)
			continue
		}
		t.isPartial = true
		v.NotChecked.Add("the values of "+t.pairs[0].Source.Name+"."+cmp.Or(column.Source, column.Target).Name, why)
	}
	return columns
}

// compareColumn says how to compare a target column, or why it cannot be.
func (v *Verification) compareColumn(pairs []*match.Pair, target *schema.Column) (column comparedColumn, whyNot string) {
	c := v.match
	column.target = target
	to := c.Target.Domain(target)
	for i, pair := range pairs {
		source := pair.SourceOf(target.Name)
		switch {
		case source == nil && len(pairs) == 1:
			return column, "the pipeline computes them"
		case source == nil:
			return column, "not every table that is merged into " + pair.Target.Name + " sends them"
		case isAlteredOnPurpose(pair.Table, source):
			return column, "the pipeline masks or cuts them on purpose"
		}

		from := c.Source.Domain(source)
		reading, isComparable := rowcheck.ReadingOf(from, to, c.SameFamily())
		isPrinted := canPrint(c.Source, from) && canPrint(c.Target, to)
		if !isComparable || !isPrinted || i > 0 && reading != column.reading {
			return column, source.Type + " cannot be compared with " + target.Type
		}
		column.reading = reading
		column.sources = append(column.sources, source)
	}
	return column, ""
}

func canPrint(side *match.Side, d *value.Domain) bool {
	can := side.Dialect.Rows.CanPrint
	return can == nil || can(d)
}

func isAlteredOnPurpose(t *match.Table, column *schema.Column) bool {
	if t.Route.Narrows != nil {
		if narrowing, narrows := t.Narrowing(column); narrows && narrowing.Intended {
			return true
		}
	}
	return slices.ContainsFunc(t.Route.Problems, func(p pipeline.Problem) bool { return p.Masks && p.Column == column.Name })
}

// keyFirst moves to the front the columns that identify a row: the source's key or, if that will not do, the target's.
func (v *Verification) keyFirst(pair *match.Pair, columns []comparedColumn) (_ []comparedColumn, keys int) {
	c := v.match
	candidates := [][]string{pair.TargetNames(pair.Table.Key.Columns)}
	if key := pair.Source.PrimaryKey(); key != nil {
		candidates = append(candidates, pair.TargetNames(key.Columns))
	}
	candidates = append(candidates, c.NaturalKey(c.Target, pair.Target).Columns)

	for _, names := range candidates {
		var key []comparedColumn
		for _, name := range names {
			at := slices.IndexFunc(columns, func(column comparedColumn) bool { return column.target.Name == name })
			if at >= 0 && columns[at].reading.Meaning != rowcheck.JSON {
				key = append(key, columns[at])
			}
		}
		if len(key) > 0 && len(key) == len(names) {
			rest := slices.DeleteFunc(columns, func(column comparedColumn) bool { return slices.Contains(names, column.target.Name) })
			return append(key, rest...), len(key)
		}
	}
	return columns, 0
}

func newSide(
	of *match.Side, t *schema.Table, keys int, columns []comparedColumn, own func(comparedColumn) *schema.Column,
) rowcheck.Side {
	side := rowcheck.Side{Engine: of.Dialect.Engine, Table: t.ID(), IsPartitioned: t.Partitioning != nil}
	if hasVersions := of.Dialect.Rows.HasVersions; hasVersions != nil {
		side.HasVersions = hasVersions(t)
	}
	for _, compared := range columns {
		column := own(compared)
		side.Columns = append(side.Columns, rowcheck.Column{
			Name:    column.Name,
			Type:    column.Type,
			Domain:  of.Domain(column),
			NotNull: column.NotNull && !column.OldNulls,
			Reading: compared.reading,
		})
	}
	side.Indexed = indexedColumns(t, side.Columns[:keys])
	return side
}

// indexedColumns counts the first columns of a key by which some index, or a warehouse's layout, has the rows in order.
func indexedColumns(t *schema.Table, key []rowcheck.Column) int {
	orders := catalog.UniqueKeys(t)
	for _, index := range t.Indexes {
		if index.Method == "" && index.Where == "" {
			orders = append(orders, index.Parts)
		}
	}
	if t.Layout != nil {
		orders = append(orders, t.Layout.SortBy)
	}

	// A label sorts by its number and compares by its text, and a float need not equal its own printing.
	ordered := []value.Family{value.Number, value.Text, value.Binary, value.Timestamp, value.UUID}
	most := 0
	for _, parts := range orders {
		count := 0
		for count < min(len(parts), len(key)) && parts[count].Column == key[count].Name && parts[count].Prefix == 0 {
			if !slices.Contains(ordered, key[count].Domain.Family) {
				break
			}
			count++
		}
		most = max(most, count)
	}
	return most
}

// sortAlike reports whether a range of a key column holds the same rows on both servers. That is never assumed of text
// unless the two are one engine with one collation, which a database's default is not known to be.
func (v *Verification) sortAlike(column comparedColumn) bool {
	c := v.match
	source := column.sources[0]
	from := c.Source.Domain(source)
	to := c.Target.Domain(column.target)
	isOneType := c.Source.Dialect.Engine == c.Target.Dialect.Engine && source.Type == column.target.Type
	switch {
	case from.Family != to.Family:
		return false
	case from.Family == value.Number:
		areWhole := from.Scale == 0 && to.Scale == 0
		// A warehouse would refuse a bound that is out of its column's range.
		return isOneType || areWhole && (c.Target.Dialect.Log != nil || value.Holds(*from, *to))
	case from.Family == value.Text:
		return isOneType && source.Collation != "" && source.Collation == column.target.Collation
	}
	return isOneType
}
