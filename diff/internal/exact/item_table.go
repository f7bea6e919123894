package exact

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// itemsOf lists a table, and then its parts.
func (s *side) itemsOf(t *schema.Table) []*item {
	items := []*item{s.tableItem(t)}
	for i := range t.Columns {
		items = append(items, s.columnItem(t, &t.Columns[i]))
	}
	items = append(items, s.keyItems(t, t.ID(), t.Constraints, t.Indexes)...)
	return append(items, s.partitionItems(t, t.Partitioning, "")...)
}

func (s *side) newItem(k key, owner *schema.Table) *item {
	it := &item{key: k, owner: owner, definition: s.detailsOf(k)}
	if owner != nil {
		it.location = owner.Location
	}
	return it
}

const partitioningAttribute = "partitioning"

func (s *side) tableItem(t *schema.Table) *item {
	it := s.newItem(tableKey(t.ID()), t)
	storage := definition.Plain("storage engine", t.Storage)
	storage.Form = strings.ToLower(t.Storage)
	it.add(
		storage,
		ifBoth("character set", t.Charset),
		ifBoth("collation", t.Collation),
		flag("unlogged", t.Unlogged),
		definition.Plain("replica identity", strings.TrimSpace(t.ReplicaIdentity.Kind+" "+t.ReplicaIdentity.Index)),
		flag("row security", t.RowSecurity),
		flag("forced row security", t.ForceRowSecurity),
		flag("row movement", t.RowMovement),
		flag("read only", t.ReadOnly),
		s.levelAttribute(partitioningAttribute, t.Partitioning),
	)
	it.addSettings(it.definition.Settings, "")
	it.addNotes(t.Comment)
	return it
}

// addSettings takes those of one column, or with "" the others.
func (it *item) addSettings(settings []schema.Setting, column string) {
	for _, setting := range settings {
		isOfIdentity := column != "" && definition.IsSequenceSetting(setting)
		if setting.Column == column && setting.Part == 0 && !isOfIdentity {
			attribute := definition.Plain(strings.TrimPrefix(setting.Name, definition.Parameter), setting.Value)
			attribute.Form = definition.TruthOf(setting.Value)
			it.add(attribute)
		}
	}
}

// The attributes of a column by which its stored values change.
const (
	typeAttribute      = "type"
	charsetAttribute   = "character set"
	collationAttribute = "collation"
)

func (s *side) columnItem(t *schema.Table, c *schema.Column) *item {
	it := s.newItem(key{kind: columnKind, schema: t.Schema, table: t.Name, name: c.Name}, t)
	it.column = c
	it.location = c.Location
	table := s.copyOf(t)
	language := &s.engine.Exact.Language

	collation := definition.Plain(collationAttribute, c.Collation)
	collation.IfBoth = !s.engine.CharsetIsDatabaseWide
	it.add(
		s.typeAttribute(typeAttribute, c.Type, t.Schema),
		ifBoth(charsetAttribute, c.Charset),
		collation,
		flag("NOT NULL", c.NotNull),
		s.defaultAttribute(c, t.Schema),
		language.Expression("expression", c.Generated, t.Schema),
		flag("stored", c.Stored),
		definition.Plain("identity", string(c.Identity)),
		flag("invisible", c.Invisible),
		flag("default on NULL", c.DefaultOnNull),
		definition.Attribute{Name: "clauses", Text: c.Clauses, Form: ddl.NormalForm(s.engine.Syntax, withoutPrecision(c.Clauses))},
		language.Expression("check", table.CheckOf(c.Name), t.Schema),
	)
	if c.Identity != "" && language.HasStorageParameters {
		for _, setting := range language.SequenceSettings(table.Settings, c.Name, c.Type) {
			it.add(ifBoth("identity's "+setting.Name, setting.Value))
		}
	}
	it.addSettings(table.Settings, c.Name)
	it.addNotes(c.Comment)
	return it
}

var precision = regexp.MustCompile(`\(\d*\)`)

// withoutPrecision is for a function of the clock, whose precision is its column's.
func withoutPrecision(clauses string) string { return precision.ReplaceAllString(clauses, "") }

func (s *side) typeAttribute(name, declared, ownSchema string) definition.Attribute {
	attribute := definition.Plain(name, declared)
	if strings.Contains(declared, ".") && !strings.Contains(declared, "'") {
		attribute.Form = strings.TrimPrefix(declared, s.engine.Quote(ownSchema)+".")
		attribute.Form = strings.TrimPrefix(attribute.Form, ownSchema+".")
	}
	if declared == ddl.DerivedType {
		attribute.Form = ""
	}
	attribute.IfBoth = true
	return attribute
}

