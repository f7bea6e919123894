// Package verify says which rows of a comparison to read, and turns what was read into findings and repairs.
// It reads none itself: package rowcheck has the plain data that goes out and comes back.
package verify

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/ddl/migration"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/schema"
)

// Options narrows a verification to some rows.
type Options struct {
	// Where is a condition for the source's rows, and TargetWhere for the target's.
	Where, TargetWhere string
	// Part, from 1, is the one of Parts that is compared. Parts is 0 for all.
	Part, Parts int
}

// Verification is the rows that a comparison asks for.
type Verification struct {
	match   *match.Comparison
	options Options
	// schemaFindings has those of the rules, by their tables.
	schemaFindings map[schema.Name][]*finding.Finding

	tables []*table
	// Hiding has the findings that are why some rows cannot be compared.
	Hiding     []*finding.Finding
	NotChecked finding.Caveats
}

// table is a check, with what its findings and its repair need.
type table struct {
	rowcheck.Table
	// pairs has an item for each source.
	pairs []*match.Pair
	// isPartial is set when the target has a column that the pipeline fills and that is not compared.
	isPartial bool
}

func (t *table) target() *schema.Table { return t.pairs[0].Target }

// New works out what to read, from what the rules have found.
func New(judged *rule.Result, options Options) (*Verification, error) {
	c := judged.Comparison
	if c.Source.Dialect.Rows == nil || c.Source.Dialect.Log == nil {
		return nil, fmt.Errorf("%s can be only a target", c.Source.Dialect.Title)
	}
	if c.Target.Dialect.Rows == nil {
		return nil, fmt.Errorf("the rows of %s are in files that driftcheck does not read; it reads only a lake's metadata",
			c.Target.Dialect.Title)
	}

	v := &Verification{match: c, options: options, schemaFindings: map[schema.Name][]*finding.Finding{}}
	for _, f := range judged.Findings {
		v.schemaFindings[f.TableName()] = append(v.schemaFindings[f.TableName()], f)
		if rule.HidesRows(f) {
			bare := *f
			bare.Fix = nil
			v.Hiding = append(v.Hiding, &bare)
		}
	}

	shared := v.fedFromOutOfScope()
	for _, pairs := range v.pairsByTarget() {
		if t := v.newTable(pairs); t != nil && v.narrow(t) {
			if shared[t.target()] {
				t.IgnoresExtra = true
				v.NotChecked.Add("extra rows in "+t.target().Name, "a table that is out of scope goes into it too")
			}
			v.tables = append(v.tables, t)
		}
	}
	// A report on no rows at all would be a pass that nothing has earned.
	if reasons := v.NotChecked.List(); len(v.tables)+len(v.Hiding) == 0 && options.Parts <= 1 && len(reasons) > 0 {
		return nil, fmt.Errorf("no table can be compared; %s: %s", reasons[0].What, reasons[0].Why)
	}
	v.noteScope()
	return v, nil
}

// Tables is what has to be read.
func (v *Verification) Tables() []rowcheck.Table {
	tables := make([]rowcheck.Table, len(v.tables))
	for i, t := range v.tables {
		tables[i] = t.Table
	}
	return tables
}

// pairsByTarget groups the tables that merge, and notes those that cannot be compared.
func (v *Verification) pairsByTarget() [][]*match.Pair {
	var groups [][]*match.Pair
	placeOf := map[*schema.Table]int{}
	for _, t := range v.match.Tables {
		if t.Route.Excluded {
			continue
		}
		for _, pair := range t.Pairs() {
			if why := v.whyNotCompared(pair); why != "" {
				v.NotChecked.Add("the rows of "+t.Source.Name, why)
				continue
			}
			at, isKnown := placeOf[pair.Target]
			if !isKnown {
				at = len(groups)
				placeOf[pair.Target] = at
				groups = append(groups, nil)
			}
			if !slices.ContainsFunc(groups[at], func(other *match.Pair) bool { return other.Source == pair.Source }) {
				groups[at] = append(groups[at], pair)
			}
		}
	}
	return groups
}

func (v *Verification) whyNotCompared(pair *match.Pair) string {
	isOfTool := migration.IsLedger(pair.Source.Name) && (v.match.Pipeline.Kind == "" || !pair.Table.Flows())
	switch {
	case pair.Target == nil:
		return "the target has no table for them"
	case pair.Destination.Delivery.Appends:
		return "the target keeps each change as a row of its own"
	case isOfTool:
		return "they are a migration tool's record of its own side"
	}
	return ""
}

// fedFromOutOfScope finds the target tables that also hold the rows of tables which are not looked at.
func (v *Verification) fedFromOutOfScope() map[*schema.Table]bool {
	c := v.match
	fed := map[*schema.Table]bool{}
	for _, source := range c.Source.Catalog.Tables {
		if c.InScope(source.ID()) {
			continue
		}
		route := c.Route(source).Route
		for _, delivery := range route.Deliveries {
			for _, target := range c.Target.TablesNamed(delivery.Target.Name) {
				fed[target] = fed[target] || !route.Excluded
			}
		}
	}
	return fed
}

// narrow leaves a table the rows that were asked for. It reports false if it is another part's.
func (v *Verification) narrow(t *table) bool {
	o := v.options
	sides := []*rowcheck.Side{&t.Target}
	t.Target.Within = cmp.Or(o.TargetWhere, o.Where)
	for i := range t.Sources {
		t.Sources[i].Within = o.Where
		sides = append(sides, &t.Sources[i])
	}
	if o.Parts <= 1 {
		return true
	}

	// Only a whole number is cut alike by every engine. Any other table goes to one part as a whole.
	isCut := t.Keys > 0 && !slices.ContainsFunc(sides, func(side *rowcheck.Side) bool { return !side.Columns[0].IsWhole() })
	if !isCut {
		return int(crc32.ChecksumIEEE([]byte(t.Target.Table.String()))%uint32(o.Parts)) == o.Part-1
	}
	for _, side := range sides {
		sql := dialect.RowSQL{Dialect: v.match.Source.Dialect, Side: side}
		if side == &t.Target {
			sql.Dialect = v.match.Target.Dialect
		}
		side.Within = dialect.AllOf(side.Within, sql.Share(o.Part, o.Parts))
	}
	return true
}

func (v *Verification) noteScope() {
	if where := cmp.Or(v.options.Where, v.options.TargetWhere); where != "" {
		v.NotChecked.Add("the other rows", "only those were asked for where "+where)
	}
	if v.options.Parts > 1 {
		v.NotChecked.Add("the other parts", fmt.Sprintf("this is part %d of %d", v.options.Part, v.options.Parts))
	}
}
