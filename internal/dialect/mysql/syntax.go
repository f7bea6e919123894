package mysql

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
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
		LengthCountsBytes:   true,
		CaseBlindCollations: true,
		KeysLookLikeIndexes: true,
		PrefixLengths:       true,
		RenamesIntoSession:  true,
		RefersToSiblings:    true,
		ModifyRestates:      true,
		IgnoresCascade:      true,
	},
	Keywords: ddl.Keywords{
		ColumnOptions: ddl.NewWords("COLUMN_FORMAT"),
		KeyKinds:      ddl.NewWords("CHECK INDEX KEY"),
	},
	NoBearing: ddl.NoBearing{
		Clauses: clausesOfNoBearing,
		Statements: ddl.NewWords(`ANALYZE BINLOG DEALLOCATE DESC DESCRIBE DO EXECUTE FLUSH HANDLER HELP KILL OPTIMIZE
			REPAIR REPLACE RESET RESIGNAL RESTART SHOW SHUTDOWN SIGNAL SYSTEM TABLE`),
		Objects: ddl.NewWords(`AGGREGATE EVENT INSTANCE LIBRARY LOGFILE PACKAGE PREPARE RESOURCE SEQUENCE SERVER SPATIAL
			TABLESPACE UNDO`),
	},
	Code: storedPrograms,
	Grammar: ddl.Grammar{
		Statement:      readStatement,
		Create:         readCreate,
		OrderActions:   orderMySQLActions,
		Alter:          readAlter,
		Drop:           readDrop,
		Setting:        readSetting,
		AfterTableName: skipLockWait,
		TableItem:      readTableIndex,
		ColumnOption:   readMySQLColumnOption,
		Action:         readAction,
		AddItem:        readAddedIndex,
		BoundFunction:  evaluateDateFunction,
	},
	Behavior: change.Behavior{
		CaseBlindColumns:        true,
		UniqueIsIndex:           true,
		KeepsKeysToDroppedTable: true,
		MayIgnoreTableCase:      true,
		ShrinksIndexes:          true,
		NewAmender:              newAmender(schema.MySQL),
		InheritDefaults:         inheritCharset,
		ConvertColumn:           widenConvertedText,
		NormalizeTable:          NormalizeTable,
	},
	Type:         parseType,
	FinishColumn: expandSerial,
	NewState:     newTemporaryTables(schema.MySQL),
}

// mariaDBSyntax is Syntax, with what MariaDB does otherwise.
var mariaDBSyntax = newMariaDBSyntax()

func newMariaDBSyntax() *ddl.Syntax {
	syntax := *Syntax
	syntax.Grammar.ColumnOption = readMariaDBColumnOption
	syntax.Behavior.NewAmender = newAmender(schema.MariaDB)
	syntax.Behavior.NormalizeTable = normalizeMariaDBTable
	syntax.NewState = newTemporaryTables(schema.MariaDB)
	syntax.Grammar.OrderActions = orderActions
	syntax.Grammar.Action = readMariaDBAction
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

// storageEngines gives the name that the server shows for each way to write one. The usual engine has none.
var storageEngines = map[string]string{
	"innodb": "", "innobase": "", "myisam": "MyISAM", "aria": "Aria", "maria": "Aria", "memory": "MEMORY", "heap": "MEMORY",
	"archive": "ARCHIVE", "blackhole": "BLACKHOLE", "csv": "CSV", "federated": "FEDERATED",
}

// NormalizeTable gives DDL and a live read one form.
func NormalizeTable(t *schema.Table) {
	t.Charset, t.Collation = completeCharset(t.Charset, t.Collation)
	if name, isKnown := storageEngines[strings.ToLower(t.Storage)]; isKnown {
		t.Storage = name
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

	for i := range t.Columns {
		normalizeDefault(&t.Columns[i])
		if t.Columns[i].Type == "json" {
			t.Columns[i].Charset = ""
			t.Columns[i].Collation = ""
		}
	}

	// These come and go with a run of pt-online-schema-change.
	t.Triggers = slices.DeleteFunc(t.Triggers, func(g schema.Trigger) bool { return strings.HasPrefix(g.Name, "pt_osc_") })
}

// normalizeMariaDBTable also writes out the zero default that ON UPDATE gives a DATETIME NOT NULL.
func normalizeMariaDBTable(t *schema.Table) {
	NormalizeTable(t)
	for i := range t.Columns {
		c := &t.Columns[i]
		if !c.NotNull || c.Default != "" || !strings.HasPrefix(c.Clauses, "ON UPDATE") {
			continue
		}
		if name, sizes := dialect.SplitType(c.Type); name == "datetime" {
			fraction := strings.TrimSuffix("."+strings.Repeat("0", sizes[0]), ".")
			c.Default = "'0000-00-00 00:00:00" + fraction + "'"
		}
	}
}

var zeroPadding = regexp.MustCompile(`^('(?:[^\\]|\\.)*?)(?:\\0)+'$`)

// normalizeDefault removes a default that is never used, and the zero bytes with which the server fills that of a BINARY(n).
func normalizeDefault(c *schema.Column) {
	switch {
	case c.Default == "":
	case c.Identity != "", c.Generated != "":
		c.Default = ""
	case strings.HasPrefix(c.Type, "binary("):
		c.Default = zeroPadding.ReplaceAllString(c.Default, "$1'")
	}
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

	if strings.HasPrefix(c.Type, "text(") {
		_, sizes := dialect.SplitType(c.Type)
		c.Type = smallestLOB("text", int64(sizes[0])*bytesPerCharacter(c.Charset))
	}

	// Text in the character set binary is bytes.
	hasLabels := strings.HasPrefix(c.Type, "enum") || strings.HasPrefix(c.Type, "set")
	if c.Charset == "binary" && !hasLabels {
		c.Type = toBinaryType.Replace(c.Type)
		c.Charset = ""
		c.Collation = ""
	}
}

func bytesPerCharacter(charset string) int64 {
	if charset == "binary" {
		return 1
	}
	return int64(charsets.Resolve(charset).MaxWidth)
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
