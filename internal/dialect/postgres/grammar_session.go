package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// scriptState is what the grammar remembers from one statement to the next.
type scriptState struct {
	inTransaction bool
	// uncommitted counts the changes of the open transaction.
	uncommitted int
	// savepoints holds that count at each savepoint.
	savepoints map[string]int
	// functions holds the function that each trigger runs.
	functions map[tableTrigger]schema.Name
}

// tableTrigger is a trigger with its table.
type tableTrigger struct {
	table schema.Name
	name  string
}

func newScriptState() ddl.State {
	return &scriptState{savepoints: map[string]int{}, functions: map[tableTrigger]schema.Name{}}
}

func stateOf(p *ddl.Parser) *scriptState { return p.State().(*scriptState) }

// Reconnect forgets nothing.
func (s *scriptState) Reconnect() {}

// Observe counts the changes that a rollback would undo.
func (s *scriptState) Observe(changes []change.Change) []change.Change {
	for _, c := range changes {
		_, onlyDeclares := c.Op.(change.Declare)
		if s.inTransaction && !onlyDeclares {
			s.uncommitted++
		}
	}
	return changes
}

// readTransaction follows transactions, to refuse a rollback of DDL that has been applied.
func readTransaction(p *ddl.Parser) bool {
	verb := p.OneOf("BEGIN", "START", "SAVEPOINT", "COMMIT", "END", "ROLLBACK", "ABORT")
	if verb == "" {
		return false
	}

	state := stateOf(p)
	undone := 0
	switch {
	case verb == "BEGIN", verb == "START":
		state.inTransaction = true
	case verb == "SAVEPOINT":
		state.savepoints[p.Name()] = state.uncommitted
	case ddl.Contains(p.Rest(), "TO"):
		p.Advance(len(p.Rest()) - 1)
		undone = state.uncommitted - state.savepoints[p.Name()]
	default:
		if verb == "ROLLBACK" || verb == "ABORT" {
			undone = state.uncommitted
		}
		state.inTransaction = false
		state.uncommitted = 0
	}

	if undone > 0 {
		p.Fail("it rolls back DDL, which driftcheck has taken to run; remove that DDL, or read the database live")
	}
	return true
}

// readTriggerFunction remembers a trigger's function, for when that is dropped.
func readTriggerFunction(p *ddl.Parser, trigger *schema.Trigger) bool {
	if !p.Accept("EXECUTE", "FUNCTION") && !p.Accept("EXECUTE", "PROCEDURE") {
		return false
	}
	stateOf(p).functions[tableTrigger{table: p.Table, name: trigger.Name}] = p.QualifiedName()
	return true
}

// readDropFunctions follows a DROP FUNCTION with CASCADE, which drops the triggers that run the functions.
func readDropFunctions(p *ddl.Parser) {
	p.Accept("IF", "EXISTS")
	p.Each(func() {
		function := p.QualifiedName()
		if p.Is("(") && len(p.Group()) > 0 {
			return // a trigger's function has no parameters, so this is another of that name
		}
		for _, trigger := range stateOf(p).takeTriggers(function) {
			p.Table = trigger.table
			p.EmitOptional(change.AlterTrigger{Name: trigger.name, Drop: true}, true)
		}
	})
}

// takeTriggers forgets the triggers that run a function, and returns them in order.
func (s *scriptState) takeTriggers(function schema.Name) []tableTrigger {
	var triggers []tableTrigger
	for trigger, runs := range s.functions {
		sameSchema := cmp.Or(runs.Schema, defaultSchema) == cmp.Or(function.Schema, defaultSchema)
		if sameSchema && runs.Name == function.Name {
			triggers = append(triggers, trigger)
			delete(s.functions, trigger)
		}
	}

	slices.SortFunc(triggers, func(a, b tableTrigger) int {
		if a.table != b.table {
			return cmp.Compare(a.table.String(), b.table.String())
		}
		return cmp.Compare(a.name, b.name)
	})
	return triggers
}

func readSetting(p *ddl.Parser, setting ddl.Setting) bool {
	switch setting.Name {
	case "SEARCH_PATH":
		p.Session.Schema = readSearchPath(p)
	case "WAL_LEVEL":
		p.Emit(change.SetLogging{Logging: schema.Logging{WALLevel: strings.ToLower(p.Value())}})
	default:
		return false
	}
	return true
}

// readSetConfig follows set_config('search_path', ...), the form that pg_dump writes.
func readSetConfig(p *ddl.Parser) {
	name := p.Ahead(2)
	path := p.Ahead(4)
	if !p.Is("SET_CONFIG", "(") || name.Text != "search_path" || path.Kind != ddl.String {
		return
	}

	p.Session.Schema = ""
	schemas := p.Sub(ddl.Tokenize(p.Syntax, path.Text))
	if schemas.Peek().Kind != ddl.Symbol {
		p.Session.Schema = readSearchPath(schemas)
	}
}

// readSearchPath gives the schema in which objects are created, or "" for the default one.
func readSearchPath(p *ddl.Parser) string {
	for atSchemaWithoutTables(p) && p.Ahead(1).Is(",") && !p.Ahead(2).Is("PUBLIC") {
		p.Advance(2)
	}

	var first string
	if p.Peek().Kind == ddl.Word {
		first = p.Name()
	} else {
		// A whole list may stand in one string.
		first, _, _ = strings.Cut(p.Peek().Text, ",")
		first = strings.TrimSpace(first)
	}

	if first == "$user" || first == "default" || first == "pg_catalog" {
		return ""
	}
	return first
}

// atSchemaWithoutTables takes the user's own schema not to exist, as is usual.
func atSchemaWithoutTables(p *ddl.Parser) bool { return p.Peek().Text == "$user" || p.Is("PG_CATALOG") }
