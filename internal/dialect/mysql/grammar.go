package mysql

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func readAlter(p *ddl.Parser) bool {
	switch {
	case p.Accept("IGNORE", "TABLE"), p.Accept("ONLINE", "TABLE"):
		p.AlterTable()
	case p.IsAny("DATABASE", "SCHEMA"):
		p.DefineSchema()
	case p.IsAny("DEFINER", "ALGORITHM"): // of a view or an event
	default:
		return false
	}
	return true
}

// readSetting follows the server's binlog settings. A session's own hold only for the script.
func readSetting(p *ddl.Parser, setting ddl.Setting) bool {
	if setting.Scope == "" || setting.Scope == "SESSION" {
		return false
	}

	switch setting.Name {
	case "BINLOG_FORMAT":
		p.Emit(change.SetLogging{Logging: schema.Logging{BinlogFormat: strings.ToUpper(p.Value())}})
	case "BINLOG_ROW_IMAGE":
		p.Emit(change.SetLogging{Logging: schema.Logging{BinlogRowImage: strings.ToUpper(p.Value())}})
	default:
		return false
	}
	return true
}

// skipLockWait passes over how long MariaDB's ALTER TABLE waits for its lock.
func skipLockWait(p *ddl.Parser) {
	if p.Accept("WAIT") {
		p.Int()
	} else {
		p.Accept("NOWAIT")
	}
}

func readTableIndex(p *ddl.Parser, t *schema.Table) bool {
	if !atIndex(p) {
		return false
	}
	index, _ := readIndex(p)
	t.Indexes = append(t.Indexes, index)
	return true
}

func readAddedIndex(p *ddl.Parser) bool {
	if !atIndex(p) {
		return false
	}
	index, optional := readIndex(p)
	p.EmitOptional(change.AddIndex{Index: index, Wording: p.Wording()}, optional)
	return true
}

func atIndex(p *ddl.Parser) bool {
	if p.Is("VECTOR") { // not reserved, so a column may have that name
		return p.Ahead(1).IsAny("KEY", "INDEX")
	}
	return p.IsAny("KEY", "INDEX", "FULLTEXT", "SPATIAL")
}

func readIndex(p *ddl.Parser) (index schema.Index, optional bool) {
	method := strings.ToLower(p.OneOf("FULLTEXT", "SPATIAL", "VECTOR"))
	p.AcceptAny("KEY", "INDEX")

	var key ddl.KeyDefinition
	p.KeyParts(&key)
	p.SkipIndexOptions()
	return schema.Index{Name: key.Name, Method: method, Parts: key.Parts}, key.Optional
}

// readMySQLColumnOption drops a REFERENCES that is written on a column, as the server does before MySQL 9.
func readMySQLColumnOption(p *ddl.Parser, c *ddl.ColumnDefinition) bool {
	if !p.Is("REFERENCES") {
		return readColumnOption(p, c)
	}
	p.Reference()
	return true
}

// readMariaDBColumnOption gives a check that is written on a column that column, of whose definition it is a part.
func readMariaDBColumnOption(p *ddl.Parser, c *ddl.ColumnDefinition) bool {
	if !p.Accept("CHECK") {
		return readColumnOption(p, c)
	}
	p.ColumnKey(c, schema.Constraint{Kind: schema.Check, Expression: p.GroupText()})
	return true
}

func readColumnOption(p *ddl.Parser, c *ddl.ColumnDefinition) bool {
	switch {
	case p.Accept("BINARY"):
		c.Collation = binaryCollationSuffix
	case p.Accept("ASCII"):
		c.Charset = "latin1"
	case p.Accept("UNICODE"):
		c.Charset = "ucs2"
	case p.Accept("KEY"):
		p.ColumnKey(c, schema.Constraint{Kind: schema.PrimaryKey})
	case p.Accept("SERIAL", "DEFAULT", "VALUE"):
		c.Identity = schema.IdentityByDefault
		c.NotNull = true
		addUniqueKey(c.Table, c.Name)
	case p.Accept("SRID"):
		keepClause(c, "SRID "+p.Value())
	case ReadOnUpdate(p, c):
	default:
		return skipColumnOption(p)
	}
	return true
}

