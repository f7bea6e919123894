package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// This file follows the objects that are no part of a table, since a CASCADE or a rename reaches tables through them.

// failAtCascade abandons a DROP that may take parts of tables with it, if there can be any.
func failAtCascade(p *ddl.Parser, dropped string) {
	if p.Session.Editor == nil || p.Session.Editor.HasTables() {
		p.Fail("only the server knows which tables, columns and indexes go with %s; read the database live or from a dump", dropped)
	}
}

// dropObjects forgets some objects, and with CASCADE drops what depends on them.
func dropObjects(p *ddl.Parser, objects ...change.Object) {
	for _, object := range objects {
		stateOf(p).drop(object.Kind, object.Name)
	}
	p.Session.ForgetTypes()
	if p.EndsInCascade() && len(objects) > 0 {
		p.Emit(change.DropObjects{Objects: objects})
	}
}

// readMove reads RENAME TO or SET SCHEMA, and returns the object's new name.
func readMove(p *ddl.Parser, from schema.Name) (to schema.Name, moves bool) {
	switch {
	case p.Accept("RENAME", "TO"):
		return schema.Name{Schema: from.Schema, Name: p.Name()}, true
	case p.Accept("SET", "SCHEMA"):
		return schema.Name{Schema: p.Name(), Name: from.Name}, true
	}
	return from, false
}

func moveObject(p *ddl.Parser, kind change.ObjectKind, from, to schema.Name) {
	stateOf(p).move(kind, from, to)
	p.Session.ForgetTypes()
	p.EmitOn(schema.Name{}, change.MoveObject{Object: change.Object{Kind: kind, Name: from}, To: to})
}

// noteSchema notes a CREATE SCHEMA, and consumes nothing.
func noteSchema(p *ddl.Parser) {
	create := *p
	create.Next()
	create.Accept("IF", "NOT", "EXISTS")
	create.Accept("AUTHORIZATION")
	if !create.Peek().IsName() {
		return
	}

	state := stateOf(p)
	state.schemas[create.Name()] = true
	state.pathChanged()
}

func readAlterSchema(p *ddl.Parser) {
	if !p.Ahead(1).Is("RENAME") {
		return
	}
	op := change.RenameSchema{Name: p.Name()}
	p.Expect("RENAME", "TO")
	op.To = p.Name()

	state := stateOf(p)
	for _, object := range state.objectsIn(op.Name) {
		state.move(object.Kind, object.Name, schema.Name{Schema: op.To})
		if object.Kind != relation {
			op.Objects = append(op.Objects, object)
		}
	}
	state.schemas[op.Name] = false
	state.schemas[op.To] = true
	state.pathChanged()
	p.Emit(op)
}

func readDropSchemas(p *ddl.Parser) {
	state := stateOf(p)
	optional := p.Accept("IF", "EXISTS")
	p.Each(func() {
		op := change.DropSchema{Name: p.Name()}
		for _, object := range state.objectsIn(op.Name) {
			state.drop(object.Kind, object.Name)
			if object.Kind != relation {
				op.Objects = append(op.Objects, object)
			}
		}
		state.schemas[op.Name] = false
		p.EmitOptional(op, optional)
	})
	state.pathChanged()
}

// readCreateRelation notes a view or a sequence, which later DDL may treat as a table.
func readCreateRelation(p *ddl.Parser, modifiers ddl.Modifiers) {
	isSequence := p.Next().Is("SEQUENCE")
	p.Accept("IF", "NOT", "EXISTS")
	if !p.Peek().IsName() {
		return // a name that a client fills in is no loss
	}

	p.Table = readNewName(p)
	if modifiers.Has("TEMP", "TEMPORARY") {
		p.Table.Schema = temporarySchema
	}
	p.Emit(change.Declare{})
	if isSequence {
		stateOf(p).add(change.SequenceObject, p.Table)
		readOwnedBy(p, p.Table)
	}
}

