package oracle

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// logGroup writes what follows SUPPLEMENTAL LOG.
func logGroup(w dialect.Writer, group schema.LogGroup) string {
	if group.Kind != schema.LogColumns {
		return "DATA (" + strings.ToUpper(string(group.Kind)) + ") COLUMNS"
	}

	text := "GROUP " + quote(group.Name)
	if len(group.Columns) > 0 {
		text += " (" + w.Names(group.Columns) + ")"
	}
	if group.Always {
		text += " ALWAYS"
	}
	return text
}

func addLogGroup(w dialect.Writer, group schema.LogGroup) []dialect.Statement {
	if group.Kind != schema.LogColumns {
		group = schema.LogGroup{Kind: group.Kind} // Oracle names such a group itself
	}
	action := "ADD SUPPLEMENTAL LOG " + logGroup(w, group)
	return []dialect.Statement{w.AlterTable(dialect.BriefLock, action, change.AddLogGroup{Group: group})}
}

func dropLogGroup(w dialect.Writer, group schema.LogGroup) []dialect.Statement {
	dropped := schema.LogGroup{Name: group.Name, Kind: group.Kind}
	action := "DROP SUPPLEMENTAL LOG " + logGroup(w, dropped)
	return []dialect.Statement{w.AlterTable(dialect.BriefLock, action, change.DropLogGroup{Group: dropped})}
}

// setLogging writes a statement for each setting that is to be on. It turns none off.
func setLogging(w dialect.Writer, wanted schema.Logging) []dialect.Statement {
	const supplementalHazard = "waits for open transactions; on RDS use rdsadmin.rdsadmin_util.alter_supplemental_logging"

	var statements []dialect.Statement
	if wanted.Archive == schema.On {
		op := change.SetLogging{Logging: schema.Logging{Archive: schema.On}}
		archive := w.Statement("needs a restart into MOUNT", "ALTER DATABASE ARCHIVELOG", op)
		archive.Manual = true
		statements = append(statements, archive)
	}
	if wanted.Force == schema.On {
		op := change.SetLogging{Logging: schema.Logging{Force: schema.On}}
		statements = append(statements, w.Statement("", "ALTER DATABASE FORCE LOGGING", op))
	}

	for _, clause := range supplementalClauses(wanted.Database) {
		op := change.SetLogging{Logging: schema.Logging{Database: clause.turnsOn}}
		statements = append(statements, w.Statement(supplementalHazard, "ALTER DATABASE "+clause.sql, op))
	}
	for _, clause := range supplementalClauses(wanted.PDB) {
		op := change.SetLogging{Logging: schema.Logging{PDB: clause.turnsOn}}
		statements = append(statements, w.Statement(supplementalHazard, "ALTER PLUGGABLE DATABASE "+clause.sql, op))
	}
	return statements
}

// supplementalClause adds one kind of supplemental logging to a database.
type supplementalClause struct {
	sql     string
	turnsOn schema.Supplemental
}

func supplementalClauses(wanted schema.Supplemental) []supplementalClause {
	var clauses []supplementalClause
	add := func(columns string, turnsOn schema.Supplemental) {
		turnsOn.Minimal = schema.On // every kind implies it
		clauses = append(clauses, supplementalClause{sql: "ADD SUPPLEMENTAL LOG DATA" + columns, turnsOn: turnsOn})
	}

	if wanted.Minimal == schema.On {
		add("", schema.Supplemental{})
	}
	if wanted.PrimaryKey == schema.On {
		add(" (PRIMARY KEY) COLUMNS", schema.Supplemental{PrimaryKey: schema.On})
	}
	if wanted.Unique == schema.On {
		add(" (UNIQUE) COLUMNS", schema.Supplemental{Unique: schema.On})
	}
	if wanted.ForeignKey == schema.On {
		add(" (FOREIGN KEY) COLUMNS", schema.Supplemental{ForeignKey: schema.On})
	}
	if wanted.All == schema.On {
		add(" (ALL) COLUMNS", schema.Supplemental{All: schema.On})
	}
	return clauses
}

// schemaCommand is GoldenGate's, since no SQL sets the logging of a schema.
func schemaCommand(level schema.SchemaLogging) string {
	command := "ADD SCHEMATRANDATA " + quote(level.Schema)
	switch {
	case level.All == schema.On:
		return command + " ALLCOLS"
	case level.PrimaryKey == schema.On:
		return command
	}
	return ""
}
