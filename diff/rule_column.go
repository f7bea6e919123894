package diff

import (
	"cmp"
	"fmt"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

var columnMissing = &rule{
	Rule: Rule{ID: "column-missing", Default: "error",
		Summary: "A source column has nowhere to go",
		Problem: "Some pipelines stop on the first row; others drop the value and carry on. A computed column that is never sent is only info.",
		Cure:    "Add the column to the target, then copy its values for the rows that are there already.",
		Errors:  []string{"OGG-01161", "ORA-00904", "MySQL 1054", "SQLSTATE 42703"}},
	pair: func(p *pair) {
		for i := range p.table.Columns {
			l := &p.links[i]
			switch {
			case l.target != nil || l.omitted || len(l.rivals) > 0:
			case !p.isSent(l.source):
				l.about(Finding{Severity: Info, Source: l.source.Type, Target: "absent", Message: l.source.Name + " is computed on the source and is not on the target."})
			case p.arrival.OnlyListed && len(spelled(p.target(), []string{l.source.Name})) > 0:
				f := l.about(Finding{Severity: Error, Effect: Silent, Source: l.source.Type, Target: "not mapped",
					Message: l.source.Name + " is on the target, but the column map leaves it out, so its values never arrive."})
				p.advise(f, "add "+l.source.Name+" to the column map"+dialect.When(p.arrival.Location.File != "", " at "+p.arrival.Location.String()))
			default:
				effect, outcome := p.consequence(dialect.NoColumn, nil)
				if p.flow.Kind == "" && effect == Stops {
					effect, outcome = Silent, "is dropped, or "+outcome
				}
				l.wants.add = l.about(Finding{Severity: Error, Effect: effect, Source: l.source.Type, Target: "absent",
					Message: fmt.Sprintf("%s is not on the target. Its value %s.", l.source.Name, outcome),
					probe:   p.rowsWhere(p.src.HaveValues(l.source.Name))})
			}
		}
	},
}

var columnExtra = &rule{
	Rule: Rule{ID: "column-extra", Default: "info; error if NOT NULL with nothing to fill it",
		Summary: "A column is only on the target",
		Problem: "Replicated rows bring no value for it. That is fine unless it is NOT NULL and has no default.",
		Cure:    "Let it be NULL, or give it a default. driftcheck never drops it.",
		Errors:  []string{"ORA-01400", "MySQL 1364", "SQLSTATE 23502"}},
	pair: func(p *pair) {
		for i := len(p.table.Columns); i < len(p.links); i++ {
			l, c := &p.links[i], p.links[i].target
			if l.filled || p.isControl(c.Name) {
				continue
			}
			f := Finding{Severity: Info, Source: "absent", Target: c.Type, Message: c.Name + " is only on the target."}
			// An engine that turns NULL into zero does so for a missing value too, which loses nothing.
			tolerant := p.flow.FillsRequired || p.tgt.React(dialect.NullRefused, *p.tgt.domain(c)).Silently != ""
			if p.tgt.refusesNull(c) && !p.tgt.fillsItself(c) && !tolerant {
				effect, outcome := p.consequence(dialect.NullRefused, p.tgt.domain(c))
				f.Severity, f.Effect, f.Target = Error, effect, c.Type+" NOT NULL"
				f.Message = fmt.Sprintf("%s is only on the target, NOT NULL and without a default. Every insert %s.", c.Name, outcome)
			}
			if found := l.about(f); f.Severity == Error {
				l.wants.relax = found
			}
		}
	},
}

// isControl reports whether a target column is one that a sink keeps for itself.
func (p *pair) isControl(column string) bool {
	layout := p.target().Layout
	return layout != nil && hasFold(layout.Control, column)
}

func (s *side) userType(c *schema.Column) *schema.UserType {
	if s.UserType == nil || len(s.catalog.Types) == 0 {
		return nil
	}
	user, known := s.userTypes[c.Type]
	if !known {
		user = s.UserType(s.catalog, c.Type)
		s.userTypes[c.Type] = user
	}
	return user
}

func (s *side) refusesNull(c *schema.Column) bool {
	if c.NotNull {
		return true
	}
	user := s.userType(c)
	return user != nil && user.NotNull && len(s.domain(c).Elements) == 0
}

func (s *side) fillsItself(c *schema.Column) bool {
	return c.Default != "" || c.Generated != "" || c.Identity != "" || cmp.Or(s.userType(c), &schema.UserType{}).Default != ""
}

var columnNullability = &rule{
	Rule: Rule{ID: "column-nullability", Default: "error; the reverse is info",
		Summary: "The target refuses NULLs that the source allows",
		Problem: "The first NULL stops the pipeline, or is stored as a default or a zero.",
		Cure:    "Let the target's column be NULL.",
		Errors:  []string{"ORA-01400", "ORA-01407", "MySQL 1048", "SQLSTATE 23502"}},
	column: func(l *link) {
		p := l.pair
		switch source, target := p.src.refusesNull(l.source), p.tgt.refusesNull(l.target); {
		case source && !target:
			l.about(Finding{Severity: Info, Source: "NOT NULL", Target: "NULL", Message: l.source.Name + " can be NULL only on the target."})
		case target && !source && l.target.Generated == "":
			domain := p.tgt.domain(l.target)
			effect, outcome := p.consequence(dialect.NullRefused, domain)
			f := Finding{Severity: Error, Source: "NULL", Target: "NOT NULL", Example: "NULL", probe: p.rowsWhere(p.src.IsNull(l.source.Name))}
			if l.target.DefaultOnNull {
				effect, outcome = Silent, "is replaced by the default, with no error"
			}
			// Where an array cannot be NULL at all, NULL arriving as an empty one is an edge.
			if effect == Silent && len(domain.Elements) > 0 && p.target().Layout != nil {
				f.Severity, outcome = Info, "arrives as an empty value"
			}
			f.Effect, f.Message = effect, fmt.Sprintf("%s can be NULL only on the source. A NULL %s.", l.source.Name, outcome)
			if found := l.about(f); f.Severity == Error {
				l.wants.relax = found
			}
		}
	},
}

var columnDefault = &rule{
	Rule: Rule{ID: "column-default", Default: "info",
		Summary: "A column's defaults differ",
		Problem: "Replicated rows bring their own values, so this matters only when applications write to the target, as after a switchover.",
		Cure:    "Align the defaults before a switchover."},
	column: func(l *link) {
		p := l.pair
		if l.source.Default == l.target.Default && l.source.Identity == l.target.Identity || l.source.Generated != "" || l.target.Generated != "" ||
			p.target().Layout != nil && l.target.Default == "" {
			return
		}
		source, sourceEssence := p.src.defaultOf(l.source)
		if target, targetEssence := p.tgt.defaultOf(l.target); sourceEssence != targetEssence {
			l.about(Finding{Severity: Info, Source: source, Target: target, Message: l.source.Name + " has another default on the target."})
		}
	},
}

func (s *side) defaultOf(c *schema.Column) (text, essence string) {
	if essence = s.essence(c.Default); c.Identity != "" || essence == "nextval" {
		return "identity", "nextval"
	}
	return cmp.Or(c.Default, "no default"), essence
}

var columnGenerated = &rule{
	Rule: Rule{ID: "column-generated", Default: "error where the write fails or the value is not sent",
		Summary: "A column is computed on one side only",
		Problem: "A target refuses values for a column that it computes or always numbers itself. A source often leaves computed columns out of its log, so a plain target column stays NULL.",
		Cure:    "Compute the column on both sides or on neither, and make an identity column BY DEFAULT.",
		Errors:  []string{"ORA-54013", "ORA-32795", "MySQL 3105", "SQLSTATE 428C9"}},
	column: func(l *link) {
		p, source, target := l.pair, l.source, l.target
		switch {
		case source.Generated != "" && target.Generated != "":
			if p.src.essence(source.Generated) != p.tgt.essence(target.Generated) && p.src.Kin == p.tgt.Kin {
				l.about(Finding{Severity: Warning, Effect: Silent, Source: source.Generated, Target: target.Generated,
					Message: source.Name + " is computed by another expression on the target, so its values can differ."})
			}
		case source.Generated != "" && p.isSent(source):
			l.about(Finding{Severity: Info, Source: "computed", Target: "stored", Message: source.Name + " is computed on the source, and its values are sent."})
		case source.Generated != "":
			f := l.about(Finding{Severity: Error, Effect: Silent, Source: "computed", Target: "stored",
				Message: source.Name + " is computed on the source, which does not log its values, so it stays empty on the target."})
			p.advise(f, fmt.Sprintf("replace the target's %s by a column computed as %s", target.Name, source.Generated))
		case target.Generated != "":
			effect, outcome := p.consequence(dialect.WritesGenerated, p.tgt.domain(target))
			l.wants.store = l.about(Finding{Severity: Error, Effect: effect, Source: "stored", Target: "computed",
				Message: fmt.Sprintf("%s is computed on the target. The source's value %s.", source.Name, outcome)})
		case target.Identity == schema.IdentityAlways && source.Identity != schema.IdentityAlways && !p.flow.OverridesIdentity:
			l.wants.store = l.about(Finding{Severity: Error, Effect: Stops, Source: "stored", Target: "GENERATED ALWAYS AS IDENTITY",
				Message: fmt.Sprintf("%s is always numbered by the target. The source's value %s.", source.Name, p.stops(""))})
		}
	},
}
