package change

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// This file changes the labels of an enum.

func (op AlterType) addLabel(enum *schema.UserType) error {
	if slices.Contains(enum.Labels, op.Label) {
		return present("label", op.Label)
	}
	enum.Labels = slices.Insert(slices.Clone(enum.Labels), op.labelPlace(enum.Labels), op.Label)
	return nil
}

// labelPlace is where a new label goes.
func (op AlterType) labelPlace(labels []string) int {
	neighbour := slices.Index(labels, cmp.Or(op.Before, op.After))
	switch {
	case neighbour < 0:
		return len(labels)
	case op.Before != "":
		return neighbour
	}
	return neighbour + 1
}

func (op AlterType) renameLabel(e *Editor, enum *schema.UserType) error {
	if slices.Contains(enum.Labels, op.Label) {
		return present("label", op.Label)
	}
	at := slices.Index(enum.Labels, op.OldLabel)
	if at < 0 {
		return absent("label", op.OldLabel, enum.Labels)
	}
	enum.Labels = slices.Clone(enum.Labels)
	enum.Labels[at] = op.Label

	object := e.canonical(Object{Kind: TypeObject, Name: schema.Name{Schema: enum.Schema, Name: enum.Name}})
	rename := labelRename{editor: e, from: op.OldLabel, to: op.Label, types: []Object{object}}
	rename.inDomains()
	rename.inTables()
	return nil
}

// labelRename follows a new label into expressions and bounds, in which the server keeps the value and not its text.
type labelRename struct {
	editor   *Editor
	from, to string
	// types are the enum and the domains over it.
	types []Object
}

func (r *labelRename) holdsLabels(declared string) bool {
	return slices.Contains(r.types, r.editor.typeObject(declared))
}

// inDomains also adds them to the types.
func (r *labelRename) inDomains() {
	for next := 0; next < len(r.types); next++ {
		for _, at := range r.editor.domainsUsing(r.types[next]) {
			domain := &r.editor.catalog.Types[at]
			object := r.editor.canonical(Object{Kind: TypeObject, Name: schema.Name{Schema: domain.Schema, Name: domain.Name}})
			if !r.holdsLabels(domain.Base) || slices.Contains(r.types, object) {
				continue
			}
			r.types = append(r.types, object)

			domain.Default = r.inExpression(domain.Default, nil, true)
			domain.Checks = slices.Clone(domain.Checks)
			for i := range domain.Checks {
				domain.Checks[i].Expression = r.inExpression(domain.Checks[i].Expression, nil, true)
			}
		}
	}
}

func (r *labelRename) inTables() {
	for _, userType := range r.types {
		for _, user := range r.editor.tablesUsing(userType) {
			table := r.editor.writable(user)
			eachExpression(table, func(text *string) { *text = r.inExpression(*text, table, false) })
			for i := range table.Columns {
				column := &table.Columns[i]
				column.Default = r.inExpression(column.Default, nil, r.holdsLabels(column.Type))
			}
			for _, partition := range user.partitions() {
				partition.bound = new(*partition.bound)
				r.inBound(partition.bound, table, table.Partitioning.Key)
			}
		}
	}
}

// inBound replaces a partition's lists of values, which a catalog may share.
func (r *labelRename) inBound(partition *schema.Partition, table *schema.Table, key []schema.IndexPart) {
	renamed := func(values []string) []string {
		values = slices.Clone(values)
		for i := range min(len(values), len(key)) {
			column := table.Column(key[i].Column)
			values[i] = r.inExpression(values[i], nil, column != nil && r.holdsLabels(column.Type))
		}
		return values
	}

	partition.From = renamed(partition.From)
	partition.To = renamed(partition.To)
	partition.Values = slices.Clone(partition.Values)
	for i, values := range partition.Values {
		partition.Values[i] = renamed(values)
	}
}

// literalOrName has groups for a string, the type that it is cast to, a name, and the start of a cast of that name.
var literalOrName = regexp.MustCompile(`('(?:[^']|'')*')(?:\s*::\s*(` + pathPattern + `))?|(` + namePattern + `)(\s*::)?`)

// inExpression takes a string to be of the type that it is cast to, or else of the last column before it, unless that is cast.
// Before any column, expectsLabel decides. The table may be nil.
func (r *labelRename) inExpression(expression string, table *schema.Table, expectsLabel bool) string {
	return literalOrName.ReplaceAllStringFunc(expression, func(text string) string {
		match := literalOrName.FindStringSubmatch(text)
		literal := match[1]
		castTo := match[2]
		name := match[3]
		isCast := match[4] != ""

		switch {
		case name != "" && table != nil:
			if column := table.Column(parsePath(name).Name); column != nil {
				expectsLabel = r.holdsLabels(column.Type) && !isCast
			}
		case name != "":
			expectsLabel = expectsLabel && !isCast
		case castTo == "" && expectsLabel, castTo != "" && r.holdsLabels(castTo):
			return r.inLiteral(literal) + text[len(literal):]
		}
		return text
	})
}

// inLiteral takes a label, or an array of plain ones, in quotes.
func (r *labelRename) inLiteral(literal string) string {
	value := strings.ReplaceAll(literal[1:len(literal)-1], "''", "'")
	switch {
	case value == r.from:
		value = r.to
	case strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}"):
		elements := strings.Split(value[1:len(value)-1], ",")
		for i, element := range elements {
			if strings.Trim(element, `" `) == r.from {
				elements[i] = strings.Replace(element, r.from, r.to, 1)
			}
		}
		value = "{" + strings.Join(elements, ",") + "}"
	}
	return "'" + strings.ReplaceAll(value, "'", "''") + "'"
}
