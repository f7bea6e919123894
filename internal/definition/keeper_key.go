package definition

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// This file reads the clauses of an index or a constraint that the model leaves out.

// The settings of an index or a constraint.
const (
	// PartOptions is what follows one part: its collation, operator class and order.
	PartOptions = "options"
	// Include has a setting for each included column, whose Part is its place in the list.
	Include    = "include"
	Initially  = "initially"
	Match      = "match"
	OnDelete   = "on delete"
	OnUpdate   = "on update"
	NoInherit  = "no inherit"
	Visibility = "visibility"
	Parser     = "with parser"
	KeyComment = "comment"
)

// UnnamedPrimaryKey stands for the name of a primary key that has none.
const UnnamedPrimaryKey = "PRIMARY"

func (k *Keeper) atKey(p *ddl.Parser) bool {
	if p.Syntax.Traits.KeysLookLikeIndexes && p.IsAny("KEY", "INDEX", "FULLTEXT", "SPATIAL") {
		return true
	}
	return p.IsAny("CONSTRAINT", "UNIQUE") || p.Is("PRIMARY", "KEY") || p.Is("FOREIGN", "KEY") || p.Is("CHECK", "(")
}

// writtenKey is an index or a constraint as far as it takes to find it in the model.
type writtenKey struct {
	// kind is "" for an index.
	kind    schema.ConstraintKind
	columns []string
	details schema.Definition
}

// key reads a key among a table's items or, if a column is given, among that column's clauses.
func (k *Keeper) key(p *ddl.Parser, table *schema.Definition, column string) {
	key := writtenKey{details: schema.Definition{Kind: Constraint, Schema: table.Schema, Table: table.Name}}
	if p.Accept("CONSTRAINT") && !p.IsAny("PRIMARY", "UNIQUE", "FOREIGN", "CHECK") {
		key.details.Name = p.Name()
	}
	if p.Is("NOT") || p.Is("NULL") || p.Is("DEFAULT") {
		return
	}
	key.kind = readKeyKind(p)
	if p.Syntax.Traits.KeysLookLikeIndexes && key.kind != schema.Check && key.kind != schema.ForeignKey {
		key.asIndex(p, column)
	}

	p.Accept("NULLS", "NOT", "DISTINCT")
	switch {
	case key.kind == schema.Check:
		p.SkipGroup()
	case column != "":
		key.columns = []string{column}
	case p.Is("("):
		key.columns = readParts(p, &key.details)
	}
	k.keyOptions(p, &key.details)
	if key.kind != schema.Exclusion {
		k.keepKey(key)
	}
}

func readKeyKind(p *ddl.Parser) schema.ConstraintKind {
	switch {
	case p.Accept("PRIMARY", "KEY"):
		return schema.PrimaryKey
	case p.Accept("UNIQUE"):
		return schema.Unique
	case p.Accept("FOREIGN", "KEY"), p.Is("REFERENCES"):
		return schema.ForeignKey
	case p.Accept("CHECK"):
		return schema.Check
	case p.Accept("EXCLUDE"):
		return schema.Exclusion
	}
	p.AcceptAny("FULLTEXT", "SPATIAL")
	return ""
}

// asIndex reads up to the columns, in an engine whose unique keys are indexes and whose primary key has no name.
func (key *writtenKey) asIndex(p *ddl.Parser, column string) {
	p.AcceptAny("KEY", "INDEX")
	p.Accept("IF", "NOT", "EXISTS")
	if column == "" && !p.IsAny("(", "USING") {
		key.details.Name = p.Name()
	}
	if p.Accept("USING") {
		p.Next()
	}

	if key.kind == schema.PrimaryKey {
		key.details.Name = UnnamedPrimaryKey
	} else {
		key.kind = ""
		key.details.Kind = Index
	}
}

