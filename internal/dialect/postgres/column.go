package postgres

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// column writes a column's definition.
func column(w dialect.Writer, c schema.Column) string {
	text := quote(c.Name) + " " + collatedType(w, c)
	switch {
	case c.Generated != "":
		text += " GENERATED ALWAYS AS (" + w.Expression(c.Generated) + ")"
		if c.Stored {
			text += " STORED"
		}
	case c.Identity != "":
		text += " GENERATED " + strings.ToUpper(string(c.Identity)) + " AS IDENTITY"
	case c.Default != "":
		text += " DEFAULT " + w.Expression(c.Default)
	}

	if c.NotNull {
		text += " NOT NULL"
	}
	return text
}

// writtenColumn is the column that the definition of c gives.
func writtenColumn(c schema.Column) schema.Column {
	written := schema.Column{Name: c.Name, Type: c.Type, Collation: c.Collation, NotNull: c.NotNull}
	switch {
	case c.Generated != "":
		written.Generated = c.Generated
		written.Stored = c.Stored
	case c.Identity != "":
		written.Identity = c.Identity
		written.NotNull = true
	default:
		written.Default = c.Default
	}
	return written
}

func collatedType(w dialect.Writer, c schema.Column) string {
	if c.Collation == "" {
		return w.TypeName(c.Type)
	}
	return w.TypeName(c.Type) + " COLLATE " + quote(c.Collation)
}

func addColumn(w dialect.Writer, c schema.Column) []dialect.Statement {
	added := change.AddColumn{Column: writtenColumn(c)}
	return []dialect.Statement{w.AlterTable(dialect.BriefLock, "ADD COLUMN "+column(w, c), added)}
}

// alterColumn writes one ALTER TABLE with an action for each property that changes, and then the comment.
func alterColumn(w dialect.Writer, op change.AlterColumn) []dialect.Statement {
	old := *w.Table.Column(op.Name)
	alter := columnAlteration{writer: w, old: old, wanted: op.Applied(old), using: op.Using, hazard: dialect.BriefLock}

	// The order matters: what would stand in the way of a new type goes before it.
	alter.dropExpression()
	alter.changeType()
	alter.changeDefault()
	alter.changeIdentity()
	alter.changeNullability()

	var statements []dialect.Statement
	if len(alter.actions) > 0 {
		statements = append(statements, w.AlterTable(alter.hazard, strings.Join(alter.actions, ", "), alter.ops...))
	}
	if alter.wanted.Comment != old.Comment {
		statements = append(statements, w.CommentOnColumn(old.Name, alter.wanted.Comment))
	}
	return statements
}

// columnAlteration gathers the ALTER COLUMN actions that turn one definition into another.
type columnAlteration struct {
	writer      dialect.Writer
	old, wanted schema.Column
	// using is the user's own conversion, or "".
	using string

	hazard  string
	actions []string
	// ops has the effect of each action.
	ops []change.Op
}

func (a *columnAlteration) add(action string, effect change.AlterColumn) {
	effect.Name = a.old.Name
	a.actions = append(a.actions, "ALTER COLUMN "+quote(a.old.Name)+" "+action)
	a.ops = append(a.ops, effect)
}

func (a *columnAlteration) dropExpression() {
	if a.old.Generated != "" && a.wanted.Generated == "" {
		a.add("DROP EXPRESSION", change.AlterColumn{Generated: new("")})
	}
}

// changeType also takes off the default and the identity, where they cannot follow to the new type.
func (a *columnAlteration) changeType() {
	w := a.writer
	if a.using != "" {
		a.changeTypeUsing()
		return
	}
	retyped := a.wanted.Type != a.old.Type || a.wanted.Collation != a.old.Collation
	if !retyped {
		if a.wanted.Identity == "" {
			a.dropIdentity()
		}
		return
	}

	convert := conversionOf(w, &a.old, &a.wanted)
	a.hazard = convert.hazard
	if w.Catalog.Definitions == nil {
		a.hazard += "; fails if a view uses the column"
	}

	// USING does not apply to the default, which has to be converted by hand.
	convertsDefault := convert.suffix != "" && a.old.Default != "" && !a.defaultIsNow()
	if convertsDefault {
		a.dropDefault()
	}
	if a.wanted.Identity == "" || !w.Domain(w.Catalog, &a.wanted).Integer {
		a.dropIdentity()
	}

	action := "TYPE " + collatedType(w, a.wanted)
	if convert.suffix != "" {
		action += " USING " + quote(a.old.Name) + convert.suffix
	}
	a.add(action, change.AlterColumn{Type: &change.Type{Type: a.wanted.Type, Collation: a.wanted.Collation}})

	if convertsDefault && a.wanted.Default == a.old.Default {
		a.setDefault("(" + w.Expression(a.old.Default) + ")" + convert.suffix)
	}
}

