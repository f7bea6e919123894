package mysql

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// Syntax is MySQL's DDL, as the mysql client reads it.
var Syntax = &ddl.Syntax{
	Transcript: ReadTranscript,
	Lexicon: ddl.Lexicon{
		Backticks:         true,
		DigitsStartNames:  true,
		DoubleQuotedText:  true,
		EscapesInStrings:  true,
		HashComments:      true,
		DashesNeedBlank:   true,
		ExecutableComment: openingOfVersionedComment,
	},
	Scripting: ddl.Scripting{
		Command:              readClientCommand,
		Terminator:           readGo,
		FollowSettings:       followSettings,
		CommandsInStatements: true,
		Dumps:                dumps,
	},
	Traits: ddl.Traits{
		DatabaseIsSchema:    true,
		LikeCopiesKeys:      true,
		CaseBlindCollations: true,
		KeysLookLikeIndexes: true,
		PrefixLengths:       true,
		OrdersActions:       true,
		ModifyRestates:      true,
		IgnoresCascade:      true,
	},
	Keywords: ddl.Keywords{
		ColumnOptions: ddl.NewWords("COLUMN_FORMAT"),
		KeyKinds:      ddl.NewWords("CHECK INDEX KEY"),
	},
	NoBearing: ddl.NoBearing{
		Clauses: clausesOfNoBearing,
		Statements: ddl.NewWords(`ANALYZE CHANGE CHECK DEALLOCATE DESC DESCRIBE DO EXECUTE FLUSH INSTALL LOAD LOCK OPTIMIZE
			PURGE RELEASE REPAIR REPLACE RESET SHOW STOP SYSTEM UNLOCK`),
		Objects: ddl.NewWords(`AGGREGATE EVENT INSTANCE LIBRARY LOGFILE PACKAGE PREPARE RESOURCE SEQUENCE SERVER SPATIAL
			TABLESPACE UNDO`),
	},
	Code: storedPrograms,
	Grammar: ddl.Grammar{
		Create:         readCreateTemporary,
		Alter:          readAlter,
		Drop:           readDropTemporary,
		Setting:        readSetting,
		AfterTableName: skipLockWait,
		TableItem:      readTableIndex,
		ColumnOption:   readColumnOption,
		Action:         readAction,
		AddItem:        readAddedIndex,
		BoundFunction:  evaluateDateFunction,
	},
	Behavior: change.Behavior{
		CaseBlindColumns:        true,
		UniqueIsIndex:           true,
		IndexesForeignKeys:      true,
		IgnoresPrimaryKeyName:   true,
		KeepsKeysToDroppedTable: true,
		MayIgnoreTableCase:      true,
		ShrinksIndexes:          true,
		NameKey:                 nameKey,
		InheritDefaults:         inheritCharset,
		ConvertColumn:           widenConvertedText,
		NormalizeTable:          NormalizeTable,
	},
	Type:         parseType,
	FinishColumn: expandSerial,
	NewState:     newTemporaryTables,
}

// mariaDBSyntax is Syntax, with what MariaDB does otherwise.
var mariaDBSyntax = newMariaDBSyntax()

func newMariaDBSyntax() *ddl.Syntax {
	syntax := *Syntax
	return &syntax
}

// expandSerial spells out the type SERIAL, which parseType leaves in upper case because it brings a key.
func expandSerial(t *schema.Table, c *schema.Column) {
	if c.Type == "SERIAL" {
		c.Type = "bigint unsigned"
		addUniqueKey(t, c.Name)
	}
}

func addUniqueKey(t *schema.Table, column string) {
	t.Constraints = append(t.Constraints, schema.Constraint{Kind: schema.Unique, Columns: []string{column}})
}

// nameKey names a key as the server does: t_ibfk_1, t_chk_1, or for an index its first column, then a_2.
func nameKey(t *schema.Table, kind schema.ConstraintKind, columns []string) string {
	base := "functional_index"
	switch {
	case kind == schema.PrimaryKey:
		return "PRIMARY"
	case kind == schema.ForeignKey:
		base = t.Name + "_ibfk"
	case kind == schema.Check:
		base = t.Name + "_chk"
	case len(columns) > 0:
		base = columns[0]
	}

	name := base + "_1"
	if isIndex := kind == ""; isIndex {
		name = base
	}
	for n := 2; hasKeyNamed(t, name); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	return name
}

func hasKeyNamed(t *schema.Table, name string) bool {
	return slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool { return k.Name == name }) ||
		slices.ContainsFunc(t.Indexes, func(x schema.Index) bool { return strings.EqualFold(x.Name, name) })
}

// NormalizeTable gives DDL and a live read one form.
func NormalizeTable(t *schema.Table) {
	t.Charset, t.Collation = completeCharset(t.Charset, t.Collation)
	if strings.EqualFold(t.Storage, "InnoDB") {
		t.Storage = ""
	}

	t.Constraints = slices.DeleteFunc(t.Constraints, func(k schema.Constraint) bool {
		c := columnCheckedAsJSON(t, k)
		if c == nil {
			return false
		}
		c.Type = "json"
		c.Charset = ""
		c.Collation = ""
		return true
	})

	// These come and go with a run of pt-online-schema-change.
	t.Triggers = slices.DeleteFunc(t.Triggers, func(g schema.Trigger) bool { return strings.HasPrefix(g.Name, "pt_osc_") })
}

var jsonCheck = regexp.MustCompile("(?i)^json_valid\\(`?(.+?)`?\\)$")

// columnCheckedAsJSON recognises MariaDB's JSON, which is LONGTEXT with a check. It returns nil for any other constraint.
func columnCheckedAsJSON(t *schema.Table, k schema.Constraint) *schema.Column {
	if k.Kind != schema.Check {
		return nil
	}
	match := jsonCheck.FindStringSubmatch(k.Expression)
	if match == nil {
		return nil
	}
	c := t.Column(match[1])
	if c == nil || c.Type != "longtext" {
		return nil
	}
	return c
}

// binaryCollationSuffix is all that the attribute BINARY says of a collation, until the character set is known.
const binaryCollationSuffix = "_bin"

var toBinaryType = strings.NewReplacer("char", "binary", "text", "blob")

// inheritCharset gives a column its table's character set and collation, unless it has its own.
func inheritCharset(t *schema.Table, c *schema.Column) {
	if !isText(c.Type) {
		c.Charset = ""
		c.Collation = ""
		return
	}

	c.Charset, c.Collation = completeCharset(c.Charset, c.Collation)
	if c.Charset == "" {
		charset, collation := completeCharset(t.Charset, t.Collation)
		c.Charset = charset
		c.Collation = cmp.Or(c.Collation, collation)
	}
	if c.Collation == binaryCollationSuffix {
		c.Collation = cmp.Or(c.Charset, "utf8mb4") + binaryCollationSuffix
	}

	// Text in the character set binary is bytes.
	hasLabels := strings.HasPrefix(c.Type, "enum") || strings.HasPrefix(c.Type, "set")
	if c.Charset == "binary" && !hasLabels {
		c.Type = toBinaryType.Replace(c.Type)
		c.Charset = ""
		c.Collation = ""
	}
}

// widenConvertedText gives a TEXT the next size, so that it holds as many characters as before.
func widenConvertedText(c *schema.Column, oldCharset string) {
	size, isLOB := strings.CutSuffix(c.Type, "text")
	if !isLOB || size == "long" {
		return
	}
	if charsets.Resolve(c.Charset).MaxWidth > charsets.Resolve(oldCharset).MaxWidth {
		c.Type = lobSizes[slices.Index(lobSizes, size)+1] + "text"
	}
}