func (s *side) defaultAttribute(c *schema.Column, ownSchema string) definition.Attribute {
	if c.Default == "" {
		return definition.Attribute{}
	}
	family := s.engine.Domain(s.catalog, c).Family
	plain := ddl.PlainDefault(s.engine.Syntax, c.Default, family == value.Bool)
	attribute := s.engine.Exact.Expression("default", plain, ownSchema)
	attribute.Text = c.Default

	literal, isConstant := ddl.Constant(s.engine.Syntax, plain)
	switch {
	case !isConstant || literal.Kind != ddl.String:
	case family == value.Text, family == value.Enum:
		attribute.Form = strconv.Quote(literal.Text) // '1.0' is not '1' here
	case family != value.Number && family != value.Float:
		attribute.Respelled = true // a server prints a date, a JSON text or an array in its own way
	}
	return attribute
}

// keyItems lists the constraints and indexes of a table, or those that one of its partitions has of its own.
func (s *side) keyItems(owner *schema.Table, on schema.Name, constraints []schema.Constraint, indexes []schema.Index) []*item {
	var items []*item
	for i := range constraints {
		k := &constraints[i]
		isPartOfColumn := k.Kind == schema.Check && (len(k.Columns) > 0 || s.isNotNull(owner, k))
		if !isPartOfColumn {
			items = append(items, s.constraintItem(owner, on, k))
		}
	}
	for i := range indexes {
		items = append(items, s.indexItem(owner, on, &indexes[i]))
	}
	return items
}

func (s *side) isNotNull(t *schema.Table, check *schema.Constraint) bool {
	return s.engine.Syntax.Traits.NotNullIsCheck && catalog.NotNullColumn(t, check.Expression) != nil
}

func (s *side) newKeyItem(kind schema.DefinitionKind, owner *schema.Table, on schema.Name, name string) *item {
	it := s.newItem(key{kind: kind, schema: on.Schema, table: on.Name, name: name}, owner)
	prefix := s.engine.GeneratedNamePrefix
	it.isAnonymous = name == "" || prefix != "" && strings.HasPrefix(name, prefix)

	// A statement about an index need not name its table.
	if loose := s.details[key{kind: kind, schema: on.Schema, name: name}]; loose != nil {
		merged := *it.definition
		merged.Comment = cmp.Or(merged.Comment, loose.Comment)
		merged.Settings = slices.Concat(merged.Settings, loose.Settings)
		it.definition = &merged
	}
	it.addNotes(it.definition.Comment)
	return it
}

func (s *side) constraintItem(owner *schema.Table, on schema.Name, k *schema.Constraint) *item {
	name := k.Name
	if k.Kind == schema.PrimaryKey && s.engine.Syntax.Traits.KeysLookLikeIndexes {
		name = definition.UnnamedPrimaryKey
	}
	it := s.newKeyItem(definition.Constraint, owner, on, name)
	it.constraint = k
	settings := it.definition.Settings

	it.add(
		definition.Plain("kind", string(k.Kind)),
		s.partsAttribute(catalog.Parts(k.Columns, k.Prefixes), settings, on.Schema),
		s.engine.Exact.Expression("condition", k.Expression, on.Schema),
		flag("disabled", k.Disabled),
		flag("not validated", k.NotValidated && !k.Disabled),
		flag("deferrable", k.Deferrable),
		flag("rely", k.Rely),
		flag("NULLS NOT DISTINCT", k.NullsEqual),
		definition.Plain("included columns", strings.Join(dialect.Included(settings), ", ")),
	)
	if parent := k.References; parent != nil {
		name := schema.Name{Schema: cmp.Or(parent.Table.Schema, on.Schema), Name: parent.Table.Name}
		it.add(definition.Plain("parent", name.String()+" "+list.InParens(parent.Columns)))
		if definition.ValueOf(settings, definition.OnDelete) == "" {
			it.add(definition.Plain(definition.OnDelete, parent.OnDelete))
		}
		if definition.ValueOf(settings, definition.OnUpdate) == "" {
			it.add(definition.Plain(definition.OnUpdate, parent.OnUpdate))
		}
	}
	it.addSettings(settings, "")
	return it
}

func (s *side) indexItem(owner *schema.Table, on schema.Name, index *schema.Index) *item {
	it := s.newKeyItem(definition.Index, owner, on, index.Name)
	it.index = index
	settings := it.definition.Settings
	it.add(
		s.partsAttribute(index.Parts, settings, on.Schema),
		flag("unique", index.Unique),
		definition.Plain("method", index.Method),
		s.engine.Exact.Expression("condition", index.Where, on.Schema),
		flag("unusable", index.Unusable),
		flag("invisible", index.Invisible),
		flag("NULLS NOT DISTINCT", index.NullsEqual),
		definition.Plain("included columns", strings.Join(dialect.Included(settings), ", ")),
	)
	it.addSettings(settings, "")
	return it
}

