package definition

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// This file reads the clauses of a table and its columns that the model leaves out.

// The settings of a table or a column. A storage parameter's name has the prefix Parameter.
const (
	Parameter    = "with "
	Tablespace   = "tablespace"
	AccessMethod = "access method"
	Inherits     = "inherits"
	ClusterOn    = "cluster on"
	Versioning   = "system versioning"
	// PartitionBy and SubpartitionBy hold the method in the engine's words, of which the model keeps less.
	PartitionBy    = "partition by"
	SubpartitionBy = "subpartition by"

	Storage     = "storage"
	Compression = "compression"
	// StatisticsTarget is how many values ANALYZE keeps.
	StatisticsTarget = "statistics"
)

func (k *Keeper) createTable(p *ddl.Parser, name schema.Name, h head) {
	r := reference{kind: Table, name: name}
	if old := k.resolve(r); old != nil && (h.optional || old.Kind != Table) {
		return
	}
	d := k.resolveOrAdd(r)
	d.Settings = nil
	if p.Is("(") {
		eachItem(p, p.Group(), func(item *ddl.Parser) { k.tableItem(item, d) })
	}
	for !p.Done() && !p.IsAny("AS", "SELECT") {
		k.tableOption(p, d)
	}
}

// tableOption consumes one option, or one token of another.
func (k *Keeper) tableOption(p *ddl.Parser, d *schema.Definition) {
	hasParameters := k.language.HasStorageParameters
	switch {
	case k.language.TableOptions[p.Keyword()]:
		setting := schema.Setting{Name: strings.ToLower(p.Next().Text)}
		p.Accept("=")
		setting.Value = upperUnlessQuoted(p.Next())
		unset(d, setting)
		if setting.Value != "DEFAULT" && (setting.Value != "0" || strings.HasPrefix(setting.Name, "stats_")) {
			set(d, setting)
		}
	case p.IsAny("PARTITION", "SUBPARTITION") && p.Ahead(1).Is("BY") && k.language.TableOptions != nil:
		setting := schema.Setting{Name: strings.ToLower(p.Next().Text + " " + p.Next().Text)}
		setting.Value = strings.Join(strings.Fields(p.OneOf("LINEAR")+" "+p.Next().Text+" "+p.OneOf("COLUMNS")), " ")
		set(d, setting)
	case p.Accept("REMOVE", "PARTITIONING"):
		unset(d, schema.Setting{Name: PartitionBy})
		unset(d, schema.Setting{Name: SubpartitionBy})
	case p.Accept("WITH", "SYSTEM", "VERSIONING"), p.Accept("ADD", "SYSTEM", "VERSIONING"):
		set(d, schema.Setting{Name: Versioning, Value: Yes})
	case p.Accept("DROP", "SYSTEM", "VERSIONING"):
		unset(d, schema.Setting{Name: Versioning})
	case hasParameters && p.Accept("INHERITS"):
		p.List(func() { k.inherit(p, d, true) })
	case hasParameters && p.Accept("USING"):
		setUnlessUsual(d, schema.Setting{Name: AccessMethod, Value: p.Name()}, "heap")
	case hasParameters && readStorage(p, d):
	default:
		p.Skip()
	}
}

func upperUnlessQuoted(token ddl.Token) string {
	if token.Kind == ddl.Word {
		return token.Text
	}
	return token.Raw
}

func setUnlessUsual(d *schema.Definition, setting schema.Setting, usual ...string) {
	unset(d, setting)
	for _, value := range usual {
		if strings.EqualFold(setting.Value, value) {
			return
		}
	}
	set(d, setting)
}

// readStorage reads the WITH (...) or the tablespace of a table, an index or a key, and reports whether it did.
func readStorage(p *ddl.Parser, d *schema.Definition) bool {
	switch {
	case p.Is("WITH", "("):
		p.Next()
		readParameters(p, d, "", true)
	case p.Accept("TABLESPACE"):
		setUnlessUsual(d, schema.Setting{Name: Tablespace, Value: p.Name()}, "pg_default")
	default:
		return false
	}
	return true
}

// readParameters reads (name = value, ...), and sets or resets each.
func readParameters(p *ddl.Parser, d *schema.Definition, column string, sets bool) {
	eachItem(p, p.Group(), func(item *ddl.Parser) {
		setting := schema.Setting{Column: column, Name: Parameter + strings.ToLower(strings.Join(item.Path(), ".")), Value: "true"}
		if item.Accept("=") {
			setting.Value = item.OneOf("-") + strings.ToLower(item.Next().Text)
		}
		unset(d, setting)
		if sets && setting.Name != Parameter+"oids" {
			set(d, setting)
		}
	})
}

// inherit keeps a table's parents as one list, in which the default schema is left out.
func (k *Keeper) inherit(p *ddl.Parser, d *schema.Definition, adds bool) {
	parent := p.QualifiedName()
	name := quoteName(p.Syntax, parent.Name)
	if parent.Schema != "" && parent.Schema != p.Syntax.Behavior.DefaultSchema {
		name = quoteName(p.Syntax, parent.Schema) + "." + name
	}

	var parents []string
	for other := range strings.SplitSeq(ValueOf(d.Settings, Inherits), ", ") {
		if other != "" && other != name {
			parents = append(parents, other)
		}
	}
	if adds {
		parents = append(parents, name)
	}
	setUnlessUsual(d, schema.Setting{Name: Inherits, Value: strings.Join(parents, ", ")}, "")
}

