package postgres

import (
	"regexp"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// scriptState is what the grammar remembers from one statement to the next.
type scriptState struct {
	registry
	session *ddl.Session
	// settings are in force, and lasting are what a transaction's end leaves of them.
	settings, lasting settings
	// databasePath and rolePath are the search paths that a new connection gets.
	databasePath, rolePath []string

	inTransaction bool
	// inMigration is set in a file that a migration tool runs, which puts a transaction around it.
	inMigration bool
	// dropsOnCommit lists the temporary tables that end with the transaction.
	dropsOnCommit []schema.Name

	// newName is the name that a CREATE is about to read, which is not looked for on the search path.
	newName schema.Name
	// table is the CREATE TABLE that is being read.
	table *ddl.TableDefinition
	// keyOptions has those of each of its constraints so far, and itemOptions those of the item that is being read.
	keyOptions  []keyOptions
	itemOptions keyOptions
	// actions are those of the ALTER TABLE that is being read, by the place of their first change.
	actions map[int]action

	// hasTypedTables is set once ALTER TABLE has tied a table to a composite type.
	hasTypedTables bool
	// ownsNothing is true for the roles that are known to own nothing. It has each role that the script made.
	ownsNothing map[string]bool
	// extensions gives the schema of each extension that the script made.
	extensions map[string]string
}

func newScriptState() ddl.State {
	return &scriptState{
		registry:    newRegistry(),
		actions:     map[int]action{},
		ownsNothing: map[string]bool{},
		extensions:  map[string]string{},
	}
}

func stateOf(p *ddl.Parser) *scriptState {
	state := p.State().(*scriptState)
	state.session = p.Session
	return state
}

// migrationFile matches the names that migration tools give their files.
var migrationFile = regexp.MustCompile(`(^|[/\\])(V\d[^/\\]*__|R__|\d+_|up\.sql$|migration\.sql$)[^/\\]*$`)

// holdsUntilCommit is called for what lasts until its transaction ends.
func holdsUntilCommit(p *ddl.Parser) {
	stateOf(p).inMigration = migrationFile.MatchString(p.Location().File)
}

// Reconnect forgets what belongs to a connection.
func (s *scriptState) Reconnect() {
	s.endTransaction()
	s.dropTemporary()

	connected := settings{connectionPath: s.databasePath}
	if s.rolePath != nil {
		connected.connectionPath = s.rolePath
	}
	s.set(false, func(current *settings) { *current = connected })
}

func (s *scriptState) dropTemporary() { delete(s.names, temporarySchema) }

// readTransaction notes where a transaction starts and ends. What is rolled back never reaches the grammar.
func readTransaction(p *ddl.Parser) bool {
	state := stateOf(p)
	switch {
	case p.AcceptAny("BEGIN", "START"):
		state.inTransaction = true
	case p.Is("ROLLBACK") && ddl.Contains(p.Rest(), "TO"):
	case p.AcceptAny("COMMIT", "END", "ROLLBACK", "ABORT"):
		state.endTransaction()
		state.inTransaction = ddl.Contains(p.Rest(), "CHAIN") && !ddl.Contains(p.Rest(), "NO")
	default:
		return false
	}
	return true
}

// endTransaction ends SET LOCAL, and drops the tables that are ON COMMIT DROP.
func (s *scriptState) endTransaction() {
	s.inTransaction = false
	s.inMigration = false
	for _, table := range s.dropsOnCommit {
		s.drop(relation, table)
	}
	s.dropsOnCommit = nil

	if s.settings.isLocal {
		s.set(false, func(current *settings) { *current = s.lasting })
	}
}

// Observe follows the names that a statement changes, and sets apart the changes that reach no lasting table.
func (s *scriptState) Observe(changes []change.Change) []change.Change {
	kept := changes[:0]
	for _, c := range changes {
		if s.dropsNothing(c) {
			continue
		}
		s.follow(c)

		if s.path() != nil {
			c.Op = change.QualifyMentions(c.Op, s.qualifierIn(c.Table))
		}

		_, onlyDeclares := c.Op.(change.Declare)
		switch {
		case c.Table.Schema != temporarySchema || onlyDeclares:
			kept = append(kept, c)
		case s.session.Editor != nil:
			kept = append(kept, change.Change{Op: change.Temporary{Change: c}})
		}
	}

	// Outside a transaction, each statement is one.
	if !s.inTransaction && !s.inMigration {
		s.endTransaction()
	}
	return kept
}

// dropsNothing reports whether a DROP ... IF EXISTS names a schema that lacks the object.
func (s *scriptState) dropsNothing(c change.Change) bool {
	if !c.Optional {
		return false
	}
	switch op := c.Op.(type) {
	case change.DropTable:
		return s.isOnlyElsewhere(c.Table)
	case change.AlterTrigger:
		return op.Drop && s.isOnlyElsewhere(c.Table)
	case change.DropKey:
		return c.Table.Name == "" && s.isOnlyElsewhere(schema.Name{Schema: c.Table.Schema, Name: op.Name})
	}
	return false
}