func (s *side) partsAttribute(parts []schema.IndexPart, settings []schema.Setting, ownSchema string) definition.Attribute {
	language := &s.engine.Exact.Language
	attribute := definition.Attribute{Name: "columns"}
	var texts []string
	for i, part := range parts {
		expression := language.Expression("", definition.WithoutOptions(language.Syntax, part.Expression), ownSchema)
		text := cmp.Or(part.Column, expression.Text)
		form := cmp.Or(part.Column, expression.Form)
		if part.Prefix > 0 {
			text += fmt.Sprintf("(%d)", part.Prefix)
			form = text
		}
		for _, setting := range settings {
			if setting.Name == definition.PartOptions && setting.Part == i+1 {
				text += " " + setting.Value
				form += " " + language.FormOf(ddl.Tokenize(language.Syntax, setting.Value), "")
			}
		}
		texts = append(texts, text)
		attribute.Form += form + ","
		attribute.Respelled = attribute.Respelled || expression.Respelled
	}
	attribute.Text = list.InParens(texts)
	return attribute
}

// levelAttribute says how a table or a partition is divided, apart from the partitions that are listed.
func (s *side) levelAttribute(name string, level *schema.Partitioning) definition.Attribute {
	if level == nil {
		return definition.Attribute{}
	}
	parts := s.partsAttribute(level.Key, nil, "")
	rest := ""
	if level.Interval != "" {
		rest += " every " + level.Interval
	}
	if level.Automatic {
		rest += " automatic"
	}
	if s.onlyCounts(level) {
		rest += fmt.Sprintf(" into %d", max(level.Count, len(level.Partitions)))
	}

	below := s.levelAttribute(name, level.Template)
	attribute := definition.Attribute{
		Name: name,
		Text: string(level.Method) + " " + parts.Text + rest,
		Form: string(level.Method) + parts.Form + ddl.NormalForm(s.engine.Syntax, rest) + below.Form,
	}
	if below.Text != "" {
		attribute.Text += ", then " + below.Text
	}
	if level.Template != nil && !s.onlyCounts(level.Template) {
		attribute.Form += fmt.Sprint(level.Template.Partitions)
	}
	return attribute
}

// onlyCounts reports whether a level's partitions have nothing but their number.
func (s *side) onlyCounts(level *schema.Partitioning) bool {
	return level.Method == schema.ByHash && !s.engine.AllowsNoPartitions || level.Count > 0
}

func (s *side) partitionItems(t *schema.Table, level *schema.Partitioning, parent string) []*item {
	if level == nil || s.onlyCounts(level) {
		return nil
	}
	var items []*item
	for i := range level.Partitions {
		p := &level.Partitions[i]
		if prefix := s.engine.GeneratedNamePrefix; prefix != "" && strings.HasPrefix(p.Name, prefix) {
			continue
		}
		own := cmp.Or(p.Own, &schema.PartitionRules{})
		it := s.newItem(key{kind: partitionKind, schema: t.Schema, table: t.Name, name: p.Name}, t)
		it.add(
			definition.Plain("bound", s.boundOf(p)),
			definition.Plain("parent", parent),
			definition.Plain("schema", p.Schema),
			flag("unlogged", p.Unlogged),
			definition.Plain("replica identity", p.ReplicaIdentity.Kind),
			definition.Plain("NOT NULL", strings.Join(own.NotNull, ", ")),
			s.levelAttribute(partitioningAttribute, p.Sub),
		)
		items = append(items, it)
		name := schema.Name{Schema: cmp.Or(p.Schema, t.Schema), Name: p.Name}
		items = append(items, s.keyItems(t, name, own.Constraints, own.Indexes)...)
		items = append(items, s.partitionItems(t, p.Sub, p.Name)...)
	}
	return items
}

func (s *side) boundOf(p *schema.Partition) string {
	switch {
	case p.Modulus > 0:
		return fmt.Sprintf("remainder %d of %d", p.Remainder, p.Modulus)
	case len(p.Values) > 0:
		var values []string
		for _, tuple := range p.Values {
			values = append(values, strings.Join(tuple, " "))
		}
		slices.Sort(values)
		return "in " + list.InParens(values)
	case len(p.To) == 0:
		return "default"
	case s.engine.RangesHaveStart:
		return "from " + list.InParens(p.From) + " to " + list.InParens(p.To)
	}
	return "below " + list.InParens(p.To)
}
