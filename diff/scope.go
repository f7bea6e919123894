package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// scope is which tables are looked at, and which schemas go with which.
type scope struct {
	include, exclude glob.Tables
	// mapped has the tables of each of Options.Mappings.
	mapped []glob.Tables
	// emptyScope says what is wrong with the scope. A plan lets it be on one side of its change.
	emptyScope error
	// chosen holds the source schemas that were asked for; nil is all.
	chosen map[string]bool
	// partners maps a source schema to its target schema.
	partners      map[string]string
	targetSchemas []string
}

func (s *scope) hasName(name schema.Name) bool {
	return (s.include.Empty() || s.include.Has(name.Schema, name.Name)) && !s.exclude.Has(name.Schema, name.Name)
}

// coverage tells the tables that were looked at and could be read. A name with no table stands for the server.
func (s scope) coverage(sides ...*side) func(schema.Name) bool {
	unread := map[string]bool{}
	for _, side := range sides {
		if side != nil {
			maps.Copy(unread, side.unread)
		}
	}
	return func(name schema.Name) bool {
		if name.Name == "" || glob.IsPattern(name.Name) {
			return s.include.Empty()
		}
		return (s.chosen == nil || s.chosen[name.Schema]) && s.hasName(name) && !unread[strings.ToLower(name.Name)]
	}
}

func (r *run) inScope(name schema.Name) bool {
	return (r.chosen == nil || r.chosen[name.Schema]) && r.hasName(name) && !r.src.isHelper(name)
}

// targetInScope judges a table that only the target has, under its own schema's name or its partner's.
func (r *run) targetInScope(name schema.Name) bool {
	for from, to := range r.partners {
		asSource := schema.Name{Schema: from, Name: name.Name}
		if to == name.Schema && (r.hasName(name) || r.hasName(asSource)) && !r.exclude.Has(from, name.Name) && !r.exclude.Has(to, name.Name) {
			return !r.tgt.isHelper(name)
		}
	}
	return false
}

func (r *run) chooseSchemas() error {
	r.scope = scope{include: glob.NewTables(r.options.Tables), exclude: glob.NewTables(r.options.Exclude), partners: map[string]string{}}
	for _, m := range r.options.Mappings {
		r.mapped = append(r.mapped, glob.NewTables([]string{m.Source}))
	}
	sources := r.src.schemas()
	if r.tgt != nil {
		r.targetSchemas = r.tgt.schemas()
	}
	for _, setting := range r.options.Schemas {
		from, to, paired := strings.Cut(setting, "=")
		name, found := r.src.findSchema(sources, from)
		if !found {
			return fmt.Errorf("%s has no schema %s (it has %s)%s", r.src.catalog.Name, from, someOf(sources), suggest.Hint(from, sources))
		}
		if r.chosen == nil {
			r.chosen = map[string]bool{}
		}
		if r.chosen[name] = true; r.tgt == nil {
			continue
		}
		if partner, found := r.tgt.findSchema(r.targetSchemas, cmp.Or(to, from)); found {
			r.partners[name] = partner
		} else if paired && len(r.tgt.catalog.Tables) == 0 {
			r.partners[name] = to
		} else if paired {
			return fmt.Errorf("%s has no schema %s (it has %s)%s", r.tgt.catalog.Name, to, someOf(r.targetSchemas), suggest.Hint(to, r.targetSchemas))
		}
	}
	return nil
}

// pairSchemas finds a partner for each of the source schemas that need one.
func (r *run) pairSchemas(needed []string) error {
	for _, name := range needed {
		if _, done := r.partners[name]; done {
			continue
		}
		partner, found := r.tgt.findSchema(r.targetSchemas, name)
		switch {
		case found && (partner != "" || len(needed) == 1):
		case len(needed) == 1 && len(r.targetSchemas) == 1:
			partner = r.targetSchemas[0]
		case found && (name == r.tgt.Syntax.Habits.DefaultSchema || name == r.src.Syntax.Habits.DefaultSchema):
		case len(r.tgt.catalog.Tables) == 0:
			partner = r.targetName(name)
		default:
			return fmt.Errorf("source schema %s has no partner in %s, which has %s; pair it with --schema %[1]s=TARGET, or name the schemas to compare with --schema",
				cmp.Or(name, "(unnamed)"), r.tgt.catalog.Name, someOf(r.targetSchemas))
		}
		r.partners[name] = partner
	}
	return nil
}

// checkTableNames refuses a scope that matches nothing, and a named table that is not there.
func (r *run) checkTableNames(found bool) error {
	var names []string
	var absent []string
	for _, pattern := range r.options.Tables {
		name := strings.ToLower(strings.Trim(pattern[strings.LastIndex(pattern, ".")+1:], "\"`"))
		exists := func(s *side) bool {
			return s != nil && (len(s.byName[name])+len(s.byName[strings.ToLower(pattern)]) > 0 || s.unread[name])
		}
		if !glob.IsPattern(pattern) && !exists(r.src) && !exists(r.tgt) {
			absent = append(absent, pattern)
		}
	}
	if found && len(absent) == 0 {
		return nil
	}
	for _, t := range r.src.catalog.Tables {
		names = append(names, t.Name)
	}
	switch {
	case len(absent) > 0:
		return fmt.Errorf("%s has no table %s%s", r.src.catalog.Name, someOf(absent), suggest.Hint(absent[0][strings.LastIndex(absent[0], ".")+1:], names))
	case len(r.options.Tables) > 0:
		return fmt.Errorf("no table of %s is in scope of %s; check --table, --exclude and --schema", r.src.catalog.Name, someOf(r.options.Tables))
	case len(names) > 0:
		return fmt.Errorf("no table of %s is in scope; check --exclude, --schema and what the pipeline selects", r.src.catalog.Name)
	}
	hint := "check the database and --schema"
	if at := slices.IndexFunc(r.src.catalog.Gaps, func(g schema.Gap) bool { return g.Kind == schema.Hidden }); at >= 0 {
		hint = r.src.catalog.Gaps[at].Reason + "; ask for " + r.src.catalog.Gaps[at].Grant
	}
	return fmt.Errorf("%s shows no table in %s; %s", r.src.catalog.Name, someOf(r.src.schemas()), hint)
}
