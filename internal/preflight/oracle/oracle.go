// Package oracle judges Oracle databases.
package oracle

import (
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/schema"
)

// Engine lists the checks.
var Engine = preflight.Engine{
	Family: schema.Oracle,
}
