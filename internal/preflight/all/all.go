// Package all lists the engines whose servers are judged.
package all

import (
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/internal/preflight/mysql"
	"github.com/driftcheck/driftcheck/internal/preflight/oracle"
	"github.com/driftcheck/driftcheck/internal/preflight/postgres"
)

// Engines has a line for each.
var Engines = []preflight.Engine{
	mysql.Engine,
	oracle.Engine,
	postgres.Engine,
}
