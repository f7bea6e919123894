package ddl

import (
	"maps"
	"slices"
	"strings"
)

// This file reports the triggers that run DDL, when a statement of the script sets one off.

// Watch notes the call that a trigger makes: when a table's rows change, or with no table at each DDL statement.
// With no tokens, it ends that.
func (p *Parser) Watch(trigger, table string, call []Token) {
	memory := &p.Session.code
	table = strings.ToUpper(table)
	if len(call) == 0 {
		delete(memory.watchers[table], trigger)
		return
	}
	if memory.watchers == nil {
		memory.watchers = map[string]map[string][]Token{}
	}
	if memory.watchers[table] == nil {
		memory.watchers[table] = map[string][]Token{}
	}
	memory.watchers[table][trigger] = slices.Clone(call)
}

func (p *Parser) atTableStatement() bool {
	// As in CREATE GLOBAL TEMPORARY TABLE.
	const longestHead = 4

	head := p.Rest()[:min(longestHead, len(p.Rest()))]
	return p.IsAny("CREATE", "ALTER", "DROP") && Contains(head, "TABLE", "INDEX")
}

// writtenTable gives the table whose rows a statement changes, in upper case.
func writtenTable(statement []Token) (table string, found bool) {
	rest := statement[1:]
	for startsWith(rest, "INTO", "FROM", "ONLY") {
		rest = rest[1:]
	}
	path, _ := cutPath(rest)
	if len(path) == 0 {
		return "", false
	}
	return path[len(path)-1], true
}

// setOff fails if one of a table's triggers runs DDL. Each is looked at once.
func (p *Parser) setOff(table string) {
	calls := p.Session.code.watchers[table]
	if len(calls) == 0 {
		return
	}
	delete(p.Session.code.watchers, table)

	for _, trigger := range slices.Sorted(maps.Keys(calls)) {
		r := p.newRun()
		r.editor = nil // it runs after the statement, whose changes are not known yet
		r.evaluate(calls[trigger])
		if len(withBearing(r.effects)) > 0 || len(r.faults) > 0 {
			p.Fail("it sets off the trigger %s, which runs DDL of its own; read the database live or from a dump", trigger)
		}
	}
}
