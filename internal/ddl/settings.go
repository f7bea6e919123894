package ddl

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// setVariable follows SET, and keeps the few settings that bear on the model.
func (p *Parser) setVariable() {
	global := p.OneOf("SESSION", "LOCAL", "GLOBAL", "PERSIST") != "SESSION" && p.pos > 1
	name := p.Next().Text
	if p.OneOf("=", "TO") == "" || p.Done() || p.Peek().Kind == Symbol {
		return
	}
	switch name {
	case "CURRENT_SCHEMA":
		p.Session.Schema = p.Name()
	case "SEARCH_PATH":
		for (p.Peek().Text == "$user" || p.Is("PG_CATALOG")) && p.ahead(1).Is(",") && !p.ahead(2).Is("PUBLIC") {
			p.pos += 2
		}
		first := strings.TrimSpace(strings.Split(p.Peek().Text, ",")[0])
		if p.Peek().Kind == Word {
			first = p.Name()
		}
		if p.Session.Schema = first; first == "$user" || first == "default" || first == "pg_catalog" {
			p.Session.Schema = ""
		}
	case "NLS_LENGTH_SEMANTICS":
		p.Session.CharSemantics, p.Session.spellings = strings.EqualFold(p.Value(), "CHAR"), nil
	case "WAL_LEVEL":
		p.emit(change.SetLogging{Logging: schema.Logging{WALLevel: strings.ToLower(p.Value())}}, false)
	case "BINLOG_FORMAT":
		if global {
			p.emit(change.SetLogging{Logging: schema.Logging{BinlogFormat: strings.ToUpper(p.Value())}}, false)
		}
	case "BINLOG_ROW_IMAGE":
		if global {
			p.emit(change.SetLogging{Logging: schema.Logging{BinlogRowImage: strings.ToUpper(p.Value())}}, false)
		}
	}
}

// setConfig follows set_config('search_path', ...), the form that pg_dump writes.
func (p *Parser) setConfig() {
	p.Accept("PG_CATALOG", ".")
	if p.Is("SET_CONFIG", "(") && p.ahead(2).Text == "search_path" && p.ahead(4).Kind == String {
		p.Session.Schema = ""
		p.Sub(Tokenize(p.Syntax, "search_path = "+p.ahead(4).Text)).setVariable()
	}
}

// transaction refuses a rollback of DDL, which only PostgreSQL can do.
func (p *Parser) transaction() {
	s := p.Session
	switch verb := p.Next().Text; {
	case verb == "BEGIN" || verb == "START":
		s.inTransaction = true
	case verb == "SAVEPOINT":
		if s.savepoints == nil {
			s.savepoints = map[string]int{}
		}
		s.savepoints[p.Name()] = s.uncommitted
	case hasWord(p.tokens, "TO"):
		if p.pos = len(p.tokens) - 1; s.uncommitted > s.savepoints[p.Name()] {
			p.Fail(rolledBack)
		}
	default:
		undone := s.uncommitted > 0 && (verb == "ROLLBACK" || verb == "ABORT")
		if s.inTransaction, s.uncommitted = false, 0; undone {
			p.Fail(rolledBack)
		}
	}
}

const rolledBack = "it rolls back DDL, which driftcheck has taken to run; remove that DDL, or read the database live"

var transactionVerbs = set("BEGIN START SAVEPOINT COMMIT END ROLLBACK ABORT")

func (p *Parser) alterDatabase() {
	var logging schema.Logging
	level := &logging.Database
	if p.Is("PLUGGABLE") {
		level = &logging.PDB
	}
	for !p.Done() {
		switch {
		case p.Accept("ARCHIVELOG"):
			logging.Archive = schema.On
		case p.Accept("NOARCHIVELOG"):
			logging.Archive = schema.Off
		case p.Accept("NO", "FORCE", "LOGGING"):
			logging.Force = schema.Off
		case p.Accept("FORCE", "LOGGING"):
			logging.Force = schema.On
		case p.Accept("ADD", "SUPPLEMENTAL", "LOG"):
			level.Minimal = schema.On
			setSupplemental(level, p.logGroups(), schema.On)
		case p.Accept("DROP", "SUPPLEMENTAL", "LOG"):
			groups := p.logGroups()
			if setSupplemental(level, groups, schema.Off); len(groups) == 0 {
				level.Minimal = schema.Off
			}
		default:
			p.Next()
		}
	}
	p.emit(change.SetLogging{Logging: logging}, false)
}

func setSupplemental(level *schema.Supplemental, groups []schema.LogGroup, state schema.State) {
	for _, g := range groups {
		switch g.Kind {
		case schema.LogAll:
			level.All = state
		case schema.LogPrimaryKey:
			level.PrimaryKey = state
		case schema.LogUnique:
			level.Unique = state
		case schema.LogForeignKey:
			level.ForeignKey = state
		}
	}
}

func (p *Parser) logGroups() (groups []schema.LogGroup) {
	if p.Accept("GROUP") {
		g := schema.LogGroup{Name: p.Name(), Kind: schema.LogColumns}
		if p.Is("(") {
			p.List(func() {
				if name := p.Name(); !p.Accept("NO", "LOG") {
					g.Columns = append(g.Columns, name)
				}
			})
		}
		g.Always = p.Accept("ALWAYS")
		return []schema.LogGroup{g}
	}
	if p.Expect("DATA"); !p.Is("(") {
		return nil
	}
	p.List(func() {
		g := schema.LogGroup{}
		switch {
		case p.Accept("ALL"):
			g.Kind = schema.LogAll
		case p.Accept("PRIMARY", "KEY"):
			g.Kind = schema.LogPrimaryKey
		case p.Accept("FOREIGN", "KEY"):
			g.Kind = schema.LogForeignKey
		default:
			p.Expect("UNIQUE")
			p.OneOf("INDEX", "KEY")
			g.Kind = schema.LogUnique
		}
		groups = append(groups, g)
	})
	p.Expect("COLUMNS")
	return groups
}
