package postgres

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

func readStatement(p *ddl.Parser) bool {
	switch {
	case p.AcceptAny("SELECT", "CALL"):
		p.Accept("PG_CATALOG", ".")
		readSetConfig(p)
		readAddGeometryColumn(p)
		readSelectInto(p)
		p.RunCalls()
	case p.Is("DO"):
		readDo(p)
	case p.Is("IMPORT", "FOREIGN"):
	default:
		return readTransaction(p)
	}
	return true
}

// readDo reads an anonymous block, whose code is in a string.
func readDo(p *ddl.Parser) {
	for _, t := range p.Rest() {
		if t.Kind == ddl.String {
			p.Block(p.TokensIn(t))
			return
		}
	}
	p.Block(p.Rest())
}

// readSelectInto refuses the other way to write CREATE TABLE AS, unless the table is temporary.
func readSelectInto(p *ddl.Parser) {
	into := ddl.IndexOf(p.Rest(), "INTO")
	if into < 0 {
		return
	}
	p.Advance(into + 1)

	temporary := p.AcceptAny("TEMP", "TEMPORARY")
	p.Accept("UNLOGGED")
	p.Accept("TABLE")
	p.Table = p.QualifiedName()
	if !temporary {
		p.FailFromQuery()
	}
	p.Emit(change.Declare{})
}

func readCreate(p *ddl.Parser, _ ddl.Modifiers) bool {
	switch {
	case p.Accept("TYPE"):
		readCreateType(p)
	case p.Accept("DOMAIN"):
		readCreateDomain(p)
	case p.Accept("PUBLICATION"):
		readPublication(p, change.CreatePublication, p.Name())
	default:
		return false
	}
	return true
}

func readAlter(p *ddl.Parser) bool {
	switch {
	case p.Accept("TYPE"):
		readAlterType(p)
	case p.Accept("DOMAIN"):
		readAlterDomain(p)
	case p.Accept("PUBLICATION"):
		readAlterPublication(p)
	case p.Is("TABLE", "ALL", "IN"): // it moves tables between tablespaces
	case p.Is("SCHEMA") && p.Ahead(2).Is("RENAME"):
		p.Fail("driftcheck does not follow a schema to a new name; read the database live or from a dump")
	default:
		return false
	}
	return true
}

func readDrop(p *ddl.Parser) bool {
	switch {
	case p.EndsInCascade() && p.AcceptAny("FUNCTION", "ROUTINE"):
		readDropFunctions(p)
	case p.Accept("PUBLICATION"):
		readDropPublications(p)
	case p.Is("FOREIGN", "DATA", "WRAPPER"):
	default:
		return false
	}
	return true
}

func readDatabaseOption(p *ddl.Parser, database *change.CreateSchema) bool {
	if !p.Accept("ENCODING") {
		return false
	}
	database.Charset = p.Value()
	return true
}

func readInherits(p *ddl.Parser, d *ddl.TableDefinition) bool {
	if !p.Accept("INHERITS") {
		return false
	}
	p.List(func() { d.Inherits = append(d.Inherits, p.QualifiedName()) })
	return true
}

// skipColumnOption consumes a clause that has no bearing.
func skipColumnOption(p *ddl.Parser, _ *ddl.ColumnDefinition) bool {
	switch {
	case p.Accept("COMPRESSION"):
		p.Value()
	case p.Accept("OPTIONS"):
		p.Group()
	default:
		return false
	}
	return true
}

func readAction(p *ddl.Parser) bool {
	switch {
	case p.Accept("ATTACH", "PARTITION"):
		p.Emit(change.Attach{Child: p.QualifiedName(), Partition: readPartitionBound(p)})
	case p.Accept("DETACH", "PARTITION"):
		p.Emit(change.Detach{Child: p.QualifiedName()})
		p.AcceptAny("CONCURRENTLY", "FINALIZE")
	case p.Accept("VALIDATE", "CONSTRAINT"):
		p.Emit(change.AlterKey{Key: change.Key{Name: p.Name()}, NotValidated: new(false)})
	case p.Accept("REPLICA", "IDENTITY"):
		p.Emit(change.SetTable{ReplicaIdentity: readReplicaIdentity(p)})
	case p.Accept("INHERIT"):
		p.Emit(change.SetTable{Inherit: new(p.QualifiedName())})
	case p.Accept("NO", "INHERIT"):
		p.Emit(change.SetTable{Disinherit: new(p.QualifiedName())})
	case p.Accept("SET", "LOGGED"):
		p.Emit(change.SetTable{Unlogged: new(false)})
	case p.Accept("SET", "UNLOGGED"):
		p.Emit(change.SetTable{Unlogged: new(true)})
	case p.Accept("SET", "SCHEMA"):
		p.Emit(change.RenameTable{To: schema.Name{Schema: p.Name()}})
	default:
		return false
	}
	return true
}

func readReplicaIdentity(p *ddl.Parser) *schema.ReplicaIdentity {
	switch {
	case p.Accept("FULL"):
		return &schema.ReplicaIdentity{Kind: "full"}
	case p.Accept("NOTHING"):
		return &schema.ReplicaIdentity{Kind: "nothing"}
	case p.Accept("USING", "INDEX"):
		return &schema.ReplicaIdentity{Kind: "index", Index: p.Name()}
	}
	p.Expect("DEFAULT")
	return &schema.ReplicaIdentity{}
}
