package ddl

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	// irrelevantVerbs start statements that cannot change a table's definition.
	irrelevantVerbs = set(`GRANT REVOKE COMMIT ROLLBACK SAVEPOINT RELEASE START END ABORT BEGIN LOCK UNLOCK FLUSH ANALYZE ANALYSE VACUUM
		REINDEX CLUSTER REFRESH SELECT WITH VALUES COPY INSERT REPLACE UPDATE DELETE MERGE LOAD CALL SHOW EXPLAIN DESC DESCRIBE RESET
		DISCARD SECURITY AUDIT NOAUDIT PURGE OPTIMIZE REPAIR CHECK CHECKPOINT CHANGE STOP INSTALL EXECUTE DEALLOCATE NOTIFY LISTEN
		ASSOCIATE DISASSOCIATE REASSIGN SYSTEM ADMIN GO EXIT QUIT DO PREPARE`)
	// irrelevantObjects can follow CREATE, ALTER or DROP, and are not in the model.
	irrelevantObjects = set(`SEQUENCE SYNONYM FUNCTION PROCEDURE PACKAGE ROUTINE AGGREGATE OPERATOR CAST COLLATION CONVERSION EXTENSION
		LANGUAGE RULE POLICY ROLE USER GROUP PROFILE TABLESPACE DIRECTORY CONTEXT LIBRARY JAVA EVENT SERVER STATISTICS SUBSCRIPTION
		TEXT ACCESS TRANSFORM FOREIGN DEFAULT LARGE CLUSTER DIMENSION OUTLINE EDITION ROLLBACK RESTORE FLASHBACK AUDIT PFILE SPFILE
		CONTROLFILE DISKGROUP RESOURCE LOGFILE SPATIAL INDEXTYPE ANALYTIC ATTRIBUTE HIERARCHY PROPERTY INSTANCE OWNED PREPARE
		DICTIONARY CATALOG SNAPSHOT PLUGGABLE SYSTEM TYPE DOMAIN SCHEMA DATABASE MATERIALIZED VIEW TRIGGER PUBLIC UNDO MLE`)
	createModifiers = set(`OR REPLACE EDITIONABLE NONEDITIONABLE EDITIONING FORCE NO NOFORCE GLOBAL LOCAL PRIVATE TEMPORARY TEMP UNLOGGED
		UNIQUE BITMAP FULLTEXT MULTIVALUE VECTOR SEARCH RECURSIVE CONSTRAINT MATERIALIZED EXTERNAL SHARDED DUPLICATED IMMUTABLE BLOCKCHAIN
		PUBLIC SHARED BIGFILE SMALLFILE TRUSTED PROCEDURAL AND RESOLVE COMPILE ONLINE OFFLINE`)
)

func (p *Parser) statement() {
	location := p.location()
	switch {
	case p.Accept("CREATE"):
		p.create(location)
	case p.Syntax.Client == NoClient && p.Accept("REPLACE", "TABLE"):
		p.createTable(change.CreateTable{Table: &schema.Table{}, Replace: true}, location, false)
	case p.Syntax.Client == NoClient && p.Accept("EXCHANGE", "TABLES"):
		p.exchange()
	case p.Accept("ALTER"):
		p.alterObject()
	case p.Accept("DROP"):
		p.dropObject()
	case p.Accept("COMMENT"):
		p.comment()
	case p.Accept("RENAME"):
		p.renameTables()
	case p.Accept("TRUNCATE"):
		p.Accept("TABLE")
		p.eachTable(change.Truncate{}, p.Accept("IF", "EXISTS"))
	case p.Accept("USE"):
		p.Session.Schema = p.Name()
	case p.Is("SET", "@"):
		p.preparedText()
	case p.Accept("SET"):
		p.setVariable()
	case p.Accept("CALL"), p.Accept("SELECT"):
		p.setConfig()
		p.addGeometryColumn()
		p.selectInto()
		p.calls()
	case p.Syntax.Client == Psql && transactionVerbs[p.keyword()]:
		p.transaction()
	case p.Is("IMPORT", "FOREIGN"), p.Is("BUILD", "INDEX"):
	case p.Syntax.Client == SQLPlus && (p.Is("BEGIN") || p.Is("DECLARE")), p.Is("DO") && p.Syntax.Client == Psql, p.Is("PREPARE"), p.Is("EXECUTE", "IMMEDIATE"):
		p.block()
	case !irrelevantVerbs[p.keyword()]:
		// The text is not repeated, because a stray line may be a password.
		p.Fail("this is not a statement that driftcheck knows; correct it or comment it out")
	}
}

