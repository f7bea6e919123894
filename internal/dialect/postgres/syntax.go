package postgres

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Syntax is PostgreSQL's DDL, as psql reads it.
var Syntax = &ddl.Syntax{
	Fold:        ddl.LowerCase,
	CutsNamesAt: nameLimit,
	Lexicon: ddl.Lexicon{
		UnicodeNames:   true,
		DollarQuotes:   true,
		EscapeStrings:  true,
		NestedComments: true,
	},
	Scripting: ddl.Scripting{
		Command:         readPsqlCommand,
		Terminator:      readBackslashG,
		StartsStatement: startsStatement,
		SkipRows:        skipRowsOfCopy,
		FollowSettings:  followStringSetting,

		CommandsInStatements:   true,
		BracketsHoldSemicolons: true,
		AtomicBlocksOnly:       true,

		VariableMark:  ":",
		Variable:      psqlVariable,
		Dumps:         dumps,
		CatalogPrefix: "pg_",
	},
	Traits: ddl.Traits{
		OperatorClasses:      true,
		TransactionalDDL:     true,
		QuotedRoutines:       true,
		QueriesGiveOnlyTypes: true,
		EmptyTables:          true,
		DefaultCollation:     "default",
		OrdersActions:        true,
	},
	Keywords: ddl.Keywords{
		Modifiers: ddl.NewWords("UNLOGGED CONSTRAINT TRUSTED PROCEDURAL"),
	},
	NoBearing: ddl.NoBearing{
		Clauses: clausesOfNoBearing,
		Statements: ddl.NewWords(`ANALYSE ANALYZE CHECKPOINT CLUSTER COPY DEALLOCATE DISCARD END EXECUTE LISTEN LOAD LOCK
			NOTIFY REASSIGN REFRESH REINDEX RELEASE RESET SECURITY SHOW VACUUM`),
		Objects: ddl.NewWords(`ACCESS AGGREGATE CAST COLLATION CONVERSION DEFAULT EVENT EXTENSION FOREIGN GROUP LANGUAGE
			LARGE OPERATOR OWNED POLICY ROUTINE RULE SEQUENCE SERVER STATISTICS SUBSCRIPTION SYSTEM
			TABLESPACE TEXT TRANSFORM`),
	},
	Grammar: ddl.Grammar{
		Statement:       readStatement,
		Create:          readCreate,
		Alter:           readAlter,
		Drop:            readDrop,
		Setting:         readSetting,
		DatabaseOption:  readDatabaseOption,
		TableBody:       readPartitionOf,
		TableOption:     readInherits,
		ColumnOption:    skipColumnOption,
		TriggerClause:   readTriggerFunction,
		Action:          readAction,
		PartitionClause: readForValues,
		BoundFunction:   dialect.EvaluateToDate,
	},
	Behavior: change.Behavior{
		DefaultSchema:         defaultSchema,
		PartitionsAreTables:   true,
		RenamesAnyRelation:    true,
		NamesNotNull:          true,
		MergesRestatedColumns: true,
		QuoteName:             quote,
		NameKey:               nameKey,
	},
	Type:     parseType,
	NewState: newScriptState,
}

// keySuffixes end the names that the server makes. An index has no kind.
var keySuffixes = map[schema.ConstraintKind]string{
	schema.PrimaryKey: "pkey",
	schema.Unique:     "key",
	schema.ForeignKey: "fkey",
	schema.Check:      "check",
	schema.Exclusion:  "excl",
	"":                "idx",
}

// nameKey makes the names that migrations rely on, such as orders_pkey. A name that is taken gets a number.
func nameKey(t *schema.Table, kind schema.ConstraintKind, columns []string) string {
	if kind == schema.PrimaryKey || kind == schema.Check && len(columns) > 1 {
		columns = nil
	}
	middle := strings.Join(columns, "_")

	name := fitKeyName(t.Name, middle, keySuffixes[kind])
	for n := 1; hasKeyNamed(t, name); n++ {
		name = fitKeyName(t.Name, middle, keySuffixes[kind]+strconv.Itoa(n))
	}
	return name
}

// fitKeyName joins the parts of a name. Like the server, it shortens the longer of the first two until all fit.
func fitKeyName(table, columns, suffix string) string {
	for {
		name := table + "_" + suffix
		if columns != "" {
			name = table + "_" + columns + "_" + suffix
		}

		switch {
		case len(name) <= nameLimit:
			return strings.ToValidUTF8(name, "")
		case len(table) > len(columns):
			table = table[:len(table)-1]
		default:
			columns = columns[:len(columns)-1]
		}
	}
}

func hasKeyNamed(t *schema.Table, name string) bool {
	return slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool { return k.Name == name }) ||
		slices.ContainsFunc(t.Indexes, func(x schema.Index) bool { return x.Name == name })
}