// ReadOnUpdate reads a column's ON UPDATE CURRENT_TIMESTAMP, and reports whether it did.
func ReadOnUpdate(p *ddl.Parser, c *ddl.ColumnDefinition) bool {
	if !p.Accept("ON", "UPDATE") {
		return false
	}
	keepClause(c, "ON UPDATE "+ddl.Join(p.Expression()))
	return true
}

// keepClause keeps what a MODIFY of the column must say again.
func keepClause(c *ddl.ColumnDefinition, clause string) {
	c.Clauses = strings.TrimSpace(c.Clauses + " " + clause)
}

// skipColumnOption consumes a clause that has no bearing, and reports whether it did.
func skipColumnOption(p *ddl.Parser) bool {
	switch {
	case p.AcceptAny("COLUMN_FORMAT", "ENGINE_ATTRIBUTE", "SECONDARY_ENGINE_ATTRIBUTE", "REF_SYSTEM_ID"):
		p.Value()
	case p.Accept("COMPRESSED"), p.Accept("NOT", "SECONDARY"):
	case p.Accept("WITH", "SYSTEM", "VERSIONING"), p.Accept("WITHOUT", "SYSTEM", "VERSIONING"):
	default:
		return false
	}
	return true
}

// readMariaDBAction makes a change of an action that forces a copy, since that bears on the statement's other actions.
func readMariaDBAction(p *ddl.Parser) bool {
	isAmongOthers := p.Previous().Is(",") || p.Ahead(2).Is(",")
	togglesKeys := isAmongOthers && (p.Accept("DISABLE", "KEYS") || p.Accept("ENABLE", "KEYS"))
	if togglesKeys || p.Accept("ALGORITHM", "=", "COPY") || p.Accept("ALGORITHM", "COPY") {
		p.Emit(change.SetTable{})
		return true
	}
	return readAction(p)
}

func readAction(p *ddl.Parser) bool {
	switch {
	case p.Accept("CONVERT", "TO"):
		settings := change.SetTable{Convert: true}
		p.TableSettings(&settings)
		if settings.Charset != nil && *settings.Charset == defaultCharset {
			settings.DefaultsOf = new(cmp.Or(p.Session.Schema, p.Table.Schema)) // MySQL means the session's database
		}
		p.Emit(settings)
	case p.Accept("DROP", "FOREIGN", "KEY"):
		optional := p.Accept("IF", "EXISTS")
		p.EmitOptional(change.DropKey{Key: change.Key{Name: p.Name(), Kind: schema.ForeignKey}}, optional)
	case p.Accept("ORDER", "BY"):
		p.SkipItem()
		for atAnotherSortColumn(p) {
			p.Next()
			p.SkipItem()
		}
	default:
		return false
	}
	return true
}

// atAnotherSortColumn tells a comma between the columns of ORDER BY from one before the next action.
func atAnotherSortColumn(p *ddl.Parser) bool {
	afterName := p.Ahead(2)
	endsStatement := len(p.Rest()) == 2
	return p.Is(",") && (endsStatement || afterName.IsAny(",", "ASC", "DESC"))
}

// evaluateDateFunction works out the functions by which a table is partitioned on dates.
func evaluateDateFunction(call ddl.Call) (literal string, known bool) {
	const daySeconds = 24 * 60 * 60

	moment, isTime := value.ParseTime(call.Text)
	if !isTime || call.HasFormat {
		return "", false
	}

	sinceYearZero := moment.Unix() + value.DaysToEpoch*daySeconds
	switch call.Name {
	case "TO_DAYS":
		return strconv.FormatInt(sinceYearZero/daySeconds, 10), true
	case "TO_SECONDS":
		return strconv.FormatInt(sinceYearZero, 10), true
	case "UNIX_TIMESTAMP":
		return strconv.FormatInt(moment.Unix(), 10), true
	case "YEAR":
		return strconv.Itoa(moment.Year()), true
	}
	return "", false
}