// tableItem reads a column or a key, in CREATE TABLE or after ADD.
func (k *Keeper) tableItem(p *ddl.Parser, d *schema.Definition) {
	if k.atKey(p) {
		k.key(p, d, "")
		return
	}
	p.Accept("COLUMN")
	p.Accept("IF", "NOT", "EXISTS")
	if !p.Peek().IsName() || p.Is("LIKE") {
		return
	}
	column := p.Name()
	for !p.Done() {
		switch {
		case p.IsAny("CONSTRAINT", "PRIMARY", "UNIQUE", "REFERENCES", "CHECK"):
			k.key(p, d, column)
		case p.Accept("AS", "IDENTITY"):
			readIdentityOptions(p, d, column)
		case k.language.HasStorageParameters && readColumnStorage(p, d, column):
		default:
			p.Skip()
		}
	}
}

func readIdentityOptions(p *ddl.Parser, d *schema.Definition, column string) {
	if !p.Is("(") {
		return
	}
	for options := p.Sub(p.Group()); !options.Done(); {
		if options.Accept("SEQUENCE", "NAME") {
			options.Path()
		} else {
			readSequenceOption(options, d, column)
		}
	}
}

func readColumnStorage(p *ddl.Parser, d *schema.Definition, column string) bool {
	name := strings.ToLower(p.OneOf("STORAGE", "COMPRESSION", "STATISTICS"))
	if name == "" {
		return false
	}
	value := p.OneOf("-") + strings.ToLower(p.Next().Text)
	setUnlessUsual(d, schema.Setting{Column: column, Name: name, Value: value}, "default", "-1")
	return true
}

func (k *Keeper) alterTable(p *ddl.Parser, d *schema.Definition) {
	eachItem(p, p.Rest(), func(action *ddl.Parser) { ddl.Succeeds(func() { k.tableAction(action, d) }) })
}

func (k *Keeper) tableAction(p *ddl.Parser, d *schema.Definition) {
	switch {
	case p.Accept("OWNER", "TO"):
		d.Owner = readAccount(p)
	case p.Accept("ADD", "SYSTEM", "VERSIONING"):
		set(d, schema.Setting{Name: Versioning, Value: Yes})
	case p.Accept("ADD"):
		k.tableItem(p, d)
	case p.Accept("ALTER"):
		k.alterPart(p, d)
	case p.IsAny("INHERIT", "NO") && !p.Is("NO", "FORCE"):
		adds := !p.Accept("NO")
		p.Expect("INHERIT")
		k.inherit(p, d, adds)
	case p.Accept("CLUSTER", "ON"):
		set(d, schema.Setting{Name: ClusterOn, Value: p.Name()})
	case p.Accept("SET", "WITHOUT", "CLUSTER"):
		unset(d, schema.Setting{Name: ClusterOn})
	case p.Accept("SET", "ACCESS", "METHOD"):
		setUnlessUsual(d, schema.Setting{Name: AccessMethod, Value: p.Name()}, "heap", "default")
	case p.IsAny("SET", "RESET"):
		k.alterStorage(p, d, "")
	case !p.IsAny("MODIFY", "CHANGE", "RENAME") && !k.language.HasStorageParameters:
		for !p.Done() {
			k.tableOption(p, d)
		}
	}
}

// alterStorage reads SET or RESET, of an object or of one of its columns.
func (k *Keeper) alterStorage(p *ddl.Parser, d *schema.Definition, column string) {
	sets := p.Next().Is("SET")
	switch {
	case !k.language.HasStorageParameters:
	case p.Is("("):
		readParameters(p, d, column, sets)
	case column == "":
		readStorage(p, d)
	case !readColumnStorage(p, d, column):
		for !p.Done() {
			readSequenceOption(p, d, column)
		}
	}
}

// alterPart follows the ALTER of a column, an index or a constraint.
func (k *Keeper) alterPart(p *ddl.Parser, d *schema.Definition) {
	if word := p.OneOf("CONSTRAINT", "INDEX"); word != "" {
		name := schema.Name{Schema: d.Schema, Name: p.Name()}
		key := k.resolveOrAdd(reference{kind: schema.DefinitionKind(strings.ToLower(word)), name: name, table: d.Name})
		unset(key, schema.Setting{Name: Initially})
		k.keyOptions(p, key)
		return
	}

	p.Accept("COLUMN")
	column := p.Name()
	if !p.Accept("ADD") {
		if p.IsAny("SET", "RESET") && !p.Ahead(1).IsAny("DEFAULT", "DATA", "EXPRESSION") {
			k.alterStorage(p, d, column)
		}
		return
	}
	for !p.Done() && !p.Accept("AS", "IDENTITY") {
		p.Next()
	}
	readIdentityOptions(p, d, column)
}
