package plan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// columnHarm finds a column that both sides have at the end, with other values in the rows that were there before.
func (r *rehearsal) columnHarm(e *event, target *schema.Table) *finding.Finding {
	name := e.columnName()
	source := r.source.table(e.after.ID())
	column := match.FindColumn(target, name)
	if source == nil || column == nil || match.FindColumn(source, name) == nil {
		return nil
	}
	if r.target.wrote("UPDATE", target.Name, column.Name) {
		return nil
	}

	var harm valueHarm
	switch e.kind {
	case pipeline.RenameColumn:
		harm = r.renameHarm(e, target.ID(), column)
	case pipeline.DropColumn:
		harm = r.dropHarm(e, target.ID())
	case pipeline.AddColumn:
		harm = r.newColumnHarm(e, target.ID(), column)
	case pipeline.Retype:
		harm = r.retypeHarm(e, target.ID(), column)
	}
	if harm.message == "" {
		return nil
	}
	f := ignored(harm.variant, harm.message, r.writer().Backfill(source, name, target, column.Name))
	f.Severity = finding.ErrorUnless(harm.doubtful)
	return f
}

// valueHarm is how a column's stored values come to differ. The zero value is no harm.
type valueHarm struct {
	variant string
	message string
	// doubtful is set when it depends on the rows.
	doubtful bool
}

func (r *rehearsal) renameHarm(e *event, table schema.Name, target *schema.Column) valueHarm {
	old := e.oldColumn.Name
	if did(r.target, table, func(op change.RenameColumn) bool { return strings.EqualFold(op.From, old) }) {
		return valueHarm{}
	}
	return valueHarm{
		variant: "renamed",
		message: fmt.Sprintf("%s arrives as a new column, so the target's rows keep their values in %s and have none in %s.",
			e.newColumn.Name, old, target.Name),
	}
}

func (r *rehearsal) dropHarm(e *event, table schema.Name) valueHarm {
	old := e.oldColumn.Name
	if did(r.target, table, func(op change.DropColumn) bool { return strings.EqualFold(op.Name, old) }) {
		return valueHarm{}
	}
	return valueHarm{
		variant: "replaced",
		message: old + " is dropped and comes back, and the target's rows keep the values of the old one.",
	}
}

func (r *rehearsal) retypeHarm(e *event, table schema.Name, target *schema.Column) valueHarm {
	harm := valueHarm{
		variant: "converted",
		message: "The source converts the stored values of " + e.newColumn.Name + " without logging them, " +
			"and the target keeps the old ones.",
	}
	if e.edit.recomputes() {
		recomputesToo := func(onTarget edit) bool { return onTarget.recomputes() && onTarget.endedAs(table) }
		if slices.ContainsFunc(r.target.edits.on(table), recomputesToo) {
			return valueHarm{}
		}
		return harm
	}

	c := r.now()
	newDomain := c.Source.Domain(e.newColumn)
	if !slices.ContainsFunc(c.Losses(c.Source.Domain(e.oldColumn), newDomain), rounds) {
		return valueHarm{}
	}
	altersIt := func(op change.AlterColumn) bool { return strings.EqualFold(op.Name, e.oldColumn.Name) }
	if targetRoundsToo := did(r.target, table, altersIt) && c.Fits(c.Target.Domain(target), newDomain, value.Edge); targetRoundsToo {
		return valueHarm{}
	}
	harm.doubtful = true
	return harm
}

// rounds reports whether a loss changes ordinary values, where another would make the statement fail.
func rounds(loss value.Loss) bool {
	switch loss.Aspect {
	case value.Scale, value.Precision, value.Fraction, value.TimeOfDay:
		return loss.Grade == value.Ordinary
	}
	return false
}

// randomCall matches the functions that never give one value twice.
var randomCall = regexp.MustCompile(`(?i)random|\brand\b|\bsys_guid\b|\buuid(_short|v\d|_generate_v[14]\w*)?\s*\(`)

