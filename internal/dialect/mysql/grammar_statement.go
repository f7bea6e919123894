package mysql

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
)

// statementsOfNoBearing are the statements of MySQL and MariaDB that change no table, and whose first word does not tell.
var statementsOfNoBearing = ddl.NewClauses(`
	CHECK|CHECKSUM TABLE|TABLES|VIEW <rest>
	LOAD DATA|XML|INDEX <rest>
	CACHE INDEX <rest>
	LOCK|UNLOCK TABLE|TABLES|INSTANCE <rest>
	RELEASE SAVEPOINT <rest>
	GET [CURRENT|STACKED] DIAGNOSTICS <rest>
	XA START|BEGIN|END|PREPARE|COMMIT|ROLLBACK|RECOVER <rest>
	INSTALL|UNINSTALL PLUGIN|COMPONENT|SONAME <rest>
	CHANGE MASTER|REPLICATION <rest>
	STOP SLAVE|REPLICA|ALL|GROUP_REPLICATION <rest>
	PURGE BINARY|MASTER LOGS <rest>
	BACKUP STAGE|LOCK|UNLOCK <rest>
	CLONE LOCAL DATA <rest>
	( SELECT <rest>`)

func readStatement(p *ddl.Parser) bool {
	switch {
	case p.Is("IMPORT", "TABLE"), p.Is("CLONE", "INSTANCE"):
		p.Fail("it brings in tables that the script does not define; read the database live or from a dump")
	case p.Is("SET", "STATEMENT"):
		for !p.Done() && !p.Is("FOR") {
			p.Skip()
		}
		p.Expect("FOR")
		p.InnerStatement()
	case p.Accept("RENAME", "TABLE"), p.Accept("RENAME", "TABLES"):
		readRenames(p)
	default:
		return false
	}
	return true
}

func readRenames(p *ddl.Parser) {
	optional := p.Accept("IF", "EXISTS")
	p.Each(func() {
		p.Table = p.QualifiedName()
		skipLockWait(p)
		p.Expect("TO")
		p.EmitOptional(change.RenameTable{To: p.NewTableName()}, optional)
	})
	if !p.Done() {
		p.FailAtClause("RENAME TABLE")
	}
}

func readDrop(p *ddl.Parser) bool {
	if p.Is("INDEX") && !ddl.Contains(p.Rest(), "ON") {
		p.Fail("the server refuses a DROP INDEX that has no table; write DROP INDEX name ON table")
	}
	return readDropTemporary(p)
}

func readCreate(p *ddl.Parser, modifiers ddl.Modifiers) bool {
	if modifiers.Has("REPLACE") && p.IsAny("DATABASE", "SCHEMA") {
		p.EmitOptional(change.DropSchema{Name: p.Sub(p.Rest()[1:]).Name()}, true)
		p.DefineSchema()
		return true
	}
	return readCreateTemporary(p, modifiers)
}
