package dialect

import (
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// Dialect is one engine.
type Dialect struct {
	Engine schema.Engine
	// Title is the engine's name in messages.
	Title string
	// Family names the engine's family: those that understand each other's types and expressions.
	Family  schema.Engine
	Syntax  *ddl.Syntax
	Markers Markers
	// Complete completes a catalog that has been read, where its tables depend on each other. It may be nil.
	Complete func(cat *schema.Catalog)
	// Obstacles lists the states of a target table that refuse or discard rows. It may be nil.
	Obstacles func(w Write) []Obstacle

	Traits
	Types
	SQL

	// Exact is nil for an engine whose copies cannot be compared exactly.
	Exact *Exact
	// Rows is nil for an engine whose rows cannot be read.
	Rows *Rows
	// Log and Probes are nil for an engine that is only ever a target.
	Log    *Log
	Probes *Probes
}
