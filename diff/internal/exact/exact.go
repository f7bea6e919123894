package exact

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Result is an exact comparison.
type Result struct {
	Findings   []*finding.Finding
	NotChecked finding.Caveats
	// Tables and Columns count the source's.
	Tables, Columns int
	// Schemas are the source's that were compared.
	Schemas []string
	// Texts has the two definitions of each table and each other object that differs.
	Texts []Texts
}

// Texts is an object as the two sides define it. One of them may be empty.
type Texts struct {
	// Name is in the source's schema.
	Name           schema.Name
	Source, Target string
}

// comparison is one run.
type comparison struct {
	source, target *side
	match          *match.Comparison
	// sourceSchemas gives the source's name for each schema.
	sourceSchemas map[string]string
	result        *Result

	// sourceItems and targetItems leave out the tables that are the same to the letter.
	sourceItems, targetItems []*item
	// twins gives the other side's copy of an item, in both directions.
	twins       map[*item]*item
	differences []*difference
}

// Run compares two catalogs of one engine.
func Run(prepared *match.Comparison, rules rule.Options) (*Result, error) {
	if err := checkEngines(prepared); err != nil {
		return nil, err
	}
	c := newComparison(prepared)
	c.listItems()
	if c.result.Tables == 0 && len(c.sourceItems) == 0 && len(c.targetItems) == 0 {
		return nil, prepared.CheckScope(false)
	}

	c.result.Findings = rule.NotRead(prepared, rules)
	c.noteLimits()
	if !rules.Off[rule.ObjectDiffers.ID] {
		c.compareItems()
		newScript(c).write()
		c.gatherTexts()
	}
	return c.result, nil
}

func checkEngines(c *match.Comparison) error {
	source := c.Source.Dialect
	target := c.Target.Dialect
	if source.Engine != target.Engine {
		return fmt.Errorf("an exact comparison is of two copies on one engine, and these are on %s and %s; "+
			"an ordinary comparison says what is lost between them", source.Title, target.Title)
	}
	if source.Exact == nil {
		return fmt.Errorf("an exact comparison does not know the engine %s; make an ordinary one", source.Title)
	}
	return nil
}

func newComparison(prepared *match.Comparison) *comparison {
	ofSource, ofTarget := pairSchemas(prepared)
	c := &comparison{match: prepared, sourceSchemas: map[string]string{}, result: &Result{}, twins: map[*item]*item{}}
	for source, target := range ofSource {
		c.sourceSchemas[target] = source
	}
	c.result.Schemas = slices.Sorted(maps.Keys(ofSource))

	if !isWhole(prepared.Source) || !isWhole(prepared.Target) {
		prepared.Source = withoutDefinitions(prepared.Source)
		prepared.Target = withoutDefinitions(prepared.Target)
	}
	c.source = newMover(prepared.Source, ofSource, prepared.MatchesTableGlobs).move(prepared.Source)
	c.target = newMover(prepared.Target, ofTarget, c.isInScope).move(prepared.Target)
	return c
}

// isInScope takes a name in the target's schemas.
func (c *comparison) isInScope(name schema.Name) bool {
	return c.match.MatchesTableGlobs(c.onSource(name))
}

func (c *comparison) onSource(name schema.Name) schema.Name {
	if source, isPaired := c.sourceSchemas[name.Schema]; isPaired {
		name.Schema = source
	}
	return name
}

func (c *comparison) listItems() {
	isTypeInScope := func(name schema.Name) bool {
		_, isCompared := c.sourceSchemas[name.Schema]
		return isCompared && c.isInScope(name)
	}
	c.sourceItems = c.source.otherItems(isTypeInScope)
	c.targetItems = c.target.otherItems(isTypeInScope)

	var detailed map[schema.Name]bool
	var comparing sync.WaitGroup
	comparing.Go(func() { detailed = c.tablesWithOtherDetails() })
	isSame := make([]bool, len(c.source.catalog.Tables))
	for i, t := range c.source.catalog.Tables {
		twin := c.target.tables[t.ID()]
		isSame[i] = twin != nil && isSameToTheLetter(t, twin)
	}
	comparing.Wait()

	for i, t := range c.source.catalog.Tables {
		c.result.Tables++
		c.result.Columns += len(t.Columns)
		if detailed[t.ID()] || !isSame[i] {
			c.listTable(t.ID())
		}
	}
	for _, t := range c.target.catalog.Tables {
		if c.source.tables[t.ID()] == nil {
			c.listTable(t.ID())
		}
	}
}

