// Package mysql judges MySQL and MariaDB servers.
package mysql

import (
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/schema"
)

// Engine lists the checks.
var Engine = preflight.Engine{
	Family: schema.MySQL,
}
