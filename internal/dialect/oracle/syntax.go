package oracle

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Syntax is Oracle's DDL, as SQL*Plus reads it.
var Syntax = &ddl.Syntax{
	Transcript: readSpool,
	Fold:       ddl.UpperCase,
	Lexicon: ddl.Lexicon{
		HashInNames:  true,
		ChosenQuotes: true,
	},
	Scripting: ddl.Scripting{
		Command:         readSQLPlusCommand,
		Terminator:      readLoneSlash,
		StartsStatement: startsStatement,
		BlockVerbs:      blockVerbs,
		RoutineKinds:    ddl.NewWords("TYPE JAVA"),
		EndsCode:        endsPLSQL,
		VariableMark:    defaultDefineMark,
		Variable:        substitutionVariable,
	},
	Wrapping: wrapping,
	Traits: ddl.Traits{
		PartsHaveOwners:   true,
		DescIsFunction:    true,
		ViewsAreLogged:    true,
		JSONChecksAreLax:  true,
		PluralConstraints: true,
		UntypedColumns:    true,
		NotNullIsCheck:    true,
		DefaultCollation:  "USING_NLS_COMP",
	},
	Keywords: ddl.Keywords{
		Modifiers: ddl.NewWords(`EDITIONABLE NONEDITIONABLE EDITIONING NOFORCE PRIVATE SHARED AND RESOLVE COMPILE
			MULTIVALUE SHARDED DUPLICATED IMMUTABLE BLOCKCHAIN BIGFILE SMALLFILE`),
		ColumnOptions: ddl.NewWords("ENCRYPT DECRYPT ANNOTATIONS"),
	},
	NoBearing: noBearing,
	Code:      plsql,
	Grammar: ddl.Grammar{
		Statement:          readStatement,
		Drop:               readDrop,
		Create:             skipLOBIndex,
		Alter:              readAlterDatabase,
		Setting:            readSetting,
		DatabaseOption:     readDatabaseOption,
		AfterTableName:     skipSharing,
		TableItem:          readTableItem,
		TableOption:        readTableOption,
		ColumnOption:       readColumnOption,
		IndexOption:        readIndexOption,
		Action:             readAction,
		AddItem:            readAddedItem,
		AtAction:           atAction,
		PartitioningClause: readPartitioningClause,
		PartitionClause:    readPartitionClause,
		BoundFunction:      dialect.EvaluateToDate,
	},
	Behavior: change.Behavior{
		AdoptsIndexes:       true,
		NotNullIsCheck:      true,
		InvisibleLosesPlace: true,
		KeyLendsNotNull:     true,
		RestatesKeys:        true,
	},
	Type:         readTypeOrRef,
	FinishColumn: finishColumn,
	FinishTable:  finishTable,
}

// readTypeOrRef takes the object type after REF as part of the type's name.
func readTypeOrRef(p *ddl.Parser, spec ddl.TypeSpec, c *schema.Column) {
	if spec.Name == "REF" {
		spec.Path = []string{"REF " + p.QualifiedName().Name}
	}
	parseType(p, spec, c)
}

func finishColumn(_ *schema.Table, c *schema.Column) {
	switch {
	case strings.Contains(c.Default, "ISEQ$$_"): // how Navicat exports an identity column
		c.Default = ""
		c.Identity = schema.IdentityByDefault
		c.NotNull = true
	case c.Default == "''": // the empty string is NULL
		c.Default = ""
	}
}

// finishTable makes a table NOLOGGING if any of its partitions is, as a live read does.
func finishTable(t *schema.Table) {
	for level := range catalog.Levels(t.Partitioning) {
		for i := range level.Partitions {
			part := &level.Partitions[i]
			t.Unlogged = t.Unlogged || part.Unlogged
			part.Unlogged = false
		}
	}
}
