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
	partners      map[string]string
	targetSchemas []string
}

func newScope(source, target *Side, options Options) (*scope, error) {
	s := &scope{
		include:  glob.NewTables(options.Tables),
		exclude:  glob.NewTables(options.Exclude),
		chosen:   map[string]bool{},
		partners: map[string]string{},
	}
	for _, mapping := range options.Mappings {
		s.mapped = append(s.mapped, glob.NewTables([]string{mapping.Source}))
	}
	if target != nil {
		s.targetSchemas = target.Schemas()
	}

	sourceSchemas := source.Schemas()
	for _, choice := range options.Schemas {
		name, found := source.findSchema(sourceSchemas, choice.Source)
		if !found {
			return nil, noSuchSchema(source, choice.Source, sourceSchemas)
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
	partner, found := target.findSchema(s.targetSchemas, cmp.Or(choice.Target, choice.Source))
	switch {
	case found:
		s.partners[name] = partner
	case choice.Paired && len(target.Catalog.Tables) == 0:
		s.partners[name] = choice.Target // the script will create it
	case choice.Paired:
		return noSuchSchema(target, choice.Target, s.targetSchemas)
	}
	return nil
}

func noSuchSchema(side *Side, name string, schemas []string) error {
	return fmt.Errorf("%s has no schema %s (it has %s)%s", side.Catalog.Name, name, list.Few(schemas), suggest.Hint(name, schemas))
}

// findSchema matches a name exactly, then ignoring case. Tables that name no schema are in whichever one is asked for.
func (s *Side) findSchema(schemas []string, name string) (string, bool) {
	if _, found := slices.BinarySearch(schemas, name); found {
		return name, true
	}
	name = cmp.Or(name, s.DefaultSchema())
	for _, candidate := range schemas {
		if strings.EqualFold(candidate, name) {
			return candidate, true
		}
	}
	return "", NamesNoSchema(schemas)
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
	return c.scope.hasSchema(name.Schema) && c.scope.hasTable(name) && !c.Source.isInternalTable(name)
}

// MatchesTableGlobs reports whether the globs let a name through, whatever its schema is paired with.
func (c *Comparison) MatchesTableGlobs(name schema.Name) bool {
	return c.scope.hasTable(name)
}

// TargetInScope judges a table that only the target has, under its own schema's name or its partner's.
func (c *Comparison) TargetInScope(name schema.Name) bool {
	for sourceSchema, targetSchema := range c.scope.partners {
		if targetSchema != name.Schema {
			continue
		}
		asSource := schema.Name{Schema: sourceSchema, Name: name.Name}
		included := c.scope.hasTable(name) || c.scope.hasTable(asSource)
		excluded := c.scope.exclude.Has(sourceSchema, name.Name) || c.scope.exclude.Has(targetSchema, name.Name)
		if included && !excluded {
			return !c.Target.isInternalTable(name)
		}
	}
	return false
}

// HasTargetSchema reports whether the target is known to have a schema.
func (c *Comparison) HasTargetSchema(name string) bool {
	_, found := c.Target.findSchema(c.scope.targetSchemas, name)
	return found && !NamesNoSchema(c.scope.targetSchemas)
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
				shown, c.Target.Catalog.Name, list.Few(c.scope.targetSchemas), option.Schemas, shown, option.Schemas)
		}
		c.scope.partners[name] = partner
	}
	return nil
}

func (c *Comparison) findPartner(name string, isOnlySchema bool) (string, bool) {
	targetSchemas := c.scope.targetSchemas
	partner, found := c.Target.findSchema(targetSchemas, name)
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
