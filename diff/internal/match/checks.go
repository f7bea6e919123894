package match

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/expression"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Expression parses one of the side's expressions.
func (s *Side) Expression(sql string) *expression.Tree {
	tree := s.expressions[sql]
	if tree == nil {
		tree = expression.Parse(s.Dialect.Syntax, sql)
		s.expressions[sql] = tree
	}
	return tree
}

// DomainCheck is a check that comes with a column's type.
type DomainCheck struct {
	Domain *schema.UserType
	Check  *schema.Constraint
}

// DomainChecks lists the checks of the domain that is a column's type, and of the domains that it is built on.
func (s *Side) DomainChecks(c *schema.Column) []DomainCheck {
	var checks []DomainCheck
	var seen []*schema.UserType
	for domain := s.UserType(c); domain != nil && !slices.Contains(seen, domain); {
		seen = append(seen, domain)
		for i := range domain.Checks {
			checks = append(checks, DomainCheck{Domain: domain, Check: &domain.Checks[i]})
		}
		domain = s.UserType(&schema.Column{Type: domain.Base})
	}
	return checks
}

// aboutColumn is a domain's check with a column in the place of VALUE.
func (s *Side) aboutColumn(check *schema.Constraint, column string) *expression.Tree {
	return s.Expression(check.Expression).Renamed(func(string) string { return column })
}

// holdsForAllRows reports whether a constraint is a check that old rows have passed too.
func holdsForAllRows(k *schema.Constraint) bool {
	return k.Kind == schema.Check && !k.Disabled && !k.NotValidated
}

// conditionsOn lists what the checks of a table, and of a column's domain, ask of the column.
func (s *Side) conditionsOn(t *schema.Table, c *schema.Column) []expression.Condition {
	var conditions []expression.Condition
	for i := range t.Constraints {
		k := &t.Constraints[i]
		if !holdsForAllRows(k) || !catalog.Mentions(k.Expression, c.Name) {
			continue
		}
		for _, condition := range expression.Conditions(s.Expression(k.Expression)) {
			if !condition.IsParsed() || slices.Contains(condition.Columns(), strings.ToLower(c.Name)) {
				conditions = append(conditions, condition)
			}
		}
	}
	if s.Domain(c).Family == value.Array {
		return conditions // the domain may be that of its elements
	}
	for _, own := range s.DomainChecks(c) {
		if holdsForAllRows(own.Check) {
			conditions = append(conditions, expression.Conditions(s.aboutColumn(own.Check, c.Name))...)
		}
	}
	return conditions
}

// Limits is what its checks say of a column's values. It is nil if it has none.
func (s *Side) Limits(t *schema.Table, c *schema.Column) *value.Limits {
	conditions := s.conditionsOn(t, c)
	if len(conditions) == 0 {
		return nil
	}
	limits := &value.Limits{}
	// Expressions are read in lower case, so a check cannot tell such columns apart.
	if hasCaseTwin(t, c) {
		limits.HasMore = true
		return limits
	}
	for _, condition := range conditions {
		if !condition.Limit(limits) {
			limits.HasMore = true
		}
	}
	// Under such a collation, a list lets in more than its own spellings.
	if collation := s.Collation(c); s.Domain(c).Family == value.Text && (collation.IgnoresCase || collation.IgnoresAccents) {
		limits.KeepOnlyLengthsOfList()
	}
	return limits
}

func hasCaseTwin(t *schema.Table, c *schema.Column) bool {
	return slices.ContainsFunc(t.Columns, func(other schema.Column) bool {
		return other.Name != c.Name && strings.EqualFold(other.Name, c.Name)
	})
}

// PassesCheck reports whether the source's types and checks let in no row that a check of the target refuses.
func (p *Pair) PassesCheck(check *schema.Constraint) bool {
	return check.Kind == schema.Check && p.passes(p.comparison.Target.Expression(check.Expression))
}

// PassesDomainCheck is PassesCheck for a check of a target column's domain.
func (p *Pair) PassesDomainCheck(target *schema.Column, check *schema.Constraint) bool {
	side := p.comparison.Target
	return side.Domain(target).Family != value.Array && p.passes(side.aboutColumn(check, target.Name))
}

func (p *Pair) passes(check *expression.Tree) bool {
	for _, condition := range expression.Conditions(check) {
		if !p.passesCondition(condition) {
			return false
		}
	}
	return true
}

func (p *Pair) passesCondition(condition expression.Condition) bool {
	c := p.comparison
	sources := map[string]*schema.Column{}
	var column *ColumnPair
	for _, name := range condition.Columns() {
		at := slices.IndexFunc(p.Columns, func(pair ColumnPair) bool {
			return pair.OnBothSides() && strings.EqualFold(pair.Target.Name, name)
		})
		if at < 0 {
			return false
		}
		column = &p.Columns[at]
		sources[name] = column.Source
	}
	if column == nil || hasCaseTwin(p.Target, column.Target) {
		return false
	}

	onSource := condition.Renamed(func(name string) string { return sources[name].Name }).String()
	isIt := func(own expression.Condition) bool { return own.String() == onSource }
	if slices.ContainsFunc(c.Source.conditionsOn(p.Source, column.Source), isIt) {
		return true
	}

	var wanted, limits value.Limits
	if own := c.Source.Limits(p.Source, column.Source); own != nil {
		limits = *own
	}
	limits.NotNull = limits.NotNull || c.Source.RefusesNull(column.Source)
	return condition.Limit(&wanted) && limits.Guarantee(*c.Source.Domain(column.Source), &wanted, *c.Target.Domain(column.Target))
}
