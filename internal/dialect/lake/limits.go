package lake

import (
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// icebergRefuses follows the specification, which is stricter than some libraries.
func icebergRefuses(w dialect.Writer, op change.Op) string {
	if add, adds := op.(change.AddColumn); adds && add.Column.NotNull {
		return "a new required field needs a default, which only format version 3 has"
	}

	old, altered := dialect.AffectedColumn(w.Table, op)
	if old == nil {
		return ""
	}
	role := dialect.LayoutRole(w.Table, old.Name)
	if _, drops := op.(change.DropColumn); drops {
		return neededAs(role)
	}

	becomesRequired := altered.NotNull && !old.NotNull
	becomesOptional := old.NotNull && !altered.NotNull
	switch {
	case becomesRequired || becomesOptional && role == dialect.InKey:
		return "an optional field cannot become required, nor an identifier field optional"
	case altered.Type != old.Type && !promotes(old, altered.Type):
		return "Iceberg does not promote " + old.Type + " to " + altered.Type
	}
	return ""
}

// promotes reports whether Iceberg lets a field take another type. Version 3 of the format
// lets a date become a timestamp, but the library that Spark and Flink use does not.
func promotes(field *schema.Column, newType string) bool {
	switch field.Type {
	case "int":
		return newType == "long"
	case "float":
		return newType == "double"
	}

	from := icebergDomainOf(field.Type)
	to := icebergDomainOf(newType)
	return isDecimal(from) && isDecimal(to) && from.Scale == to.Scale && value.Holds(from, to)
}

func isDecimal(values value.Domain) bool { return values.Family == value.Number && !values.Integer }

func paimonRefuses(w dialect.Writer, op change.Op) string {
	if add, adds := op.(change.AddColumn); adds && add.Column.NotNull {
		return "a new column cannot be NOT NULL"
	}

	old, altered := dialect.AffectedColumn(w.Table, op)
	if old == nil {
		return ""
	}
	role := dialect.LayoutRole(w.Table, old.Name)
	if _, drops := op.(change.DropColumn); drops {
		return neededAs(role)
	}

	renamed := altered.Name != old.Name
	redefined := altered.Type != old.Type || altered.NotNull != old.NotNull
	switch {
	case renamed && w.Table.Layout != nil && catalog.Uses(w.Table.Layout.PartitionBy, old.Name):
		return "a partition column cannot be renamed"
	case redefined && role != dialect.NoRole:
		return neededAs(role)
	case altered.NotNull && !old.NotNull:
		return "a nullable column cannot become NOT NULL"
	case !paimonCasts(paimonDomainOf(old.Type), paimonDomainOf(altered.Type)):
		return "Paimon has no cast from " + old.Type + " to " + altered.Type
	}
	return ""
}

// paimonCasts reports whether Paimon can read the stored values of one type as another.
func paimonCasts(from, to value.Domain) bool {
	isNumeric := func(d value.Domain) bool { return d.Family == value.Number || d.Family == value.Float }
	switch {
	case from.Family == to.Family:
		return true
	case from.Family == value.Text, to.Family == value.Text:
		return len(from.Elements)+len(to.Elements) == 0
	case from.Family == value.Bool, to.Family == value.Bool:
		return isNumeric(from) || isNumeric(to)
	default:
		return isNumeric(from) && isNumeric(to)
	}
}

// neededAs gives the reason to refuse a change to a column that has a role in the table's layout; "" if it has none.
func neededAs(role dialect.Role) string {
	if role == dialect.NoRole {
		return ""
	}
	return "it is in the table's " + string(role)
}
