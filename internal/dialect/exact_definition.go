package dialect

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/schema"
)

// This file writes the statements about a schema.Definition.

// NameOf writes a definition's name as ALTER and DROP have it.
func (w Writer) NameOf(d *schema.Definition) string {
	name := w.Qualified(schema.Name{Schema: d.Schema, Name: d.Name})
	switch {
	case d.Kind == definition.Extension, d.Kind == definition.Schema:
		return w.Quote(d.Name)
	case definition.IsRoutine(d.Kind) && w.Exact.Overloads:
		return name + "(" + w.Expression(d.Arguments) + ")"
	case w.isNamedByTable(d):
		return w.Quote(d.Name) + " ON " + w.Qualified(schema.Name{Schema: d.Schema, Name: d.Table})
	}
	return name
}

func (w Writer) isNamedByTable(d *schema.Definition) bool {
	return definition.IsOnTable(d.Kind) && d.Kind != definition.Index && w.Exact.DropsDependents
}

func (w Writer) subject(d *schema.Definition) string {
	return definition.Keywords(d.Kind) + " " + w.NameOf(d)
}

// Define writes the statements that make a definition. The words, such as OR REPLACE, go after CREATE.
func (w Writer) Define(d *schema.Definition, words string) []Statement {
	var create Statement
	switch d.Kind {
	case definition.Schema:
		create.SQL = "CREATE SCHEMA IF NOT EXISTS " + w.NameOf(d)
	case definition.Extension:
		create.SQL = "CREATE EXTENSION IF NOT EXISTS " + w.NameOf(d)
		if d.Schema != "" {
			create.SQL += " SCHEMA " + w.Quote(d.Schema)
		}
	case definition.Sequence:
		create.SQL = "CREATE " + w.subject(d) + w.SequenceOptions(w.Exact.SequenceSettings(d.Settings, "", ""))
	default:
		create = w.create(d, words)
	}

	statements := []Statement{create}
	if surround := w.Exact.Surround; surround != nil {
		statements = surround(w, d, create)
	}
	for _, alteration := range d.Alterations {
		statements = append(statements, Statement{SQL: "ALTER " + w.subject(d) + " " + w.Expression(alteration), Manual: create.Manual})
	}
	return statements
}

func (w Writer) create(d *schema.Definition, words string) Statement {
	pieces, isWhole := definition.Cut(w.Syntax, d)
	if !isWhole {
		return Statement{SQL: d.SQL, Manual: true, Hazard: "its text could not be read"}
	}

	name := w.Qualified(schema.Name{Schema: d.Schema, Name: d.Name})
	if definition.IsOnTable(d.Kind) {
		if w.Exact.DropsDependents {
			name = w.Quote(d.Name)
		}
		name += strings.TrimSuffix(pieces.BeforeTable, " ONLY") + " " + w.Qualified(schema.Name{Schema: d.Schema, Name: d.Table})
	}
	head := slices.DeleteFunc([]string{"CREATE", words, pieces.Modifiers, definition.Keywords(d.Kind), name}, func(word string) bool {
		return word == ""
	})
	create := Statement{SQL: strings.Join(head, " ") + pieces.Rest, Hazard: d.Inexact, Manual: d.Inexact != ""}
	if !w.Exact.KeepsSource {
		create.SQL = strings.TrimSuffix(create.SQL, ";")
	}
	if !w.isOneStatement(create.SQL) {
		create.Manual = true
		create.Hazard = "the client may take a part of its text for a command, or for the statement's end"
	}
	return create
}