// newColumnHarm judges a new column by the value that the rows which exist get on each side.
func (r *rehearsal) newColumnHarm(e *event, table schema.Name, target *schema.Column) valueHarm {
	c := r.now()
	source := e.newColumn
	target, isAdded := r.asAdded(table, target)
	hasNoRows := didAny[change.CreateTable](r.source, e.after.ID())
	if hasNoRows || target.Generated != "" || !c.IsSent(source) {
		return valueHarm{}
	}
	sourceValue, isConstant := valueInOldRows(c.Source, source)
	targetValue, targetIsConstant := valueInOldRows(c.Target, target)
	if isConstant && targetIsConstant && sourceValue == targetValue {
		return valueHarm{}
	}
	if source.Default != "" && !isConstant && c.SameExpression(source.Default, target.Default) {
		isRandom := randomCall.MatchString(source.Default)
		verb := "can differ"
		if isRandom {
			verb = "differs in every one"
		}
		return valueHarm{variant: "volatile-default", doubtful: !isRandom, message: fmt.Sprintf(
			"Each side works out %s for the rows that exist, so %s %s. They need a backfill.", source.Default, source.Name, verb)}
	}
	return unlikeFillings(source, target, isAdded)
}

// unlikeFillings words how the two sides fill a new column otherwise, if they do.
func unlikeFillings(source, target *schema.Column, targetIsNew bool) valueHarm {
	switch {
	case source.Default != "", source.Identity != "", source.Generated != "":
		return valueHarm{variant: "source-default", message: fmt.Sprintf(
			"The rows that exist get %s in %s on the source, which is not logged. On the target they need a backfill.",
			cmp.Or(source.Default, "a value"), source.Name)}
	case source.NotNull && !target.NotNull:
		return valueHarm{variant: "zero", doubtful: true, message: source.Name +
			" is NOT NULL, so any rows that exist get its type's zero on the source, and NULL on the target. They need a backfill."}
	case !source.NotNull && targetIsNew && target.Default != "":
		return valueHarm{variant: "target-default", message: fmt.Sprintf(
			"The rows that exist get NULL in %s on the source, and %s on the target. They need a backfill.", source.Name, target.Default)}
	}
	return valueHarm{}
}

// asAdded returns a target column as it was when the change added it, if it did.
// Rows keep the default that a column was added with, whatever it is set to later.
func (r *rehearsal) asAdded(table schema.Name, column *schema.Column) (_ *schema.Column, isAdded bool) {
	for _, onTarget := range slices.Backward(r.target.edits.on(table)) {
		op, adds := onTarget.change.Op.(change.AddColumn)
		if adds && onTarget.endedAs(table) && strings.EqualFold(op.Column.Name, column.Name) {
			return cmp.Or(match.FindColumn(onTarget.after, column.Name), column), true
		}
	}
	return column, false
}

// valueInOldRows is the constant that old rows get in a new column, spelled the same on every engine.
func valueInOldRows(side *match.Side, column *schema.Column) (text string, isConstant bool) {
	family := side.Domain(column).Family
	isNumeric := family == value.Number || family == value.Float || family == value.Bool
	if column.Default != "" {
		literal, isConstant := ddl.Constant(side.Dialect.Syntax, column.Default)
		if isNumeric {
			return numeral(literal.Text), isConstant
		}
		return literal.Text, isConstant
	}

	// An engine that takes NOT NULL with no default on a table with rows gives them the type's zero.
	getsZero := column.NotNull && column.Identity == "" && column.Generated == ""
	if isNumeric {
		return "0", getsZero
	}
	return "", getsZero && family == value.Text
}

// numeral spells a number or a truth value in one way.
func numeral(text string) string {
	switch strings.ToLower(text) {
	case "true", "t":
		return "1"
	case "false", "f":
		return "0"
	}
	if number, ok := value.ParseNumber(text); ok {
		return value.Numeral(number)
	}
	return text
}
