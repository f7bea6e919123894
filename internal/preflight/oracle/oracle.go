// Package oracle judges Oracle databases.
package oracle

import (
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/schema"
)

// Engine lists the checks.
var Engine = preflight.Engine{
	WasRead: func(server *schema.Server) bool { return server.Oracle != nil },
	Family:  schema.Oracle,
}