// readAlterRelation follows a view or a sequence to a new name, and a sequence to its column.
func readAlterRelation(p *ddl.Parser) {
	isSequence := p.Next().Is("SEQUENCE")
	p.Accept("IF", "EXISTS")
	if !p.Peek().IsName() {
		return
	}

	from := readName(p, relation)
	to, moves := readMove(p, from)
	if !moves {
		readOwnedBy(p, from)
		return
	}
	stateOf(p).move(relation, from, to)
	p.EmitOn(to, change.Declare{})
	if isSequence {
		moveObject(p, change.SequenceObject, from, to)
	}
}

func readOwnedBy(p *ddl.Parser, sequence schema.Name) {
	for !p.Done() && !p.Accept("OWNED", "BY") {
		p.Next()
	}
	if p.Done() {
		return
	}

	path := p.Path()
	last := len(path) - 1
	if last == 0 { // NONE
		p.EmitOn(schema.Name{}, change.OwnSequence{Sequence: sequence})
		return
	}
	p.EmitOn(schema.Name{}, change.OwnSequence{Sequence: sequence, Table: p.Qualify(path[:last]), Column: path[last]})
}

func readDropRelations(p *ddl.Parser) {
	isSequence := p.Next().Is("SEQUENCE")
	p.Accept("IF", "EXISTS")
	if !p.Peek().IsName() && !p.EndsInCascade() {
		return
	}
	p.Each(func() {
		name := readName(p, relation)
		stateOf(p).drop(relation, name)
		if isSequence {
			dropObjects(p, change.Object{Kind: change.SequenceObject, Name: name})
		}
	})
}

func readCreateCollation(p *ddl.Parser) {
	p.Accept("IF", "NOT", "EXISTS")
	name := readNewName(p)
	stateOf(p).add(change.CollationObject, name)

	op := change.DefineCollation{Name: name.Name}
	if p.Accept("FROM") {
		op.From = p.QualifiedName().Name
		p.Emit(op)
		return
	}
	isDeterministic := true
	p.List(func() {
		switch {
		case p.Accept("LOCALE", "="), p.Accept("LC_COLLATE", "="):
			op.Locale = cmp.Or(p.Value(), "und")
		case p.Accept("DETERMINISTIC", "="):
			isDeterministic = isTrue(strings.ToLower(p.Value()))
		}
		p.SkipItem()
	})
	if !isDeterministic {
		p.Emit(op)
	}
}

func readAlterCollation(p *ddl.Parser) {
	from := readName(p, change.CollationObject)
	if to, moves := readMove(p, from); moves {
		moveObject(p, change.CollationObject, from, to)
	}
}

func readDropCollations(p *ddl.Parser) {
	p.Accept("IF", "EXISTS")
	p.Each(func() {
		name := readName(p, change.CollationObject)
		dropObjects(p, change.Object{Kind: change.CollationObject, Name: name})
		p.Emit(change.DefineCollation{Name: name.Name})
	})
}

// noteFunction notes a CREATE FUNCTION, and consumes nothing.
func noteFunction(p *ddl.Parser) {
	create := *p
	create.Next()
	if !create.Peek().IsName() {
		return
	}
	name := readNewName(&create)
	signature, _ := readSignature(&create)

	state := stateOf(p)
	function := &named{signatures: []string{signature}}
	if old := state.get(change.FunctionObject, name); old != nil {
		function.signatures = append(without(old.signatures, signature), signature)
	}
	state.put(change.FunctionObject, name, function)
	if signature == "" {
		state.add(change.TriggerFunctionObject, name)
	}
}

func without(signatures []string, unwanted string) []string {
	return slices.DeleteFunc(slices.Clone(signatures), func(signature string) bool { return signature == unwanted })
}

// readSignature gives the last word of each parameter's type, which tells most overloads apart.
func readSignature(p *ddl.Parser) (signature string, isStated bool) {
	if !p.Is("(") || p.Accept("(", ")") {
		return "", p.Previous().Is(")")
	}
	p.List(func() {
		parameter := p.SkipItem()
		if end := ddl.IndexOf(parameter, "DEFAULT", "=", "(", "["); end >= 0 {
			parameter = parameter[:end]
		}
		if len(parameter) > 0 && !parameter[0].Is("OUT") {
			word := parameter[len(parameter)-1].Text
			signature += canonicalTypeWord(word) + ","
		}
	})
	return signature, true
}