// readParts notes what follows each part of a key, and returns the columns. An expression's is "".
func readParts(p *ddl.Parser, d *schema.Definition) []string {
	var columns []string
	eachItem(p, p.Group(), func(part *ddl.Parser) {
		column, options := cutPart(part)
		columns = append(columns, column)
		if options != "" {
			set(d, schema.Setting{Part: len(columns), Name: PartOptions, Value: options})
		}
	})
	return columns
}

// cutPart reads a part of an index, and writes what follows its column or expression without the words that state a default.
func cutPart(p *ddl.Parser) (column, options string) {
	if p.Peek().IsName() {
		column = p.Path()[0]
	}
	if hasLength := p.Ahead(1).Kind == ddl.Number && p.Syntax.Traits.PrefixLengths; p.Is("(") && !hasLength {
		column = ""
	}
	p.SkipGroup()

	var words []string
	descends := false
	for !p.Done() {
		switch {
		case p.Accept("ASC"), p.Accept("PG_CATALOG", "."):
		case p.Accept("DESC"):
			descends = true
			words = append(words, "DESC")
		case p.Accept("NULLS"):
			if place := p.Next().Text; descends != (place == "FIRST") {
				words = append(words, "NULLS "+place)
			}
		case p.Syntax.Traits.OperatorClasses:
			start := p.Rest()
			p.Skip()
			words = append(words, ddl.Join(start[:len(start)-len(p.Rest())]))
		default:
			p.Skip() // more of an expression that needs no parentheses
			column = ""
		}
	}
	return column, strings.ReplaceAll(strings.Join(words, " "), " . ", ".")
}

// WithoutOptions returns an index's expression without the collation and the operator class that the model leaves on it.
func WithoutOptions(syntax *ddl.Syntax, expression string) string {
	p := ddl.ParserOf(syntax, expression)
	tokens := p.Rest()
	hasOptions := syntax.Traits.OperatorClasses && ddl.Succeeds(func() {
		if !p.Is("(") {
			p.Path()
		}
		p.Group()
		isCollation := p.Accept("COLLATE")
		p.Path()
		if !isCollation && !p.Done() && !p.Is("(") {
			p.Fail("it is a part of the expression")
		}
	})
	if !hasOptions {
		return expression
	}
	p = p.Sub(tokens)
	if !p.Is("(") {
		p.Path()
	}
	p.Group()
	if p.IsAny("ISNULL", "NOTNULL") {
		return expression
	}
	return ddl.Join(tokens[:len(tokens)-len(p.Rest())])
}

// keyOptions reads the clauses after a key's columns, up to the next key of a column.
func (k *Keeper) keyOptions(p *ddl.Parser, d *schema.Definition) {
	for !p.Done() && !p.IsAny("CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "GENERATED", "WHERE") {
		switch {
		case p.Accept("INCLUDE"):
			for i, column := range p.Names() {
				set(d, schema.Setting{Name: Include, Column: column, Part: i + 1})
			}
		case p.Accept("INITIALLY"):
			setUnlessUsual(d, schema.Setting{Name: Initially, Value: p.Next().Text}, "IMMEDIATE")
		case p.Accept("MATCH"):
			setUnlessUsual(d, schema.Setting{Name: Match, Value: p.Next().Text}, "SIMPLE")
		case p.Accept("NO", "INHERIT"):
			set(d, schema.Setting{Name: NoInherit, Value: Yes})
		case p.Is("ON", "DELETE"), p.Is("ON", "UPDATE"):
			k.readAction(p, d)
		case k.language.HasStorageParameters && readStorage(p, d):
		case p.Syntax.Traits.KeysLookLikeIndexes && d.Kind == Index && readIndexOption(p, d):
		default:
			p.Skip()
		}
	}
}

// readAction keeps RESTRICT, which the model takes for NO ACTION, and the columns that SET NULL names.
func (k *Keeper) readAction(p *ddl.Parser, d *schema.Definition) {
	setting := schema.Setting{Name: strings.ToLower(p.Next().Text + " " + p.Next().Text)}
	switch {
	case p.Accept("RESTRICT") && !k.language.RestrictIsDefault:
		setting.Value = "RESTRICT"
	case p.Is("SET") && p.Ahead(2).Is("("):
		setting.Value = p.Next().Text + " " + p.Next().Text + " (" + ddl.Join(p.Group()) + ")"
	default:
		return
	}
	set(d, setting)
}