// changeTypeUsing sets the default anew, since the old one may not be of the new type.
func (a *columnAlteration) changeTypeUsing() {
	a.hazard = rewritesTable
	if a.old.Default != "" {
		a.dropDefault()
	}
	newType := &change.Type{Type: a.wanted.Type, Collation: a.wanted.Collation}
	a.add("TYPE "+collatedType(a.writer, a.wanted)+" USING "+a.writer.Expression(a.using),
		change.AlterColumn{Type: newType, Recomputes: true, Using: a.using})
	if a.old.Default != "" && a.wanted.Default == a.old.Default {
		a.setDefault(a.writer.Expression(a.old.Default))
	}
}

// presentMoment matches the defaults that give the time of the write.
var presentMoment = regexp.MustCompile(
	`(?i)^\(*(pg_catalog\.)?(now|(current|clock|statement|transaction)_timestamp|localtimestamp|current_date)[\s\d()]*$`)

// defaultIsNow reports whether the default suits a timestamp in any zone. Converted, it would be off by the session's offset.
func (a *columnAlteration) defaultIsNow() bool {
	w := a.writer
	return presentMoment.MatchString(a.old.Default) && w.Domain(w.Catalog, &a.wanted).Family == value.Timestamp
}

func (a *columnAlteration) changeDefault() {
	if a.wanted.Default == a.old.Default {
		return
	}
	if a.wanted.Default == "" {
		a.dropDefault()
	} else {
		a.setDefault(a.writer.Expression(a.wanted.Default))
	}
}

func (a *columnAlteration) setDefault(expression string) {
	a.add("SET DEFAULT "+expression, change.AlterColumn{Default: &expression})
}

func (a *columnAlteration) dropDefault() {
	a.add("DROP DEFAULT", change.AlterColumn{Default: new("")})
}

func (a *columnAlteration) dropIdentity() {
	if a.old.Identity != "" {
		a.add("DROP IDENTITY", change.AlterColumn{Identity: new(schema.Identity(""))})
	}
}

// changeIdentity switches between ALWAYS and BY DEFAULT. It gives no identity to a column that has none.
func (a *columnAlteration) changeIdentity() {
	wanted := a.wanted.Identity
	if a.old.Identity != "" && wanted != "" && wanted != a.old.Identity {
		a.add("SET GENERATED "+strings.ToUpper(string(wanted)), change.AlterColumn{Identity: &wanted})
	}
}

func (a *columnAlteration) changeNullability() {
	switch {
	case a.wanted.NotNull && !a.old.NotNull:
		a.add("SET NOT NULL", change.AlterColumn{NotNull: new(true)})
	case !a.wanted.NotNull && a.old.NotNull:
		a.add("DROP NOT NULL", change.AlterColumn{NotNull: new(false)})
	}
}

// conversion is how stored values get to a new type.
type conversion struct {
	hazard string
	// suffix follows a value to convert it. It is empty where the implicit cast will do.
	suffix string
}

func conversionOf(w dialect.Writer, old, wanted *schema.Column) conversion {
	from := w.Domain(w.Catalog, old)
	to := w.Domain(w.Catalog, wanted)
	toNumeric := to.Family == value.Number || to.Family == value.Float

	switch {
	case from.Family == value.Timestamp && from.Zone != to.Zone:
		return zoneConversion(to)
	case from.Family == value.Bool && toNumeric:
		return conversion{hazard: rewritesTable, suffix: "::integer"}
	case castDistortsDigits(from, to), lacksImplicitCast(from, to):
		return conversion{hazard: rewritesTable, suffix: "::text::" + w.TypeName(wanted.Type)}
	case keepsStorage(from, to):
		return conversion{hazard: dialect.BriefLock}
	}
	return conversion{hazard: rewritesTable}
}

// zoneConversion names UTC, since the implicit cast would use the session's time zone.
func zoneConversion(to value.Domain) conversion {
	const hazard = rewritesTable + "; takes the stored values to be in UTC"
	if to.Zone == value.Naive {
		return conversion{hazard: hazard, suffix: " AT TIME ZONE 'UTC'"}
	}
	return conversion{hazard: hazard, suffix: "::timestamp AT TIME ZONE 'UTC'"}
}

// castDistortsDigits reports whether a plain cast would add digits to a float, or cut some off.
func castDistortsDigits(from, to value.Domain) bool {
	floatToDecimal := from.Family == value.Float && to.Family == value.Number
	return from.Mantissa == value.SingleMantissa || floatToDecimal
}

func lacksImplicitCast(from, to value.Domain) bool {
	if from.Family == value.Array || to.Family == value.Enum {
		return true
	}
	return from.Family != to.Family && to.Family != value.Text && from.Family != value.Number
}

// keepsStorage reports whether a change only lifts a limit, which PostgreSQL does without a rewrite.
func keepsStorage(from, to value.Domain) bool {
	switch from.Family {
	case value.Text:
		return !from.Padded && !to.Padded && value.Holds(from, to)
	case value.Number:
		bothDecimal := !from.Integer && !to.Integer
		keepsScale := from.Scale == to.Scale || to.Scale == value.AnyScale
		return bothDecimal && keepsScale && value.Holds(from, to)
	}
	return false
}