// function is one that an ALTER or a DROP names.
type function struct {
	name schema.Name
	// mayRunInTriggers is set unless it has parameters.
	mayRunInTriggers bool
	// overloads are the signatures of the other functions of its name.
	overloads []string
}

func readFunction(p *ddl.Parser) function {
	read := function{name: readName(p, change.FunctionObject)}
	signature, isStated := readSignature(p)
	read.mayRunInTriggers = signature == ""
	if known := stateOf(p).get(change.FunctionObject, read.name); known != nil && isStated {
		read.overloads = without(known.signatures, signature)
	}
	return read
}

func readAlterFunction(p *ddl.Parser) {
	if !p.Peek().IsName() {
		return
	}
	altered := readFunction(p)
	to, moves := readMove(p, altered.name)
	if moves && altered.mayRunInTriggers {
		moveObject(p, change.TriggerFunctionObject, altered.name, to)
	}
	if moves && len(altered.overloads) == 0 {
		moveObject(p, change.FunctionObject, altered.name, to)
	}
}

// noteDroppedFunctions follows DROP FUNCTION, and consumes nothing.
func noteDroppedFunctions(p *ddl.Parser) {
	drop := *p
	drop.Next()
	drop.Accept("IF", "EXISTS")
	if !drop.Peek().IsName() && !p.EndsInCascade() {
		return
	}

	drop.Each(func() {
		dropped := readFunction(&drop)
		var objects []change.Object
		if dropped.mayRunInTriggers {
			objects = append(objects, change.Object{Kind: change.TriggerFunctionObject, Name: dropped.name})
		}

		called := change.Object{Kind: change.FunctionObject, Name: dropped.name}
		if len(dropped.overloads) == 0 {
			dropObjects(p, append(objects, called)...)
			return
		}
		dropObjects(p, objects...)
		stateOf(p).put(change.FunctionObject, dropped.name, &named{signatures: dropped.overloads})
		if p.EndsInCascade() {
			p.Emit(change.DropObjects{Objects: []change.Object{called}, Overloaded: true})
		}
	})
}

// readTriggerFunction finds a trigger's function on the search path.
func readTriggerFunction(p *ddl.Parser, op *change.AddTrigger) bool {
	if !p.Accept("EXECUTE", "FUNCTION") && !p.Accept("EXECUTE", "PROCEDURE") {
		return false
	}
	op.Function = readName(p, change.TriggerFunctionObject)
	return true
}

// mayOwn notes that a role may have come to own something.
func (s *scriptState) mayOwn(role string) {
	if s.ownsNothing[role] {
		s.ownsNothing[role] = false
	}
}

// noteOwner notes the role at the end of OWNER TO or AUTHORIZATION, and consumes nothing.
func noteOwner(p *ddl.Parser) {
	state := stateOf(p)
	if len(state.ownsNothing) == 0 {
		return
	}
	for rest := *p; !rest.Done(); rest.Next() {
		if rest.Accept("OWNER", "TO") || rest.Accept("AUTHORIZATION") {
			state.mayOwn(readRole(&rest))
		}
	}
}

func noteOwnsNothing(p *ddl.Parser) {
	state := stateOf(p)
	if role := readRole(p); role != "" {
		state.ownsNothing[role] = true
	}
}

func readReassign(p *ddl.Parser) {
	p.Each(func() { noteOwnsNothing(p) })
	p.Accept("TO")
	stateOf(p).mayOwn(readRole(p))
}

func readDropOwned(p *ddl.Parser) {
	p.Each(func() {
		if role := readRole(p); !stateOf(p).ownsNothing[role] {
			failAtCascade(p, "what "+cmp.Or(role, "the role")+" owns")
		}
	})
}
