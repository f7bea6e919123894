package postgres

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// wholeColumn writes a column with the options of its identity.
func wholeColumn(w dialect.Writer, table dialect.TableCopy, c *schema.Column) string {
	if c.Identity == "" {
		return column(w, *c)
	}
	return quote(c.Name) + " " + collatedType(w, *c) + " " + identity(w, table, c)
}

func identity(w dialect.Writer, table dialect.TableCopy, c *schema.Column) string {
	text := "GENERATED " + strings.ToUpper(string(c.Identity)) + " AS IDENTITY"
	settings := w.Exact.SequenceSettings(table.Settings, c.Name, c.Type)
	if !slices.Equal(settings, w.Exact.SequenceSettings(nil, c.Name, c.Type)) {
		text += " (" + strings.TrimSpace(w.SequenceOptions(settings)) + ")"
	}
	return text
}

func copyColumn(w dialect.Writer, c dialect.ColumnChange) []dialect.Statement {
	hazard := dialect.BriefLock
	if c.Wanted.NotNull && c.Wanted.Default == "" && c.Wanted.Identity == "" && c.Wanted.Generated == "" {
		hazard += "; fails if the table has rows"
	}
	add := w.AlterTable(hazard, "ADD COLUMN "+wholeColumn(w, c.WantedTable, c.Wanted))
	return append([]dialect.Statement{add}, completeColumn(w, c.WantedTable, c.Wanted)...)
}

// completeColumn gives a new column its storage and its comment.
func completeColumn(w dialect.Writer, table dialect.TableCopy, c *schema.Column) []dialect.Statement {
	var statements []dialect.Statement
	for _, action := range storageActions(w, c, table.Settings) {
		statements = append(statements, w.AlterTable("", "ALTER COLUMN "+quote(c.Name)+" "+action))
	}
	if c.Comment != "" {
		statements = append(statements, w.CommentOnColumn(c.Name, c.Comment))
	}
	return statements
}

// storageActions sets those of the settings that are about how a column is stored, and resets the ones with no value.
func storageActions(w dialect.Writer, c *schema.Column, settings []schema.Setting) []string {
	var actions []string
	for _, setting := range settings {
		if setting.Column != c.Name || definition.IsSequenceSetting(setting) {
			continue
		}
		if strings.HasPrefix(setting.Name, definition.Parameter) {
			actions = append(actions, parameterAction(w, setting))
			continue
		}
		usual := map[string]string{
			definition.StatisticsTarget: "-1",
			definition.Compression:      "default",
			definition.Storage:          usualStorage(w, c),
		}
		actions = append(actions, "SET "+w.Expression(strings.ToUpper(setting.Name)+" "+cmp.Or(setting.Value, usual[setting.Name])))
	}
	return actions
}

// usualStorage names a type's own, since SET STORAGE DEFAULT came only with release 16.
func usualStorage(w dialect.Writer, c *schema.Column) string {
	if strings.HasPrefix(c.Type, "numeric") && w.Domain(w.Catalog, c).Family == value.Number || c.Type == "inet" || c.Type == "cidr" {
		return "main"
	}
	return "extended"
}

func parameterAction(w dialect.Writer, setting schema.Setting) string {
	name := w.Expression(strings.TrimPrefix(setting.Name, definition.Parameter))
	if setting.Value == "" {
		return "RESET (" + name + ")"
	}
	return "SET (" + name + " = " + literal(setting.Value) + ")"
}

func changeColumn(w dialect.Writer, c dialect.ColumnChange) []dialect.Statement {
	old := c.Old
	wanted := c.Wanted
	isRetyped := old.Type != wanted.Type || old.Collation != wanted.Collation || c.IsOfNewType
	if !changesInPlace(w, c, isRetyped) {
		return nil
	}

	statements := []dialect.Statement{}
	alter := func(hazard, action string) {
		statements = append(statements, w.AlterTable(hazard, "ALTER COLUMN "+quote(old.Name)+" "+action))
	}
	for _, action := range actionsBeforeType(c, isRetyped) {
		alter(dialect.BriefLock, action)
	}
	changedSettings := dialect.ChangedSettings(c.OldTable.Settings, c.WantedTable.Settings)
	if isRetyped {
		hazard, using := conversionTo(w, c)
		alter(hazard, "TYPE "+collatedType(w, *wanted)+using)
		changedSettings = slices.DeleteFunc(changedSettings, func(s schema.Setting) bool { return s.Name == definition.Storage })
		changedSettings = append(changedSettings, c.WantedTable.Settings...) // a new type resets the storage
	}
	if wanted.Default != "" && (isRetyped || old.Default != wanted.Default) {
		alter(dialect.BriefLock, defaultAction(w, wanted.Default))
	}
	if old.NotNull != wanted.NotNull {
		alter(dialect.Scans, nullAction(wanted.NotNull))
	}
	for _, action := range append(identityActions(w, c), storageActions(w, wanted, changedSettings)...) {
		alter(dialect.BriefLock, action)
	}
	if old.Identity == "" && wanted.Identity != "" {
		statements = append(statements, startAfterRows(w, wanted))
	}
	return statements
}

