package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

var constraintExtra = &rule{
	Rule: Rule{ID: "constraint-extra", Default: "warning",
		Summary: "A unique, check or foreign key is only on the target",
		Problem: "The source accepts rows that the target refuses.",
		Cure:    "Add the constraint to the source, so that bad rows fail where they are written; or drop it from the target.",
		Errors: []string{"ORA-00001", "ORA-02290", "ORA-02291", "MySQL 1062", "MySQL 1452", "MySQL 3819",
			"SQLSTATE 23505", "SQLSTATE 23503", "SQLSTATE 23514"}},
	pair: func(p *pair) {
		target := p.target()
		for _, k := range uniqueKeys(target) {
			names, unsent := p.asSource(usedColumns(target, k.parts))
			if target.Layout != nil || p.keyReported && slices.Equal(k.parts, p.targetKey.parts) || len(unsent) > 0 || len(names) == 0 || p.implied(k) {
				continue
			}
			f := p.reportExtra(k.name, "UNIQUE "+k.String(), dialect.Duplicate, "A row that repeats it",
				change.DropKey{Key: change.Key{Name: k.name, Kind: choose(k.isPrimary(), schema.PrimaryKey, schema.Unique), Columns: catalog.PlainColumns(k.parts)}, Index: k.constraint == nil})
			if k.where == "" && catalog.PlainColumns(k.parts) != nil {
				f.probe = p.duplicates(names, true)
			}
		}
		for _, k := range target.Constraints {
			if k.Disabled || k.Kind == schema.PrimaryKey || k.Kind == schema.Unique || p.sourceHas(k) != nil || p.cascades(k) {
				continue
			}
			drop := change.DropKey{Key: change.Key{Name: k.Name, Kind: k.Kind}}
			if k.Kind != schema.ForeignKey {
				if f := p.reportExtra(k.Name, describe(k), dialect.CheckFailed, "A row that fails it", drop); p.src.Kin == p.tgt.Kin && k.Kind == schema.Check && p.sharesColumns(k) {
					f.probe = p.rowsWhere(p.src.Violates(k.Expression))
				}
			} else if f := p.reportExtra(k.Name, describe(k), dialect.NoParent, "A row without its parent", drop); p.flow.Cascades == schema.Off {
				f.Severity, f.Effect, f.Fix, f.Message = Info, None, nil, describe(k)+" is only on the target, where applied rows are not checked against it."
			}
		}
	},
	column: extraDomainChecks,
}

// extraDomainChecks finds the checks that come with the target column's type.
func extraDomainChecks(l *link) {
	p := l.pair
	target := p.tgt.userType(l.target)
	if target == nil {
		return
	}
	source := cmp.Or(p.src.userType(l.source), &schema.UserType{})
	for _, k := range target.Checks {
		if slices.ContainsFunc(source.Checks, func(own schema.Constraint) bool { return p.same(own, k) }) {
			continue
		}
		effect, outcome := p.consequence(dialect.CheckFailed, nil)
		f := l.about(Finding{Severity: Warning, Effect: effect, Object: k.Name, Source: "absent", Target: describe(k),
			Message: fmt.Sprintf("%s is of the domain %s on the target, which has %s. A row that fails it %s.", l.source.Name, target.Name, describe(k), outcome)})
		p.advise(f, "give the target's "+l.target.Name+" the type "+target.Base+", or the source's the same check")
	}
}

func (p *pair) reportExtra(name, what string, fault dialect.Fault, subject string, drop change.DropKey) *Finding {
	effect, outcome := p.consequence(fault, nil)
	f := p.about(Finding{Severity: Warning, Effect: effect, Object: name, Source: "absent", Target: what,
		Message: fmt.Sprintf("%s is only on the target. %s %s.", what, subject, outcome)})
	if name != "" || len(drop.Columns) > 0 {
		p.suggest(f, p.tgt, p.target(), "unless the source gets the constraint too", drop)
	} else {
		p.advise(f, "drop "+what+" from the target's "+p.target().Name+", or add it to the source")
	}
	return f
}

// sharesColumns reports whether a target's check reads the same on the source.
func (p *pair) sharesColumns(k schema.Constraint) bool {
	return !slices.ContainsFunc(p.links, func(l link) bool {
		return l.target != nil && catalog.Mentions(k.Expression, l.target.Name) && (l.source == nil || l.source.Name != l.target.Name)
	})
}

func describe(k schema.Constraint) string {
	switch k.Kind {
	case schema.ForeignKey:
		return "FOREIGN KEY " + inParens(k.Columns) + " to " + k.References.Table.Name
	case schema.Check:
		return "CHECK (" + k.Expression + ")"
	}
	return "EXCLUDE " + k.Expression
}

// same matches a source's constraint with a target's by content, since names are often generated.
func (p *pair) same(source, target schema.Constraint) bool {
	if source.Kind != target.Kind || source.Disabled || target.Disabled {
		return false
	}
	if source.Kind != schema.ForeignKey {
		return p.src.essence(source.Expression) == p.tgt.essence(target.Expression)
	}
	names, _ := p.asSource(target.Columns)
	return sameSet(names, source.Columns) && (strings.EqualFold(source.References.Table.Name, target.References.Table.Name) ||
		slices.ContainsFunc(p.tgt.byName[strings.ToLower(target.References.Table.Name)], func(parent *schema.Table) bool {
			return slices.ContainsFunc(p.fed[parent], func(c *capture) bool { return strings.EqualFold(c.table.Name, source.References.Table.Name) })
		}))
}

