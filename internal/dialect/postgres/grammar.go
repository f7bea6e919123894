package postgres

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

func readStatement(p *ddl.Parser) bool {
	if p.IsAny("ALTER", "CREATE") {
		noteOwner(p)
		return false
	}

	switch {
	case p.AcceptAny("SELECT", "CALL"):
		readSetConfig(p)
		readAddGeometryColumn(p)
		readCreateParent(p)
		readSelectInto(p)
		p.RunCalls()
	case p.Accept("WITH"):
		readSelectInto(p)
	case p.Is("DO"):
		readDo(p)
	case p.Is("SET"):
		return readSet(p)
	case p.IsAny("RESET", "DISCARD"):
		readReset(p)
	case p.Accept("REASSIGN", "OWNED", "BY"):
		readReassign(p)
	case p.Is("EXPLAIN") && ddl.Contains(p.Rest(), "ANALYZE", "ANALYSE") && ddl.Contains(p.Rest(), "CREATE"):
		p.Fail("EXPLAIN ANALYZE runs its CREATE; write that as a statement of its own")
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

func readCreate(p *ddl.Parser, modifiers ddl.Modifiers) bool {
	switch {
	case p.Accept("TABLE"):
		readCreateTable(p, modifiers)
	case p.Accept("INDEX"):
		readCreateIndex(p, modifiers)
	case p.Accept("TYPE"):
		readCreateType(p)
	case p.Accept("DOMAIN"):
		readCreateDomain(p)
	case p.Accept("PUBLICATION"):
		readPublication(p, change.CreatePublication, p.Name())
	case p.Accept("SUBSCRIPTION"):
		readCreateSubscription(p)
	case p.IsAny("VIEW", "SEQUENCE"):
		readCreateRelation(p, modifiers)
	case p.Accept("COLLATION"):
		readCreateCollation(p)
	case p.Accept("EXTENSION"):
		readCreateExtension(p)
	case p.Accept("RULE"):
		readCreateRule(p)
	case !p.Is("USER", "MAPPING") && p.AcceptAny("ROLE", "USER", "GROUP"):
		noteOwnsNothing(p)
	case p.Is("FUNCTION"):
		noteFunction(p)
		return false
	case p.Is("SCHEMA"):
		noteSchema(p)
		return false
	default:
		return false
	}
	return true
}

func readAlter(p *ddl.Parser) bool {
	p.Accept("MATERIALIZED")
	switch {
	case p.Is("TABLE", "ALL", "IN"): // it moves tables between tablespaces
	case p.Accept("TABLE"):
		readAlterTable(p)
	case renamesTableAsIndex(*p):
		p.Expect("INDEX")
		readAlterTable(p)
	case p.Accept("TYPE"):
		readAlterType(p)
	case p.Accept("DOMAIN"):
		readAlterDomain(p)
	case p.Accept("PUBLICATION"):
		readAlterPublication(p)
	case p.Accept("SUBSCRIPTION"):
		readAlterSubscription(p)
	case p.Accept("SCHEMA"):
		readAlterSchema(p)
	case p.IsAny("VIEW", "SEQUENCE"):
		readAlterRelation(p)
	case p.AcceptAny("FUNCTION", "ROUTINE"):
		readAlterFunction(p)
	case p.Accept("COLLATION"):
		readAlterCollation(p)
	case p.Accept("EXTENSION"):
		readAlterExtension(p)
	case p.IsAny("DATABASE", "ROLE", "USER"):
		readConnectionPath(p)
	default:
		return false
	}
	return true
}

// renamesTableAsIndex reports whether an ALTER INDEX renames a table, which the server allows.
func renamesTableAsIndex(ahead ddl.Parser) bool {
	if !ahead.Accept("INDEX") {
		return false
	}
	ahead.Accept("IF", "EXISTS")
	exists := ahead.Session.Exists
	name := ahead.QualifiedName()
	return ahead.Is("RENAME", "TO") && exists != nil && exists(change.Object{Kind: relation, Name: name})
}

func readDrop(p *ddl.Parser) bool {
	p.Accept("MATERIALIZED")
	switch {
	case p.Accept("TABLE"):
		readDropTables(p)
	case p.AcceptAny("TYPE", "DOMAIN"):
		readDropTypes(p)
	case p.Accept("PUBLICATION"):
		readDropPublications(p)
	case p.Accept("SUBSCRIPTION"):
		p.Accept("IF", "EXISTS")
		p.Emit(change.Subscribe{Name: p.Name(), Drop: true})
	case p.Accept("SCHEMA"):
		readDropSchemas(p)
	case p.IsAny("VIEW", "SEQUENCE"):
		readDropRelations(p)
	case p.IsAny("FUNCTION", "ROUTINE"):
		noteDroppedFunctions(p)
		return false
	case p.Accept("COLLATION"):
		readDropCollations(p)
	case p.Accept("EXTENSION"):
		readDropExtensions(p)
	case p.Accept("OWNED", "BY"):
		readDropOwned(p)
	case p.EndsInCascade() && p.IsAny("OPERATOR", "TEXT", "ACCESS", "LANGUAGE", "PROCEDURAL"):
		failAtCascade(p, "it")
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

// readColumnOption notes a DEFAULT NULL in a new table, and consumes a clause that has no bearing.
func readColumnOption(p *ddl.Parser, c *ddl.ColumnDefinition) bool {
	switch {
	case p.Is("DEFAULT", "NULL"):
		if d := stateOf(p).table; d != nil && d.Table == c.Table {
			d.NullDefaults = append(d.NullDefaults, c.Name)
		}
		return false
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
	noteAction(p)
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
	case p.Is("OF"):
		stateOf(p).hasTypedTables = true
		return false
	case p.Accept("INHERIT"):
		p.Emit(change.SetTable{Inherit: new(p.QualifiedName())})
	case p.Accept("NO", "INHERIT"):
		p.Emit(change.SetTable{Disinherit: new(p.QualifiedName())})
	case p.Is("ENABLE", "ROW"), p.Is("DISABLE", "ROW"):
		p.Emit(change.SetTable{RowSecurity: new(p.Next().Is("ENABLE"))})
		p.Expect("ROW", "LEVEL", "SECURITY")
	case p.Accept("FORCE", "ROW", "LEVEL", "SECURITY"):
		p.Emit(change.SetTable{ForceRowSecurity: new(true)})
	case p.Accept("NO", "FORCE", "ROW", "LEVEL", "SECURITY"):
		p.Emit(change.SetTable{ForceRowSecurity: new(false)})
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
