package mysql

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

func newExact(syntax *ddl.Syntax) *dialect.Exact {
	return &dialect.Exact{
		Language: definition.Language{
			Syntax: syntax,
			TableOptions: ddl.NewWords(`ROW_FORMAT KEY_BLOCK_SIZE COMPRESSION PAGE_COMPRESSED PAGE_COMPRESSION_LEVEL ENCRYPTED
				STATS_PERSISTENT STATS_AUTO_RECALC STATS_SAMPLE_PAGES MAX_ROWS MIN_ROWS AVG_ROW_LENGTH PACK_KEYS CHECKSUM DELAY_KEY_WRITE`),
			RestrictIsDefault: true,
			SequenceDefaults:  sequenceDefaults,
			Rights:            func(schema.DefinitionKind) []string { return []string{"ALL"} },
			NotCompared: "the order of indexes and of triggers, tablespaces and encryption, the options of single partitions, " +
				"and the rights on databases and routines",
		},
		DumpedOnRequest: []dialect.DumpOption{
			{Flag: "--routines", Kinds: []schema.DefinitionKind{definition.Function, definition.Procedure}},
			{Flag: "--events", Kinds: []schema.DefinitionKind{definition.Event}},
		},
		Prelude:          useDatabase,
		JoinsActions:     true,
		CreateTable:      copyTable,
		ChangeTable:      changeTable,
		ChangePartitions: changePartitions,
		AddColumn:        copyColumn,
		ChangeColumn:     restateColumn,
		AddKey:           copyKey,
		Replace:          replaceDefinition,
		Surround:         underItsMode,
	}
}

// sequenceDefaults are MariaDB's.
func sequenceDefaults(_ string, descends bool) []schema.Setting {
	low := "1"
	high := "9223372036854775806"
	if descends {
		low = "-9223372036854775807"
		high = "-1"
	}
	return []schema.Setting{
		{Name: definition.Increment, Value: "1"},
		{Name: definition.MinValue, Value: low},
		{Name: definition.MaxValue, Value: high},
		{Name: definition.Start},
		{Name: definition.Cache, Value: "1000"},
		{Name: definition.Cycle, Value: definition.No},
	}
}

// useDatabase is for the names that a view leaves bare.
func useDatabase(_ dialect.Writer, databases []string) []dialect.Statement {
	if len(databases) != 1 || databases[0] == "" {
		return nil
	}
	return dialect.One("", "USE %s", Quote(databases[0]))
}

// terminate gives code a delimiter that it does not have in it.
func terminate(statement string) string {
	if !strings.Contains(statement, ";") || !ddl.Contains(ddl.Tokenize(Syntax, statement), ";") {
		return ""
	}
	delimiter := "//"
	for strings.Contains(statement, delimiter) {
		delimiter += "/"
	}
	return "DELIMITER " + delimiter + "\n" + statement + "\n" + delimiter + "\nDELIMITER ;"
}

// replaceDefinition keeps the definer, whose rights the object runs with.
func replaceDefinition(w dialect.Writer, old, wanted *schema.Definition, _ []string) []dialect.Statement {
	definer := ""
	if old.Owner != "" {
		definer = "DEFINER = " + w.Expression(old.Owner)
	}
	if wanted.Kind == definition.View {
		statements := w.Define(wanted, "OR REPLACE")
		statements[0].SQL = withDefiner(statements[0].SQL, definer)
		return statements
	}

	drop := w.Drop(old)
	drop.Hazard = "it is missing until the next statement has run"
	if definition.IsRoutine(old.Kind) {
		drop.Hazard += ", and the rights on it have to be granted again"
	}
	return append([]dialect.Statement{drop}, w.Define(wanted, definer)...)
}

var beforeSecurity = regexp.MustCompile(`(?i)^CREATE OR REPLACE (ALGORITHM ?= ?\w+ )?`)

// withDefiner puts a view's definer between its algorithm and its security.
func withDefiner(create, definer string) string {
	head := beforeSecurity.FindString(create)
	if definer == "" || head == "" {
		return create
	}
	return head + definer + " " + create[len(head):]
}

// underItsMode makes code under the modes that it has on the source, since it keeps those of its session.
func underItsMode(_ dialect.Writer, d *schema.Definition, create dialect.Statement) []dialect.Statement {
	at := slices.IndexFunc(d.Settings, func(setting schema.Setting) bool { return setting.Name == definition.SQLMode })
	if d.Kind == definition.View || d.Kind == definition.Sequence {
		return []dialect.Statement{create}
	}
	mode := "@@GLOBAL.sql_mode"
	if at >= 0 {
		mode = Literal(d.Settings[at].Value)
	}
	before := dialect.One("", "SET SESSION sql_mode = %s", mode)
	after := dialect.Statement{SQL: "SET SESSION sql_mode = 'STRICT_ALL_TABLES'"}

	if d.Kind == definition.Event {
		zone := "@@GLOBAL.time_zone"
		if own := definition.ValueOf(d.Settings, definition.TimeZone); own != "" {
			zone = Literal(own)
		}
		before[0].SQL += ", time_zone = " + zone
		after.SQL += ", time_zone = '+00:00'"
	}
	// MariaDB keeps a trigger's text, and a dump that names the database could be loaded into no other.
	if d.Kind == definition.Trigger && d.Schema != "" {
		const names = 2
		create.SQL = strings.Replace(create.SQL, Quote(d.Schema)+".", "", names)
		before = append(dialect.One("", "USE %s", Quote(d.Schema)), before...)
	}
	return append(before, create, after)
}
