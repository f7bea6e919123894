package postgres

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var exact = &dialect.Exact{
	Language: definition.Language{
		Syntax:               Syntax,
		Overloads:            true,
		DropsDependents:      true,
		RoutinesArePublic:    true,
		HasStorageParameters: true,
		SequenceDefaults:     sequenceDefaults,
		Rights:               rightsOn,
		NotCompared: "foreign and typed tables, casts, operators, collations, text search, event triggers, publications, " +
			"the defaults and storage of single partitions, and the rights on schemas",
	},
	Prelude:          prelude,
	CreateTable:      copyTable,
	ChangeTable:      changeTable,
	FinishTable:      finishTable,
	ChangePartitions: changePartitions,
	Rebuild:          rebuildTable,
	AddColumn:        copyColumn,
	ChangeColumn:     changeColumn,
	AddKey:           copyKey,
	Replace:          replaceDefinition,
	ExtensionWith:    extensionWith,
	Surround:         fillMaterializedView,
	CreateType:       copyType,
	ChangeType:       changeType,
}

func sequenceDefaults(dataType string, descends bool) []schema.Setting {
	dataType = cmp.Or(dataType, "bigint")
	bits := map[string]uint{"smallint": 16, "integer": 32}
	numbers := value.Int(cmp.Or(bits[dataType], 64), true)
	low := "1"
	high := value.Numeral(numbers.Max)
	if descends {
		low = value.Numeral(numbers.Min)
		high = "-1"
	}
	return []schema.Setting{
		{Name: definition.SequenceType, Value: dataType},
		{Name: definition.Increment, Value: "1"},
		{Name: definition.MinValue, Value: low},
		{Name: definition.MaxValue, Value: high},
		{Name: definition.Start},
		{Name: definition.Cache, Value: "1"},
		{Name: definition.Cycle, Value: definition.No},
	}
}

func rightsOn(kind schema.DefinitionKind) []string {
	switch {
	case definition.IsRoutine(kind):
		return []string{"EXECUTE"}
	case kind == definition.Sequence:
		return []string{"SELECT", "UPDATE", "USAGE"}
	case kind == definition.Type:
		return []string{"USAGE"}
	}
	return []string{"DELETE", "INSERT", "REFERENCES", "SELECT", "TRIGGER", "TRUNCATE", "UPDATE"}
}

// prelude lets routines be made in any order, and has a copy of rows fail where a policy would hide some.
func prelude(_ dialect.Writer, schemas []string) []dialect.Statement {
	statements := []dialect.Statement{{SQL: "SET check_function_bodies = off"}, {SQL: "SET row_security = off"}}
	if len(schemas) == 1 && schemas[0] != defaultSchema {
		statements = append(statements, dialect.Statement{SQL: "SET search_path = " + quote(schemas[0]) + ", " + defaultSchema})
	}
	return statements
}

func replaceDefinition(w dialect.Writer, old, wanted *schema.Definition, differing []string) []dialect.Statement {
	changesSignature := slices.ContainsFunc(differing, func(name string) bool {
		return name == definition.Parameters || name == definition.Result || name == definition.ResultColumns
	})
	switch {
	case wanted.Kind == definition.Extension:
		return changeExtension(w, old, wanted)
	case (wanted.Kind == definition.Function || wanted.Kind == definition.Procedure) && !changesSignature:
		return w.Define(wanted, "OR REPLACE")
	}
	return nil
}

func changeExtension(w dialect.Writer, old, wanted *schema.Definition) []dialect.Statement {
	var statements []dialect.Statement
	alter := "ALTER EXTENSION " + w.NameOf(wanted)
	if old.Schema != wanted.Schema {
		statements = append(statements, dialect.Statement{SQL: alter + " SET SCHEMA " + quote(wanted.Schema)})
	}
	version := definition.ValueOf(wanted.Settings, definition.Version)
	if version != definition.ValueOf(old.Settings, definition.Version) {
		const hazard = "the server has to have that version, and an extension cannot go back"
		statements = append(statements, dialect.Statement{SQL: alter + " UPDATE TO " + literal(version), Hazard: hazard, Manual: true})
	}
	return statements
}

var withNoData = regexp.MustCompile(`(?i)\s+WITH\s+NO\s+DATA$`)

// fillMaterializedView leaves out the WITH NO DATA of a dump, under which the view could not be read.
func fillMaterializedView(_ dialect.Writer, d *schema.Definition, create dialect.Statement) []dialect.Statement {
	if d.Kind == definition.MaterializedView {
		create.SQL = withNoData.ReplaceAllString(create.SQL, "")
		create.Hazard = cmp.Or(create.Hazard, "runs the view's query")
	}
	return []dialect.Statement{create}
}

// parameters writes the storage parameters among some settings as a list, or "".
func parameters(w dialect.Writer, settings []schema.Setting) string {
	var items []string
	for _, setting := range settings {
		if name, isParameter := strings.CutPrefix(setting.Name, definition.Parameter); isParameter && setting.Column == "" {
			items = append(items, w.Expression(name)+" = "+literal(setting.Value))
		}
	}
	if len(items) == 0 {
		return ""
	}
	return " WITH (" + strings.Join(items, ", ") + ")"
}

func nameClause(words string, settings []schema.Setting, name string) string {
	if value := definition.ValueOf(settings, name); value != "" {
		return " " + words + " " + quote(value)
	}
	return ""
}

func copyKey(w dialect.Writer, key dialect.KeyCopy) []dialect.Statement {
	include := ""
	if columns := dialect.Included(key.Settings); len(columns) > 0 {
		include = " INCLUDE (" + w.Names(columns) + ")"
	}
	if k := key.Constraint; k != nil {
		storage := include + parameters(w, key.Settings) + nameClause("USING INDEX TABLESPACE", key.Settings, definition.Tablespace)
		text := w.WholeConstraint(key, storage)
		if k.Disabled {
			text += " NOT ENFORCED"
		} else if k.NotValidated {
			text += " NOT VALID"
		}
		return []dialect.Statement{w.AlterTable(dialect.Scans, "ADD "+text)}
	}

	index := key.Index
	sql := "CREATE INDEX "
	if index.Unique {
		sql = "CREATE UNIQUE INDEX "
	}
	sql += quote(index.Name) + " ON " + w.Name()
	if index.Method != "" {
		sql += " USING " + quote(index.Method)
	}
	sql += " (" + w.KeyParts(index.Parts, key.Settings) + ")" + include
	if index.NullsEqual {
		sql += " NULLS NOT DISTINCT"
	}
	sql += parameters(w, key.Settings) + nameClause("TABLESPACE", key.Settings, definition.Tablespace)
	if index.Where != "" {
		sql += " WHERE " + w.Expression(index.Where)
	}
	return []dialect.Statement{{SQL: sql, Hazard: "reads the whole table and blocks writes meanwhile"}}
}
