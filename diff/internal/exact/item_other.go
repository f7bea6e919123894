package exact

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/schema"
)

// otherItems lists the side's types and definitions.
func (s *side) otherItems(inScope func(schema.Name) bool) []*item {
	var items []*item
	for i := range s.catalog.Types {
		if t := &s.catalog.Types[i]; inScope(schema.Name{Schema: t.Schema, Name: t.Name}) {
			items = append(items, s.typeItem(t))
		}
	}
	for i := range s.definitions.List {
		if d := &s.definitions.List[i]; d.Kind != definition.Schema || d.Name != s.engine.Syntax.Behavior.DefaultSchema {
			items = append(items, s.definitionItem(d))
		}
	}
	return items
}

func (s *side) typeItem(t *schema.UserType) *item {
	it := s.newItem(key{kind: definition.Type, schema: t.Schema, name: t.Name}, nil)
	it.userType = t

	var fields []string
	for _, field := range t.Fields {
		fields = append(fields, strings.TrimSpace(field.Name+" "+s.typeAttribute("", field.Type, t.Schema).Form))
	}
	var labels []string
	for _, label := range t.Labels {
		labels = append(labels, s.engine.Literal(label))
	}
	it.add(
		definition.Plain("kind", string(t.Kind)),
		definition.Plain("labels", strings.Join(labels, ", ")),
		definition.Plain("fields", strings.Join(fields, ", ")),
		definition.Plain("base", s.typeAttribute("", t.Base, t.Schema).Form),
		definition.Plain(collationAttribute, t.Collation),
		flag("NOT NULL", t.NotNull),
		s.defaultAttribute(&schema.Column{Type: t.Base, Default: t.Default}, t.Schema),
		s.checksAttribute(t),
	)
	it.addNotes(it.definition.Comment)
	return it
}

// checksAttribute goes by what a domain's checks say, and not by their names.
func (s *side) checksAttribute(t *schema.UserType) definition.Attribute {
	all := definition.Attribute{Name: "checks"}
	var texts, forms []string
	for _, check := range t.Checks {
		one := s.engine.Exact.Expression("", check.Expression, t.Schema)
		texts = append(texts, one.Text)
		forms = append(forms, one.Form)
		all.Respelled = all.Respelled || one.Respelled
	}
	slices.Sort(forms)
	all.Text = strings.Join(texts, "; ")
	all.Form = strings.Join(forms, ";")
	return all
}

// The attributes of a definition that a statement of their own changes.
const (
	ownedByAttribute = "owned by"
	firesAttribute   = "fires"
)

func (s *side) definitionItem(d *schema.Definition) *item {
	it := &item{key: keyOf(d), definition: d, location: d.Location}
	it.owner = s.tables[it.tableName()]
	language := &s.engine.Exact.Language

	switch d.Kind {
	case definition.Schema:
	case definition.Extension:
		it.add(definition.Plain("schema", d.Schema), ifBoth(definition.Version, definition.ValueOf(d.Settings, definition.Version)))
	case definition.Sequence:
		for _, setting := range language.SequenceSettings(d.Settings, "", "") {
			it.add(definition.Plain(setting.Name, setting.Value))
		}
		if d.Table != "" {
			it.add(definition.Plain(ownedByAttribute, d.Table+"."+d.Column))
		}
	default:
		it.add(language.Describe(d)...)
		it.add(definition.Plain(firesAttribute, string(it.firing())))
		for _, setting := range d.Settings {
			if setting.Name == definition.SQLMode || setting.Name == definition.TimeZone {
				it.add(ifBoth(setting.Name, "'"+setting.Value+"'"))
			}
		}
	}
	it.addNotes(d.Comment)
	return it
}

// firing says when a table's trigger fires, which the model knows.
func (it *item) firing() schema.Firing {
	if it.kind != definition.Trigger || it.owner == nil {
		return ""
	}
	if trigger := catalog.NearestTrigger(it.name, []*schema.Table{it.owner}); trigger != nil {
		return trigger.Fires
	}
	return ""
}