// changesInPlace is false where the server refuses: for a new expression, and for a new type under an expression
// or a partition key.
func changesInPlace(w dialect.Writer, c dialect.ColumnChange, isRetyped bool) bool {
	expression := func(column *schema.Column) definition.Attribute {
		return w.Exact.Expression("", column.Generated, w.Table.Schema)
	}
	keepsExpression := expression(c.Old).Equals(expression(c.Wanted)) && c.Old.Stored == c.Wanted.Stored
	if c.Wanted.Generated != "" && (!keepsExpression || isRetyped) {
		return false
	}
	isComputedFrom := func(other schema.Column) bool { return catalog.Mentions(other.Generated, c.Old.Name) }
	return !isRetyped || !slices.ContainsFunc(w.Table.Columns, isComputedFrom) && !catalog.InPartitionKey(w.Table, c.Old.Name)
}

func actionsBeforeType(c dialect.ColumnChange, isRetyped bool) []string {
	var actions []string
	if c.Old.Generated != "" && c.Wanted.Generated == "" {
		actions = append(actions, "DROP EXPRESSION")
	}
	if c.Old.Identity != "" && c.Wanted.Identity == "" {
		actions = append(actions, "DROP IDENTITY")
	}
	if c.Old.Default != "" && (isRetyped || c.Wanted.Default == "") {
		actions = append(actions, "DROP DEFAULT")
	}
	return actions
}

func conversionTo(w dialect.Writer, c dialect.ColumnChange) (hazard, using string) {
	convert := conversionOf(w, c.Old, c.Wanted)
	from := w.Domain(w.Catalog, c.Old)
	to := w.Domain(w.Catalog, c.Wanted)
	isAssignable := from.Family == to.Family && to.Family != value.Opaque || to.Family == value.Text
	if c.IsOfNewType || convert.suffix == "" && !isAssignable {
		convert = conversion{hazard: rewritesTable, suffix: "::text::" + w.TypeName(c.Wanted.Type)}
	}
	if convert.suffix == "" {
		return convert.hazard, ""
	}
	return convert.hazard, " USING " + quote(c.Old.Name) + convert.suffix
}

func identityActions(w dialect.Writer, c dialect.ColumnChange) []string {
	wanted := c.Wanted
	switch {
	case wanted.Identity == "":
		return nil
	case c.Old.Identity == "":
		return []string{"ADD " + identity(w, c.WantedTable, wanted)}
	}

	settings := w.Exact.SequenceSettings(c.WantedTable.Settings, wanted.Name, wanted.Type)
	oldSettings := w.Exact.SequenceSettings(c.OldTable.Settings, wanted.Name, c.Old.Type)
	if c.Old.Identity == wanted.Identity && slices.Equal(settings, oldSettings) {
		return nil
	}
	action := "SET GENERATED " + strings.ToUpper(string(wanted.Identity))
	for _, setting := range settings {
		action += " SET" + w.SequenceOptions([]schema.Setting{setting})
	}
	return []string{action}
}

func sequenceOf(w dialect.Writer, c *schema.Column) string {
	return "pg_get_serial_sequence(" + literal(w.Name()) + ", " + literal(c.Name) + ")"
}

// startAfterRows keeps a new identity from giving the numbers that rows have already.
func startAfterRows(w dialect.Writer, c *schema.Column) dialect.Statement {
	sql := fmt.Sprintf("SELECT setval(%[1]s, max(%[2]s)) FROM %[3]s\nHAVING max(%[2]s) >= (SELECT seqstart FROM pg_sequence "+
		"WHERE seqrelid = %[1]s::regclass AND seqincrement > 0)", sequenceOf(w, c), quote(c.Name), w.Name())
	return dialect.Statement{SQL: sql}
}
