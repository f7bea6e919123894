package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var typeLoss = &rule{
	Rule: Rule{ID: "type-loss", Default: "error; warning if only the time zone is lost, or if '' meets a NOT NULL column that takes it for NULL; info for edge values",
		Summary: "Some source value does not survive: length, range, scale, fraction, time of day, label or family",
		Problem: "A value that is too long or too large usually stops the pipeline. Decimals, fractions of a second and the time of day are dropped with no error.",
		Cure:    "Widen the target's column. Rows that were already rounded have to be copied again.",
		Errors: []string{"OGG-01163", "OGG-01296", "ORA-12899", "ORA-01438", "ORA-01722", "ORA-01400", "MySQL 1406", "MySQL 1264", "MySQL 1265", "MySQL 1292",
			"MySQL 13146", "SQLSTATE 22001", "SQLSTATE 22003", "SQLSTATE 22008", "SQLSTATE 22P02"}},
	column: func(l *link) {
		switch v := l.verdict(); {
		case len(v.ofType) > 0:
			l.reportLosses(v.ofType, v, l.pair.src.typeFact(l.source), l.pair.tgt.typeFact(l.target), "")
		case v.conversion.Altered != "":
			l.wants.retype = append(l.wants.retype, l.about(Finding{Severity: Error, Effect: Silent, Source: l.source.Type, Target: l.target.Type,
				Example: v.conversion.Example, Message: l.source.Name + " " + v.conversion.Altered + ", with no error."}))
		}
	},
	table: lostInConnector,
}

// typeFact is a type as a finding states it. A type that users define is
// spelled out, so that the finding changes when it does.
func (s *side) typeFact(c *schema.Column) string {
	user := s.userType(c)
	if user == nil {
		return c.Type
	}
	return c.Type + " (" + user.Base + strings.Join(user.Labels, ", ") + ")"
}

// lostInConnector finds the values that the connector narrows before any target sees them.
func lostInConnector(c *capture) {
	for i := 0; c.flow.Carry != nil && i < len(c.table.Columns); i++ {
		column := &c.table.Columns[i]
		source := c.src.domain(column)
		hop, narrows := c.flow.Carry(pipeline.Column{Column: column, Domain: *source})
		if !narrows || c.route.Omits != nil && c.route.Omits(column.Name) {
			continue
		}
		if losses := value.Fit(*source, hop.Domain); len(losses) > 0 && losses[0].Grade != value.Edge {
			loss := losses[0]
			f := c.about(Finding{Severity: severities[loss.Grade], Effect: Silent, Column: column.Name, Object: hop.Setting, Source: column.Type, Target: hop.Setting,
				Example: loss.Example, Location: column.Location, probe: c.rowsWhere(c.atRisk(column.Name, loss, source, &hop.Domain)),
				Message: fmt.Sprintf("%s %s, with no error, because of %s.", column.Name, strings.NewReplacer("on the target", "in the connector", "the target", "the connector").Replace(loss.Detail), hop.Setting)})
			c.follow(f, c.table, hop.Fix)
		}
	}
}

var typeDiffers = &rule{
	Rule: Rule{ID: "type-differs", Default: "info; error if the pipeline demands equal types",
		Summary: "Types differ and every value fits",
		Problem: "A wider target is harmless, except to a pipeline that copies binary row images and refuses any other type.",
		Cure:    "Give the column the source's type, or allow the conversion in the pipeline.",
		Errors:  []string{"MySQL 13146", "MySQL 1677"}},
	column: func(l *link) {
		v, p := l.verdict(), l.pair
		if v == unchanged || !v.losesNothing() || v.conversion.Altered != "" {
			return
		}
		f := Finding{Severity: Info, Source: l.source.Type, Target: l.target.Type, Message: l.source.Name + " has another type on the target, and every value fits."}
		switch {
		case v.conversion.Refused != "" && l.source.Type != l.target.Type:
			f.Severity, f.Effect, f.Message = Error, Stops, l.refusal(v)
			l.wants.retype = append(l.wants.retype, l.about(f))
		case l.source.Type == l.target.Type && v.source.Family != value.Enum:
		case v.source.Family != v.target.Family, slices.ContainsFunc(p.fit(v.target, v.source), isWider),
			p.src.Kin == p.tgt.Kin && p.src.userType(l.source) == nil && p.tgt.userType(l.target) == nil:
			l.about(f)
		}
	},
}

func isWider(loss value.Loss) bool {
	return loss.Grade != value.Edge && loss.Aspect != value.Repertoire
}