func (p *pair) sourceHas(target schema.Constraint) *schema.Constraint {
	if at := slices.IndexFunc(p.table.Constraints, func(k schema.Constraint) bool { return p.same(k, target) }); at >= 0 {
		return &p.table.Constraints[at]
	}
	return nil
}

var constraintMissing = &rule{
	Rule: Rule{ID: "constraint-missing", Default: "info",
		Summary: "A unique, check or foreign key is only on the source",
		Problem: "Every row has passed it already, so the target needs it only after a switchover. The exception is a cascade that the source does not log: the target keeps the child rows.",
		Cure:    "Add it before a switchover. Add a cascading foreign key now."},
	pair: func(p *pair) {
		target := p.target()
		report := func(name, what string) *Finding {
			return p.about(Finding{Severity: Info, Object: name, Source: what, Target: "absent", Message: what + " is only on the source."})
		}
		for _, k := range p.table.Constraints {
			at := slices.IndexFunc(target.Constraints, func(other schema.Constraint) bool { return p.same(k, other) })
			switch {
			case k.Disabled || k.Kind == schema.PrimaryKey || k.Kind == schema.Unique:
			case actions(k) != "" && p.src.CascadesAreUnlogged && p.flow.Kind != "" && (at < 0 || actions(target.Constraints[at]) != actions(k)):
				f := report(k.Name, describe(k)+" "+actions(k))
				f.Severity, f.Effect = choose(p.flow.UnloggedCascades == pipeline.CascadesOnTarget, Error, Warning), Silent
				f.Message += " The source does not log the rows that it changes, so the target keeps them as they were."
				p.advise(f, "give the target's "+target.Name+" "+f.Source+", or have the application change the child rows itself")
			case at < 0 && target.Layout == nil:
				report(k.Name, describe(k))
			}
		}
		if keys := uniqueKeys(p.table); target.Layout == nil && (len(keys) > 1 || len(keys) == 1 && len(p.key.columns) == 0) {
			for _, k := range keys {
				held := func(other uniqueKey) bool {
					return p.signature(p.tgt, other.parts, other.where) == p.signature(p.src, k.parts, k.where)
				}
				if !slices.Equal(k.parts, p.key.parts) && !slices.ContainsFunc(uniqueKeys(target), held) {
					report(k.name, "UNIQUE "+k.String())
				}
			}
		}
	},
}

func actions(k schema.Constraint) string {
	if k.References == nil {
		return ""
	}
	return strings.TrimSpace(dialect.When(k.References.OnDelete != "", "ON DELETE "+k.References.OnDelete) +
		dialect.When(k.References.OnUpdate != "", " ON UPDATE "+k.References.OnUpdate))
}

// signature words an index in the source's names, so that the two sides compare.
func (p *pair) signature(s *side, parts []schema.IndexPart, where string) string {
	var words []string
	for _, part := range parts {
		name := part.Column
		if l := choose(s == p.tgt, p.into, func(string) *link { return nil })(name); l != nil && l.source != nil {
			name = l.source.Name
		}
		words = append(words, cmp.Or(name, s.essence(part.Expression)))
	}
	return inParens(words) + dialect.When(where != "", " WHERE "+s.essence(where))
}

var indexDiffers = &rule{
	Rule: Rule{ID: "index-differs", Default: "info",
		Summary: "Non-unique indexes differ",
		Problem: "Replication does not need them. Queries on the target may.",
		Cure:    "Align the indexes before a switchover."},
	pair: func(p *pair) {
		sameIndex := func(a, b schema.Index) bool {
			return a.Unique == b.Unique && a.Where == b.Where && slices.Equal(a.Parts, b.Parts)
		}
		if p.target().Layout != nil || slices.EqualFunc(p.table.Indexes, p.target().Indexes, sameIndex) {
			return
		}
		source, target := p.plainIndexes(p.src, p.table), p.plainIndexes(p.tgt, p.target())
		if onlySource, onlyTarget := without(source, target), without(target, source); len(onlySource)+len(onlyTarget) > 0 {
			p.about(Finding{Severity: Info, Source: cmp.Or(strings.Join(onlySource, ", "), "absent"), Target: cmp.Or(strings.Join(onlyTarget, ", "), "absent"),
				Message: p.table.Name + " has other indexes on the target."})
		}
	},
}

func (p *pair) plainIndexes(s *side, t *schema.Table) (signatures []string) {
	for _, x := range t.Indexes {
		// An index that the engine made for a foreign key is spelling.
		madeForKey := s.Syntax.Habits.IndexesForeignKeys && p.src.Kin != p.tgt.Kin && slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool {
			return k.Kind == schema.ForeignKey && slices.Equal(k.Columns, catalog.PlainColumns(x.Parts))
		})
		if !x.Unique && !madeForKey {
			signatures = append(signatures, p.signature(s, x.Parts, x.Where))
		}
	}
	slices.Sort(signatures)
	return signatures
}
