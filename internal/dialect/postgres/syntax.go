package postgres

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
)

var lexicon = ddl.Lexicon{
	UnicodeNames:   true,
	DollarQuotes:   true,
	EscapeStrings:  true,
	NestedComments: true,
}

// Syntax is PostgreSQL's DDL, as psql reads it.
var Syntax = &ddl.Syntax{
	Fold:        ddl.LowerCase,
	CutsNamesAt: nameLimit,
	Lexicon:     lexicon,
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
	},
	Keywords: ddl.Keywords{
		Modifiers: ddl.NewWords("UNLOGGED CONSTRAINT TRUSTED PROCEDURAL"),
	},
	NoBearing: ddl.NoBearing{
		Clauses: clausesOfNoBearing,
		Statements: ddl.NewWords(`ANALYSE ANALYZE CHECKPOINT CLOSE CLUSTER COPY DEALLOCATE DECLARE EXECUTE FETCH LISTEN LOAD LOCK
			MOVE NOTIFY REFRESH REINDEX RELEASE SECURITY SHOW TABLE UNLISTEN VACUUM`),
		Objects: ddl.NewWords(`ACCESS AGGREGATE CAST CONVERSION DEFAULT EVENT FOREIGN GROUP LANGUAGE LARGE OPERATOR POLICY
			PROCEDURAL ROUTINE RULE SERVER STATISTICS SYSTEM TABLESPACE TEXT TRANSFORM`),
	},
	Code: plpgsql,
	Grammar: ddl.Grammar{
		Statement:       readStatement,
		Create:          readCreate,
		Alter:           readAlter,
		Drop:            readDrop,
		Setting:         readSetting,
		DatabaseOption:  readDatabaseOption,
		TableBody:       readTableBody,
		TableItem:       readTableItem,
		QueryColumns:    queryColumns,
		TableOption:     readInherits,
		ColumnOption:    readColumnOption,
		TriggerClause:   readTriggerFunction,
		Action:          readAction,
		PartitionClause: readForValues,
		BoundFunction:   dialect.EvaluateToDate,
	},
	Behavior: change.Behavior{
		TemporarySchema:       temporarySchema,
		DefaultSchema:         defaultSchema,
		PartitionsAreTables:   true,
		RenamesAnyRelation:    true,
		NamesNotNull:          true,
		MergesRestatedColumns: true,
		QuoteName:             quote,
		NameKey:               nameKey,
		ExpressionWords:       wordsOfExpression,
	},
	Type:         parseType,
	FinishColumn: mergeKeysOfColumn,
	NewState:     newScriptState,
}
