package dialect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/schema"
)

// KeyParts writes the parts of a key, each with its order and the like.
func (w Writer) KeyParts(parts []schema.IndexPart, settings []schema.Setting) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		part.Expression = definition.WithoutOptions(w.Syntax, part.Expression)
		texts[i] = w.part(part)
	}
	for _, setting := range settings {
		if setting.Name == definition.PartOptions && setting.Part >= 1 && setting.Part <= len(texts) {
			texts[setting.Part-1] += " " + w.Expression(setting.Value)
		}
	}
	return strings.Join(texts, ", ")
}

// Included lists the columns that a key only carries along.
func Included(settings []schema.Setting) []string {
	isOther := func(setting schema.Setting) bool { return setting.Name != definition.Include }
	included := slices.DeleteFunc(slices.Clone(settings), isOther)
	slices.SortFunc(included, func(a, b schema.Setting) int { return cmp.Compare(a.Part, b.Part) })
	var columns []string
	for _, setting := range included {
		columns = append(columns, setting.Column)
	}
	return columns
}

// Clause writes some words and a setting's value, or "" if there is no such setting.
func (w Writer) Clause(words string, settings []schema.Setting, name string) string {
	value := definition.ValueOf(settings, name)
	if value == "" {
		return ""
	}
	return " " + words + " " + w.Expression(value)
}

// WholeConstraint writes a constraint with its clauses, up to whether it is enforced. A key's index gets the storage.
func (w Writer) WholeConstraint(key KeyCopy, storage string) string {
	k := *key.Constraint
	if w.GeneratedNamePrefix != "" && strings.HasPrefix(k.Name, w.GeneratedNamePrefix) {
		k.Name = ""
	}

	var text string
	switch k.Kind {
	case schema.ForeignKey:
		text = w.wholeForeignKey(k, key.Settings)
	case schema.PrimaryKey, schema.Unique:
		plainParts := "(" + w.Parts(catalog.Parts(k.Columns, k.Prefixes)) + ")"
		text = strings.TrimSuffix(w.Constraint(k), plainParts)
		text += "(" + w.KeyParts(catalog.Parts(k.Columns, k.Prefixes), key.Settings) + ")" + storage
	default:
		text = w.Constraint(k)
	}

	if definition.ValueOf(key.Settings, definition.NoInherit) != "" {
		text += " NO INHERIT"
	}
	if k.Deferrable && k.Kind != schema.Exclusion { // an exclusion's text has all its clauses
		text += " DEFERRABLE" + w.Clause("INITIALLY", key.Settings, definition.Initially)
	}
	return text
}

func (w Writer) wholeForeignKey(k schema.Constraint, settings []schema.Setting) string {
	onUpdate := cmp.Or(definition.ValueOf(settings, definition.OnUpdate), k.References.OnUpdate)
	onDelete := cmp.Or(definition.ValueOf(settings, definition.OnDelete), k.References.OnDelete)
	k.References = &schema.Reference{Table: k.References.Table, Columns: k.References.Columns}

	text := w.Constraint(k) + w.Clause("MATCH", settings, definition.Match)
	if onDelete != "" {
		text += " ON DELETE " + w.Expression(onDelete)
	}
	if onUpdate != "" {
		text += " ON UPDATE " + w.Expression(onUpdate)
	}
	return text
}

// Joined makes one ALTER TABLE of several, which takes effect whole or not at all.
func (w Writer) Joined(statements []Statement) Statement {
	var hazards []string
	for _, statement := range statements {
		if statement.Hazard != "" && !slices.Contains(hazards, statement.Hazard) {
			hazards = append(hazards, statement.Hazard)
		}
	}
	actions := JoinEach(statements, ",\n  ", func(statement Statement) string { return statement.Action })
	return w.AlterTable(strings.Join(hazards, "; "), actions)
}

// SetFiring says when a trigger of the table fires.
func (w Writer) SetFiring(trigger string, fires schema.Firing) []Statement {
	words := map[schema.Firing]string{
		schema.FiresNever:   "DISABLE",
		schema.FiresAlways:  "ENABLE ALWAYS",
		schema.FiresOnApply: "ENABLE REPLICA",
	}
	state := cmp.Or(words[fires], "ENABLE")
	if w.Exact.DropsDependents {
		return []Statement{w.AlterTable(BriefLock, state+" TRIGGER "+w.Quote(trigger))}
	}
	state, _, _ = strings.Cut(state, " ")
	return One("", "ALTER TRIGGER %s %s", w.Qualified(w.Sibling(trigger)), state)
}