func (p *Parser) create(location schema.Location) {
	var modifiers []string
	for {
		switch word := p.keyword(); {
		case word == "DEFINER" || word == "ALGORITHM" || p.Is("SQL", "SECURITY"):
			for !p.Done() && !routineKinds[p.keyword()] && !p.Is("VIEW") {
				p.Next()
			}
		case createModifiers[word], p.Is("FOREIGN", "TABLE"), p.Is("SPATIAL", "INDEX"):
			modifiers = append(modifiers, p.Next().Text)
		default:
			p.createObject(modifiers, location)
			return
		}
	}
}

func (p *Parser) createObject(modifiers []string, location schema.Location) {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(modifiers, word) })
	}
	switch {
	case p.Accept("TABLE"):
		op := change.CreateTable{Table: &schema.Table{Unlogged: has("UNLOGGED")}, Replace: has("REPLACE")}
		p.createTable(op, location, has("TEMPORARY", "TEMP", "FOREIGN", "EXTERNAL"))
		if has("TEMPORARY") && p.Syntax.Client == MySQLClient {
			p.Session.addTemporary(p.Table)
		}
	case p.Accept("INDEX"):
		x := schema.Index{Unique: has("UNIQUE")}
		if has("BITMAP", "FULLTEXT", "SPATIAL", "VECTOR", "SEARCH") {
			x.Method = strings.ToLower(modifiers[len(modifiers)-1])
		}
		p.createIndex(x)
	case p.Accept("TRIGGER"):
		p.createTrigger()
	case p.OneOf("PROCEDURE", "FUNCTION") != "":
		p.keepRoutine()
	case p.Accept("VIEW"), p.Accept("SEQUENCE"):
		p.Accept("IF", "NOT", "EXISTS")
		if try(func() { p.Table = p.QualifiedName() }) == nil {
			p.emit(change.Declare{}, false)
		}
	case p.Syntax.Client == Psql && p.Accept("TYPE"):
		p.createEnum()
	case p.Syntax.Client == Psql && p.Accept("DOMAIN"):
		p.createDomain()
	case p.Accept("PUBLICATION"):
		p.publication(change.CreatePublication, p.Name())
	case p.Is("DATABASE") && !p.Is("DATABASE", "LINK") || p.Is("SCHEMA"):
		p.createSchema()
	default:
		p.irrelevantObject()
	}
}

func (p *Parser) irrelevantObject() {
	if !irrelevantObjects[p.keyword()] {
		p.Expected("TABLE, INDEX or another kind of object")
	}
}

func (p *Parser) createSchema() {
	isDatabase := p.Next().Is("DATABASE")
	p.Accept("IF", "NOT", "EXISTS")
	var op change.CreateSchema
	if p.Syntax.Backticks && (p.Is("DEFAULT") || mysqlSettings[p.keyword()]) { // ALTER DATABASE may leave the name out
		op.Name = p.Session.Schema
	} else if p.Syntax.Backticks && p.Peek().isName() {
		op.Name = p.Name()
	} else if !isDatabase {
		if slices.ContainsFunc(p.tokens[p.pos:], func(t Token) bool { return t.Is("CREATE") }) {
			p.Fail("objects are created inside CREATE SCHEMA; give each a statement of its own")
		}
		return
	}
	for !p.Done() {
		var settings change.SetTable
		switch {
		case p.Accept("NATIONAL", "CHARACTER", "SET"):
		case p.Accept("ENCODING"):
			op.Charset = p.Value()
		case p.tableSetting(&settings):
			assign(&op.Charset, settings.Charset)
			assign(&op.Collation, settings.Collation)
		default:
			p.Next()
		}
	}
	p.emit(op, false)
}

