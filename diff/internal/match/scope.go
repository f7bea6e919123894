package match

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// scope is which tables are looked at, and which schemas go with which.
type scope struct {
	include glob.Tables
	exclude glob.Tables
	// mapped has the tables of each of Options.Mappings.
	mapped []glob.Tables
	// chosen holds the source schemas that were asked for; empty is all.
	chosen map[string]bool
	// partners maps a source schema to its target schema.
	partners map[string]string
	// sourcesOf is the reverse of partners.
	sourcesOf     map[string][]string
	targetSchemas schemaIndex
}

func newScope(source, target *Side, options Options) (*scope, error) {
	s := &scope{
		include:   glob.NewTables(options.Tables),
		exclude:   glob.NewTables(options.Exclude),
		chosen:    map[string]bool{},
		partners:  map[string]string{},
		sourcesOf: map[string][]string{},
	}
	for _, mapping := range options.Mappings {
		s.mapped = append(s.mapped, glob.NewTables([]string{mapping.Source}))
	}
	if target != nil {
		s.targetSchemas = indexSchemas(target)
	}

	sourceSchemas := indexSchemas(source)
	for _, choice := range options.Schemas {
		name, found := sourceSchemas.find(choice.Source)
		if !found {
			return nil, noSuchSchema(source, choice.Source, sourceSchemas.names)
		}
		s.chosen[name] = true
		if target == nil {
			continue
		}
		if err := s.pairChosen(name, choice, target); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *scope) pairChosen(name string, choice SchemaChoice, target *Side) error {
	partner, found := s.targetSchemas.find(cmp.Or(choice.Target, choice.Source))
	switch {
	case found:
		s.pair(name, partner)
	case choice.Paired && len(target.Catalog.Tables) == 0:
		s.pair(name, choice.Target) // the script will create it
	case choice.Paired:
		return noSuchSchema(target, choice.Target, s.targetSchemas.names)
	}
	return nil
}

func noSuchSchema(side *Side, name string, schemas []string) error {
	return fmt.Errorf("%s has no schema %s (it has %s)%s", side.Catalog.Name, name, list.Few(schemas), suggest.Hint(name, schemas))
}

func (s *scope) pair(source, target string) {
	s.partners[source] = target
	s.sourcesOf[target] = append(s.sourcesOf[target], source)
}

// schemaIndex is one side's schemas.
type schemaIndex struct {
	// names is sorted, and byLowerCase has the first of each spelling.
	names       []string
	byLowerCase map[string]string
	usual       string
}

func indexSchemas(side *Side) schemaIndex {
	index := schemaIndex{names: side.Schemas(), byLowerCase: map[string]string{}, usual: side.DefaultSchema()}
	for _, name := range slices.Backward(index.names) {
		index.byLowerCase[strings.ToLower(name)] = name
	}
	return index
}

// find matches a name exactly, then ignoring case. Tables that name no schema are in whichever one is asked for.
func (x schemaIndex) find(name string) (string, bool) {
	if _, found := slices.BinarySearch(x.names, name); found {
		return name, true
	}
	if spelled, found := x.byLowerCase[strings.ToLower(cmp.Or(name, x.usual))]; found {
		return spelled, true
	}
	return "", NamesNoSchema(x.names)
}

// NamesNoSchema reports whether the schemas are those of a file whose tables name none.
func NamesNoSchema(schemas []string) bool {
	return len(schemas) == 1 && schemas[0] == ""
}

func (s *scope) hasSchema(name string) bool {
	return len(s.chosen) == 0 || s.chosen[name]
}

func (s *scope) hasTable(name schema.Name) bool {
	included := s.include.Empty() || s.include.Has(name.Schema, name.Name)
	return included && !s.exclude.Has(name.Schema, name.Name)
}

// InScope reports whether a source table is to be looked at.
func (c *Comparison) InScope(name schema.Name) bool {
	return c.scope.hasSchema(name.Schema) && c.scope.hasTable(name) && !c.Source.IsInternalTable(name)
}

// MatchesTableGlobs reports whether the globs let a name through, whatever its schema is paired with.
func (c *Comparison) MatchesTableGlobs(name schema.Name) bool {
	return c.scope.hasTable(name)
}

// TargetInScope judges a table that only the target has, under its own schema's name or its partner's.
func (c *Comparison) TargetInScope(name schema.Name) bool {
	for _, sourceSchema := range c.scope.sourcesOf[name.Schema] {
		asSource := schema.Name{Schema: sourceSchema, Name: name.Name}
		included := c.scope.hasTable(name) || c.scope.hasTable(asSource)
		excluded := c.scope.exclude.Has(sourceSchema, name.Name) || c.scope.exclude.Has(name.Schema, name.Name)
		if included && !excluded {
			return !c.Target.IsInternalTable(name)
		}
	}
	return false
}

// HasTargetSchema reports whether the target is known to have a schema.
func (c *Comparison) HasTargetSchema(name string) bool {
	_, found := c.scope.targetSchemas.find(name)
	return found && !NamesNoSchema(c.scope.targetSchemas.names)
}

// PairsSeveralSchemas reports whether more than one source schema has a partner.
func (c *Comparison) PairsSeveralSchemas() bool {
	return len(c.scope.partners) > 1
}

// LookedAt returns a test for the tables that were in scope and could be read. A name with no table stands for the server.
// The test keeps only the scope alive, and not the catalogs' indexes.
func (c *Comparison) LookedAt() func(schema.Name) bool {
	s := c.scope
	unread := map[string]bool{}
	for _, side := range c.Sides() {
		maps.Copy(unread, side.unread)
	}
	return func(name schema.Name) bool {
		if name.Name == "" || glob.IsPattern(name.Name) {
			return s.include.Empty()
		}
		return s.hasSchema(name.Schema) && s.hasTable(name) && !unread[strings.ToLower(name.Name)]
	}
}

// pairSchemas finds a partner for each of the source schemas that need one.
func (c *Comparison) pairSchemas(needed []string) error {
	for _, name := range needed {
		if _, paired := c.scope.partners[name]; paired {
			continue
		}
		partner, found := c.findPartner(name, len(needed) == 1)
		if !found {
			shown := cmp.Or(name, "(unnamed)")
			return option.Errorf("source schema %s has no partner in %s, which has %s; "+
				"pair it with %s %s=TARGET, or name the schemas to compare with %s",
				shown, c.Target.Catalog.Name, list.Few(c.scope.targetSchemas.names), option.Schemas, shown, option.Schemas)
		}
		c.scope.pair(name, partner)
	}
	return nil
}

func (c *Comparison) findPartner(name string, isOnlySchema bool) (string, bool) {
	targetSchemas := c.scope.targetSchemas.names
	partner, found := c.scope.targetSchemas.find(name)
	isDefault := name == c.Target.DefaultSchema() || name == c.Source.DefaultSchema()
	switch {
	case found && (partner != "" || isOnlySchema):
		return partner, true
	case isOnlySchema && len(targetSchemas) == 1:
		return targetSchemas[0], true
	case found && isDefault:
		// Of several schemas, only the default one goes with the tables that name none.
		return partner, true
	case len(c.Target.Catalog.Tables) == 0:
		return c.TargetName(name), true
	}
	return "", false
}

// ChosenSchemas returns the source schemas that were asked for, each with its partner or nil.
func (c *Comparison) ChosenSchemas() map[string]*string {
	chosen := map[string]*string{}
	for name := range c.scope.chosen {
		chosen[name] = nil
		if partner, isPaired := c.scope.partners[name]; isPaired {
			chosen[name] = &partner
		}
	}
	return chosen
}

// WithSchemasByName gives each of the target's schemas that has no partner the source's of its name, so that all are in scope.
func (c *Comparison) WithSchemasByName() *Comparison {
	all := *c
	all.scope = new(*c.scope)
	all.scope.sourcesOf = maps.Clone(c.scope.sourcesOf)
	for _, name := range c.Target.Schemas() {
		if len(c.scope.chosen) == 0 {
			all.scope.sourcesOf[name] = []string{name}
		}
	}
	return &all
}
