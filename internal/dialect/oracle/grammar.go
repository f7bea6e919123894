package oracle

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

func readAnonymousBlock(p *ddl.Parser) bool {
	if !blockVerbs[p.Keyword()] {
		return false
	}
	p.Block(p.Rest())
	return true
}

// skipLOBIndex passes over a LOB's own index, which SQL Developer exports with no columns and an unclosed parenthesis.
func skipLOBIndex(p *ddl.Parser, _ ddl.Modifiers) bool {
	ahead := *p
	if !ahead.Accept("INDEX") {
		return false
	}
	ahead.Accept("IF", "NOT", "EXISTS")

	name := ahead.QualifiedName().Name
	return strings.HasPrefix(name, "SYS_IL") && strings.HasSuffix(name, "$$")
}

func readSetting(p *ddl.Parser, setting ddl.Setting) bool {
	if setting.Name != "NLS_LENGTH_SEMANTICS" {
		return false
	}
	p.Session.CharSemantics = strings.EqualFold(p.Value(), "CHAR")
	return true
}

// readDatabaseOption keeps the national character set from being taken for the database's own.
func readDatabaseOption(p *ddl.Parser, _ *change.CreateSchema) bool {
	return p.Accept("NATIONAL", "CHARACTER", "SET")
}

// skipSharing passes over how an application container shares a table.
func skipSharing(p *ddl.Parser) {
	if p.Accept("SHARING", "=") {
		p.Accept("EXTENDED")
		p.Next()
	}
}

func readTableItem(p *ddl.Parser, t *schema.Table) bool {
	if !p.Accept("SUPPLEMENTAL", "LOG") {
		return false
	}
	t.LogGroups = append(t.LogGroups, readLogGroups(p)...)
	return true
}

func readTableOption(p *ddl.Parser, d *ddl.TableDefinition) bool {
	switch {
	case p.Accept("ORGANIZATION", "EXTERNAL"):
		p.Emit(change.Declare{})
		d.Finished = true
	case p.Accept("ORGANIZATION", "INDEX"):
		d.Table.Storage = "index-organized"
	case p.Accept("TABLESPACE"):
		readTablespace(p, d.Table)
	case p.IsAny("LOGGING", "NOLOGGING"):
		d.Table.Unlogged = p.Next().Is("NOLOGGING")
	case p.Is("READ", "ONLY"), p.Is("READ", "WRITE"):
		p.Next()
		d.Table.ReadOnly = p.Next().Is("ONLY")
	case p.Is("ENABLE", "ROW", "MOVEMENT"), p.Is("DISABLE", "ROW", "MOVEMENT"):
		d.Table.RowMovement = p.Is("ENABLE")
		p.Advance(3)
	case atEnableKey(p):
		p.EnableAction()
	default:
		return false
	}
	return true
}

func readTablespace(p *ddl.Parser, t *schema.Table) {
	p.Accept("SET")
	if p.SkipVariable() {
		return // it is filled in at deployment
	}
	name := strings.ToUpper(p.Value())
	if !slices.Contains(t.Tablespaces, name) {
		t.Tablespaces = append(t.Tablespaces, name)
	}
}

func readColumnOption(p *ddl.Parser, c *ddl.ColumnDefinition) bool {
	switch {
	case p.Accept("DEFAULT", "ON", "NULL"):
		skipForInsert(p)
		c.Default = p.DefaultValue()
		c.DefaultOnNull = true
		c.NotNull = true
		c.StatesDefault = true
		c.StatesNull = true
	case p.Accept("GENERATED", "BY", "DEFAULT"):
		c.DefaultOnNull = p.Accept("ON", "NULL")
		skipForInsert(p)
		p.GeneratedAs(c, schema.IdentityByDefault)
	case p.Is("DOMAIN"):
		p.Fail("a domain may bring a default and constraints, which driftcheck does not read; read the table live")
	default:
		return false
	}
	return true
}

func skipForInsert(p *ddl.Parser) {
	if !p.Accept("FOR", "INSERT", "ONLY") {
		p.Accept("FOR", "INSERT", "AND", "UPDATE")
	}
}

func readIndexOption(p *ddl.Parser, index *schema.Index) bool {
	switch {
	case p.Accept("INDEXTYPE", "IS"):
		p.Path()
		index.Method = "domain"
	case p.Accept("UNUSABLE"):
		index.Unusable = true
	case p.Accept("INVISIBLE"):
		index.Invisible = true
	default:
		return false
	}
	return true
}

func readPartitioningClause(p *ddl.Parser, level *schema.Partitioning) bool {
	switch {
	case p.Accept("AUTOMATIC"):
		level.Automatic = true
	case p.Accept("MANUAL"):
	case p.Accept("TRANSITION"): // where the interval takes over, which the last bound tells too
		p.Group()
	case p.Accept("STORE", "IN"), p.Accept("OVERFLOW", "STORE", "IN"):
		p.Group()
	default:
		return false
	}
	return true
}

func readPartitionClause(p *ddl.Parser, part *schema.Partition) bool {
	if !p.Accept("NOLOGGING") {
		return false
	}
	part.Unlogged = true
	return true
}