func readIndexOption(p *ddl.Parser, d *schema.Definition) bool {
	switch {
	case p.Accept("VISIBLE"), p.Accept("NOT", "IGNORED"):
		unset(d, schema.Setting{Name: Visibility})
	case p.IsAny("INVISIBLE", "IGNORED"):
		set(d, schema.Setting{Name: Visibility, Value: p.Next().Text})
	case p.Accept("WITH", "PARSER"):
		set(d, schema.Setting{Name: Parser, Value: p.Name()})
	case p.Accept("COMMENT"):
		setUnlessUsual(d, schema.Setting{Name: KeyComment, Value: p.Value()}, "")
	default:
		return false
	}
	return true
}

// keepKey keeps a key's details under its name, in place of those of an earlier key of that name.
func (k *Keeper) keepKey(key writtenKey) {
	d := key.details
	table := schema.Name{Schema: d.Schema, Name: d.Table}
	if d.Name == "" && (len(d.Settings) > 0 || d.SQL != "") {
		d.Name = key.nameIn(k.FindTable(table))
	}
	if d.Name == "" {
		return
	}
	if old := k.findKey(table, d.Name); old != nil && old.Kind == d.Kind {
		old.Kind = ""
	}
	if len(d.Settings) > 0 || d.SQL != "" {
		k.add(d)
	}
}

// nameIn finds the name that the engine has given to a key: that of the last one on its columns. The table may be nil.
func (key *writtenKey) nameIn(table *schema.Table) string {
	if table == nil || table.Name != key.details.Table {
		return ""
	}
	if key.kind == "" {
		for _, index := range slices.Backward(table.Indexes) {
			isOnColumn := func(part schema.IndexPart, column string) bool { return strings.EqualFold(part.Column, column) }
			if slices.EqualFunc(index.Parts, key.columns, isOnColumn) {
				return index.Name
			}
		}
		return ""
	}
	for _, constraint := range slices.Backward(table.Constraints) {
		if constraint.Kind == key.kind && (key.kind == schema.Check || slices.Equal(constraint.Columns, key.columns)) {
			return constraint.Name
		}
	}
	return ""
}

// createIndex keeps the details of a table's index, and all of an index that the model does not have.
func (k *Keeper) createIndex(p *ddl.Parser, h head, tokens []ddl.Token) {
	seekTable(p, Index)
	table := p.QualifiedName()
	key := writtenKey{details: schema.Definition{Kind: Index, Schema: table.Schema, Table: table.Name}}
	if h.path != nil {
		key.details.Name = h.path[len(h.path)-1]
	}
	isOnView := k.isView(table)
	if !k.whole && !isOnView || h.optional && k.findKey(table, key.details.Name) != nil {
		return
	}

	for !p.Done() && !p.Is("(") {
		p.Next()
	}
	key.columns = readParts(p, &key.details)
	k.keyOptions(p, &key.details)
	if isOnView || k.isPartition(table) && !ddl.Contains(h.modifiers, "UNIQUE") {
		key.details.Settings = nil
		key.details.SQL = k.textOf(tokens)
		key.details.Name = cmp.Or(key.details.Name, table.Name+"_"+strings.Join(key.columns, "_")+"_idx")
	}
	k.keepKey(key)
}

func (k *Keeper) isPartition(name schema.Name) bool {
	root := k.FindTable(name)
	if root == nil || root.Name == name.Name {
		return false
	}
	for level := range catalog.Levels(root.Partitioning) {
		if slices.ContainsFunc(level.Partitions, func(p schema.Partition) bool { return p.Name == name.Name }) {
			return true
		}
	}
	return false
}