func (p *Parser) alterObject() {
	p.OneOf("IGNORE", "ONLINE")
	switch {
	case p.Accept("TABLE"):
		p.alterTable()
	case p.Accept("INDEX"):
		optional := p.Accept("IF", "EXISTS")
		op := change.AlterKey{Key: change.Key{Name: p.ownedName()}}
		if p.Accept("RENAME", "TO") {
			op.To = p.Name()
			p.emit(op, optional)
		} else if p.Is("UNUSABLE") || p.Is("REBUILD") {
			op.Disabled = new(p.Is("UNUSABLE"))
			p.emit(op, true)
		}
	case p.Accept("TRIGGER"):
		op := change.AlterTrigger{Name: p.ownedName()}
		if p.Accept("ON") {
			p.Table = p.QualifiedName()
		}
		if p.Is("DISABLE") {
			op.Fires = schema.FiresNever
		} else if p.Accept("RENAME", "TO") {
			op.To = p.Name()
		}
		if p.Is("DISABLE") || p.Is("ENABLE") || op.To != "" {
			p.emit(op, false)
		}
	case p.Accept("SESSION"):
		// One statement may set several parameters.
		for p.Accept("SET"); !p.Done(); p.Next() {
			if p.ahead(1).Is("=") {
				p.Sub(p.tokens[p.pos:]).setVariable()
			}
		}
	case p.Accept("SYSTEM", "SET"):
		p.setVariable()
	case p.Syntax.Client == SQLPlus && (p.Is("DATABASE") || p.Is("PLUGGABLE", "DATABASE")):
		p.alterDatabase()
	case p.Syntax.Client == Psql && p.Accept("TYPE"):
		p.alterType()
	case p.Syntax.Client == Psql && p.Accept("DOMAIN"):
		p.alterDomain()
	case p.Syntax.Client == Psql && p.Is("SCHEMA") && p.ahead(2).Is("RENAME"):
		p.Fail("driftcheck does not follow a schema to a new name; read the database live or from a dump")
	case p.Syntax.Client == MySQLClient && (p.Is("DATABASE") || p.Is("SCHEMA")):
		p.createSchema()
	case p.Accept("PUBLICATION"):
		p.alterPublication()
	case p.Is("DEFINER") || p.Is("ALGORITHM"):
	default:
		p.irrelevantObject()
	}
}

// ownedName reads the name of an index or trigger, which stands for its table.
func (p *Parser) ownedName() string {
	name := p.QualifiedName()
	p.Table = schema.Name{Schema: name.Schema}
	return name.Name
}

func (p *Parser) eachTable(op change.Op, optional bool) {
	for more := true; more; more = p.Accept(",") {
		p.Accept("ONLY")
		p.Table = p.QualifiedName()
		p.emit(op, optional)
	}
}

func (p *Parser) renameTables() {
	if p.Is("USER") {
		return
	}
	p.OneOf("TABLE", "TABLES")
	for more := true; more; more = p.Accept(",") {
		p.Table = p.QualifiedName()
		p.Expect("TO")
		p.renameTable()
	}
}

func (p *Parser) comment() {
	p.Expect("ON")
	kind := p.OneOf("TABLE", "COLUMN")
	if kind == "" {
		return
	}
	path := p.path()
	p.Expect("IS")
	text := ""
	for !p.Done() && p.Peek().Kind == String {
		text += p.Next().Text
	}
	if p.Accept("NULL"); !p.Done() {
		p.Expected("a semicolon")
	}
	if last := len(path) - 1; kind == "COLUMN" && last > 0 {
		p.Table = p.qualify(path[:last])
		p.emit(change.AlterColumn{Name: path[last], Comment: &text}, false)
	} else {
		p.Table = p.qualify(path)
		p.emit(change.SetTable{Comment: &text}, false)
	}
}

// ParseOp reads a statement that a catalog printed, which makes one change of a known kind.
func ParseOp[Op change.Op](syntax *Syntax, statement string) (op Op, err error) {
	p := newParser(syntax, statement)
	err = try(func() {
		found := false
		if p.statement(); len(p.changes) > 0 {
			op, found = p.changes[0].Op.(Op)
		}
		if !found {
			p.Fail("its definition has an unexpected form")
		}
	})
	return op, err
}