func (c *comparison) listTable(name schema.Name) {
	if t := c.source.tables[name]; t != nil {
		c.sourceItems = append(c.sourceItems, c.source.itemsOf(t)...)
	}
	if t := c.target.tables[name]; t != nil {
		c.targetItems = append(c.targetItems, c.target.itemsOf(t)...)
	}
}

// tablesWithOtherDetails finds the tables that may differ in what the model leaves out.
func (c *comparison) tablesWithOtherDetails() map[schema.Name]bool {
	tables := map[schema.Name]bool{}
	looseKeys := map[string]bool{}
	for _, s := range []*side{c.source, c.target} {
		for k := range s.details {
			a := c.source.details[k]
			b := c.target.details[k]
			if a == nil || b == nil || !isSameDetail(a, b) {
				tables[schema.Name{Schema: k.schema, Name: cmp.Or(k.table, k.name)}] = true
				looseKeys[k.name] = looseKeys[k.name] || k.kind == definition.Index && k.table == ""
			}
		}
	}
	for _, t := range c.source.catalog.Tables {
		hasLooseKey := slices.ContainsFunc(t.Indexes, func(index schema.Index) bool { return looseKeys[index.Name] })
		if hasLooseKey || t.Partitioning != nil {
			tables[t.ID()] = true
		}
	}
	return tables
}

func isSameDetail(a, b *schema.Definition) bool {
	return a.Owner == b.Owner && a.Comment == b.Comment &&
		slices.Equal(a.Settings, b.Settings) && slices.Equal(a.Privileges, b.Privileges)
}

// isSameToTheLetter spares most tables of two live copies their items.
func isSameToTheLetter(a, b *schema.Table) bool {
	shareColumns := len(a.Columns) > 0 && len(b.Columns) > 0 && &a.Columns[0] == &b.Columns[0]
	if shareColumns {
		return reflect.DeepEqual(a, b) // it does not look into what the two share
	}
	restOfA := *a
	restOfB := *b
	restOfA.Columns = nil
	restOfB.Columns = nil
	return slices.Equal(a.Columns, b.Columns) && reflect.DeepEqual(&restOfA, &restOfB)
}

func (c *comparison) noteLimits() {
	notChecked := &c.result.NotChecked
	for _, s := range []*side{c.source, c.target} {
		for _, caveat := range s.catalog.Caveats {
			notChecked.Keep(caveat)
		}
		for _, unread := range s.definitions.Unread {
			notChecked.Add(fmt.Sprintf("each %s of the %s", unread.Kind, s.place), unread.Why)
		}
		if !s.definitions.Whole {
			notChecked.Add("views, sequences, routines, triggers, policies, grants, and the options of tables and indexes",
				"the "+string(s.place)+" does not have them; read it live, from DDL, or from a snapshot of this release")
		}
	}
	notChecked.Add(c.target.engine.Exact.NotCompared, "an exact comparison does not read them")
}

func isWhole(s *match.Side) bool { return s.Catalog.Definitions != nil && s.Catalog.Definitions.Whole }

// withoutDefinitions is for a comparison with a side that has none, beside which each would be a difference.
func withoutDefinitions(s *match.Side) *match.Side {
	if s.Catalog.Definitions == nil {
		return s
	}
	bare := *s.Catalog
	bare.Definitions = &schema.Definitions{Origin: bare.Definitions.Origin, Whole: bare.Definitions.Whole}
	return s.WithCatalog(&bare)
}

// writer is on a table of the target, which may be nil.
func (c *comparison) writer(t *schema.Table) dialect.Writer {
	return c.target.engine.On(c.target.catalog, t)
}
