package postgres

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// statedChecks are the checks of a definition, in their order. The model does not keep their NO INHERIT.
type statedChecks []statedCheck

type statedCheck struct {
	expression string
	noInherit  bool
}

func checksIn(p *ddl.Parser) statedChecks {
	var checks statedChecks
	for !p.Done() {
		if !p.Is("CHECK", "(") {
			p.Skip()
			continue
		}
		p.Next()
		expression := p.GroupText()
		p.Accept("NOT", "VALID")
		checks = append(checks, statedCheck{expression: expression, noInherit: p.Accept("NO", "INHERIT")})
	}
	return checks
}

// take reports whether the first check with this expression says NO INHERIT, and forgets that check.
func (checks *statedChecks) take(constraint *schema.Constraint) (noInherit bool) {
	at := slices.IndexFunc(*checks, func(check statedCheck) bool { return check.expression == constraint.Expression })
	if at < 0 {
		return false
	}
	noInherit = (*checks)[at].noInherit
	*checks = slices.Delete(*checks, at, at+1)
	return noInherit
}

func countChecks(t *schema.Table) int {
	count := 0
	for _, constraint := range t.Constraints {
		if constraint.Kind == schema.Check {
			count++
		}
	}
	return count
}
