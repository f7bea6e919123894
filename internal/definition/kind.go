package definition

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// The kinds of definition.
const (
	Aggregate        schema.DefinitionKind = "aggregate"
	Constraint       schema.DefinitionKind = "constraint"
	Event            schema.DefinitionKind = "event"
	Extension        schema.DefinitionKind = "extension"
	Function         schema.DefinitionKind = "function"
	Index            schema.DefinitionKind = "index"
	MaterializedView schema.DefinitionKind = "materialized view"
	Package          schema.DefinitionKind = "package"
	PackageBody      schema.DefinitionKind = "package body"
	Policy           schema.DefinitionKind = "policy"
	Procedure        schema.DefinitionKind = "procedure"
	Rule             schema.DefinitionKind = "rule"
	Schema           schema.DefinitionKind = "schema"
	Sequence         schema.DefinitionKind = "sequence"
	Statistics       schema.DefinitionKind = "statistics"
	Synonym          schema.DefinitionKind = "synonym"
	Table            schema.DefinitionKind = "table"
	Trigger          schema.DefinitionKind = "trigger"
	Type             schema.DefinitionKind = "type"
	TypeBody         schema.DefinitionKind = "type body"
	View             schema.DefinitionKind = "view"

	// Grant is a kind only in schema.UnreadKind.
	Grant schema.DefinitionKind = "grant"
)

// kinds has each kind before those whose words start its own.
var kinds = []schema.DefinitionKind{
	MaterializedView, PackageBody, TypeBody,
	Aggregate, Event, Extension, Function, Index, Package, Policy, Procedure, Rule, Schema, Sequence, Statistics, Synonym,
	Table, Trigger, Type, View,
}

// acceptKind consumes the words of a kind, and returns it or "".
func acceptKind(p *ddl.Parser) schema.DefinitionKind {
	switch {
	case p.Is("EVENT", "TRIGGER"), p.Is("MATERIALIZED", "VIEW", "LOG", "ON"):
		return ""
	case p.Accept("DOMAIN"):
		return Type
	case p.Accept("ROUTINE"):
		return Function
	}
	for _, kind := range kinds {
		if strings.EqualFold(p.Keyword(), firstWord(kind)) && p.Accept(strings.Fields(Keywords(kind))...) {
			return kind
		}
	}
	return ""
}

func firstWord(kind schema.DefinitionKind) string {
	word, _, _ := strings.Cut(string(kind), " ")
	return word
}

// Keywords writes a kind as a statement names it. It is "" for one that this release does not know.
func Keywords(kind schema.DefinitionKind) string {
	if !slices.Contains(kinds, kind) && kind != Constraint {
		return ""
	}
	return strings.ToUpper(string(kind))
}

// IsView reports whether a kind is made of a query.
func IsView(kind schema.DefinitionKind) bool { return kind == View || kind == MaterializedView }

// IsRoutine reports whether a kind has arguments.
func IsRoutine(kind schema.DefinitionKind) bool {
	return kind == Function || kind == Procedure || kind == Aggregate
}

// IsOnTable reports whether a kind belongs to a table or a view, and goes with it.
func IsOnTable(kind schema.DefinitionKind) bool {
	return slices.Contains([]schema.DefinitionKind{Trigger, Policy, Rule, Index, Constraint}, kind)
}

func isRelation(kind schema.DefinitionKind) bool {
	return kind == Table || kind == Sequence || IsView(kind)
}

// Language is what the keeper has to know of an engine beside its syntax.
type Language struct {
	Syntax *ddl.Syntax
	// Overloads is set where routines of one name differ in their arguments.
	Overloads bool
	// DropsDependents is set where a view cannot outlast what it reads.
	DropsDependents bool
	// RoutinesArePublic is set where everyone may run a new routine.
	RoutinesArePublic bool
	// KeepsSource is set where the server keeps the whole of a routine, a trigger and a type as its author wrote it.
	KeepsSource bool
	// TableOptions names, in upper case, the options of a table that are written NAME = value and are compared.
	TableOptions ddl.Words
	// HasStorageParameters is set where a table's and an index's WITH (...), tablespace and the like are compared.
	HasStorageParameters bool
	// RestrictIsDefault is set where a foreign key's RESTRICT is another word for NO ACTION.
	RestrictIsDefault bool
	// SequenceDefaults gives the settings that are compared, for a sequence that states only its type and its direction.
	// An empty Start is the bound that it leaves from.
	SequenceDefaults func(dataType string, descends bool) []schema.Setting
	// Rights lists what ALL grants on a kind.
	Rights func(kind schema.DefinitionKind) []string
	// NotCompared names what an exact comparison leaves out.
	NotCompared string
}

// PrintsAlike reports whether two releases of the engine print a view or an expression in one way.
func (l *Language) PrintsAlike(a, b string) bool {
	majorOfA, _, _ := strings.Cut(a, ".")
	majorOfB, _, _ := strings.Cut(b, ".")
	return l.KeepsSource || majorOfA == majorOfB
}