// isOneStatement reads a text as the engine's client would. Only that of a doctored snapshot is more, or less.
func (w Writer) isOneStatement(sql string) bool {
	count := 0
	script := ddl.Script{
		Syntax:   w.Syntax,
		KeepText: true,
		Missing:  func(string, schema.Location) { count++ },
		Each: func(change.Statement) error {
			count++
			return nil
		},
	}
	const following = "\nDROP VIEW next;\n"
	err := script.Read("", strings.NewReader(w.Terminated(sql)+following))
	return err == nil && count == 2 && !ddl.Contains(ddl.Tokenize(w.Syntax, sql), `\`)
}

// Terminated writes a statement with what ends it for the engine's client.
func (d *Dialect) Terminated(statement string) string {
	if d.Terminate != nil {
		if ended := d.Terminate(statement); ended != "" {
			return ended
		}
	}
	// A text that a server has kept may end in a comment.
	if lastLine := statement[strings.LastIndexByte(statement, '\n')+1:]; strings.ContainsAny(lastLine, "-#") {
		if tokens := ddl.Tokenize(d.Syntax, statement+";"); !tokens[len(tokens)-1].Is(";") {
			return statement + "\n;"
		}
	}
	return statement + ";"
}

// Drop writes the statement that drops a definition.
func (w Writer) Drop(d *schema.Definition) Statement {
	if d.Kind == definition.Sequence && w.Exact.DropsDependents {
		return Statement{SQL: "DROP SEQUENCE IF EXISTS " + w.NameOf(d)} // it may have gone with its column
	}
	return Statement{SQL: "DROP " + w.subject(d)}
}

// SequenceOptions writes a sequence's settings, each after a blank.
func (w Writer) SequenceOptions(settings []schema.Setting) string {
	no := " NO"
	if w.Exact.DropsDependents {
		no += " "
	}
	text := ""
	for _, setting := range settings {
		word := strings.ToUpper(setting.Name)
		switch {
		case setting.Value == definition.Yes:
			text += " " + word
		case setting.Value == definition.No, setting.Name == definition.Cache && setting.Value == "0":
			text += no + word
		default:
			text += " " + word + " " + w.Expression(setting.Value)
		}
	}
	return text
}

// ChangeSequence leaves the sequence's current value as it is.
func (w Writer) ChangeSequence(wanted *schema.Definition) Statement {
	options := w.SequenceOptions(w.Exact.SequenceSettings(wanted.Settings, "", ""))
	return Statement{SQL: "ALTER " + w.subject(wanted) + options, Hazard: "fails if its current value is outside the new bounds"}
}

// OwnSequence ties a sequence to its column, or to none.
func (w Writer) OwnSequence(d *schema.Definition, table, column string) Statement {
	owner := "NONE"
	if table != "" {
		owner = w.Qualified(schema.Name{Schema: d.Schema, Name: table}) + "." + w.Quote(column)
	}
	return Statement{SQL: "ALTER " + w.subject(d) + " OWNED BY " + owner}
}

// Comment writes the comment on a definition or, if one is given, on a column of it.
func (w Writer) Comment(d *schema.Definition, column, text string) Statement {
	subject := w.subject(d)
	switch {
	case column != "":
		subject = "COLUMN " + w.NameOf(d) + "." + w.Quote(column)
	case d.Kind == definition.View && w.Exact.KeepsSource:
		subject = "TABLE " + w.NameOf(d)
	}
	return Statement{SQL: "COMMENT ON " + subject + " IS " + w.Literal(text)}
}

// SetOwner gives a definition its owner, where a statement can.
func (w Writer) SetOwner(d *schema.Definition, owner string) []Statement {
	if owner == "" || !w.Exact.DropsDependents {
		return nil
	}
	return []Statement{{SQL: "ALTER " + w.subject(d) + " OWNER TO " + w.Expression(owner)}}
}

// ChangePrivileges writes the GRANT and REVOKE statements that turn some privileges on a definition into others.
func (w Writer) ChangePrivileges(d *schema.Definition, old, wanted []schema.Privilege) []Statement {
	object := w.NameOf(d)
	if definition.IsRoutine(d.Kind) && !w.Exact.KeepsSource {
		object = strings.Replace(w.subject(d), "AGGREGATE", "FUNCTION", 1)
	}

	var statements []Statement
	for _, rights := range byGrantee(old, wanted) {
		sql := "REVOKE " + w.rights(rights) + " ON " + object + " FROM " + w.Expression(rights[0].Grantee)
		statements = append(statements, Statement{SQL: sql})
	}
	for _, rights := range byGrantee(wanted, old) {
		sql := "GRANT " + w.rights(rights) + " ON " + object + " TO " + w.Expression(rights[0].Grantee)
		if rights[0].Grantable {
			sql += " WITH GRANT OPTION"
		}
		statements = append(statements, Statement{SQL: sql})
	}
	return statements
}

// byGrantee groups the privileges that others lack into what one statement can say.
func byGrantee(privileges, others []schema.Privilege) [][]schema.Privilege {
	var groups [][]schema.Privilege
	for _, privilege := range privileges {
		if slices.Contains(others, privilege) {
			continue
		}
		at := slices.IndexFunc(groups, func(group []schema.Privilege) bool {
			return group[0].Grantee == privilege.Grantee && group[0].Grantable == privilege.Grantable
		})
		if at < 0 {
			at = len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], privilege)
	}
	return groups
}

func (w Writer) rights(privileges []schema.Privilege) string {
	return JoinEach(privileges, ", ", func(privilege schema.Privilege) string {
		if privilege.Column == "" {
			return w.Expression(privilege.Right)
		}
		return w.Expression(privilege.Right) + " (" + w.Quote(privilege.Column) + ")"
	})
}

// Restore gives a definition that was made anew the owner and the privileges of the one that was dropped.
func (w Writer) Restore(old *schema.Definition) []Statement {
	var given []schema.Privilege
	if definition.IsRoutine(old.Kind) && w.Exact.RoutinesArePublic {
		given = append(given, definition.PublicExecute)
	}
	return append(w.SetOwner(old, old.Owner), w.ChangePrivileges(old, given, old.Privileges)...)
}

// Comments writes those of a new definition and of its columns.
func (w Writer) Comments(d *schema.Definition) []Statement {
	var statements []Statement
	if d.Comment != "" {
		statements = append(statements, w.Comment(d, "", d.Comment))
	}
	for _, setting := range d.Settings {
		if setting.Name == definition.ColumnComment && setting.Column != "" {
			statements = append(statements, w.Comment(d, setting.Column, setting.Value))
		}
	}
	return statements
}

// ofType is a type of the model as a definition.
func ofType(t *schema.UserType) *schema.Definition {
	return &schema.Definition{Kind: definition.Type, Schema: t.Schema, Name: t.Name}
}

// RenameType gives a type of the model another name.
func (w Writer) RenameType(t *schema.UserType, to string) Statement {
	return Statement{SQL: "ALTER " + w.subject(ofType(t)) + " RENAME TO " + w.Quote(to)}
}

// DropType drops a type of the model.
func (w Writer) DropType(t *schema.UserType) Statement { return w.Drop(ofType(t)) }

// Remake writes the statements that bring back a view that was dropped, with its parts, comments, owner and privileges.
func (w Writer) Remake(view *schema.Definition, parts []*schema.Definition) []Statement {
	statements := slices.Concat(w.Define(view, ""), w.Comments(view))
	for _, part := range parts {
		statements = slices.Concat(statements, w.Define(part, ""), w.Comments(part))
	}
	return append(statements, w.Restore(view)...)
}
