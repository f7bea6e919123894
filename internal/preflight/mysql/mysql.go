// Package mysql judges MySQL and MariaDB servers.
package mysql

import (
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/mysqlserver"
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

// Engine lists the checks.
var Engine = preflight.Engine{
	Family:  schema.MySQL,
	WasRead: func(server *schema.Server) bool { return server.MySQL != nil },
	Feed:    findFeed,
	Source: []preflight.Check{
		checkLogFilters,
		checkLogsReplicated,
		checkRetention,
		checkServerID,
		checkGTIDs,
		checkRowMetadata,
		checkLogCompression,
		checkCompressedColumns,
		checkSourceEngines,
		checkShadowTables,
		checkTimeZoneSetting,
		checkTimeouts,
		checkCaptureLogin,
		preflight.OpenTransaction,
		preflight.Connections("max_connections"),
	},
	Target: []preflight.Check{
		checkWritable,
		checkStrictness,
		checkPacket,
		checkRelease,
		checkSameBehaviour,
		checkApplyLogin,
		preflight.Connections("max_connections"),
	},
}

func findFeed(source, target *schema.Catalog) *preflight.Feed {
	replica := serverstate.MySQL(target)
	if replica == nil {
		return nil
	}
	channels := serverstate.ChannelsFrom(source, replica)
	if len(channels) == 0 {
		return nil
	}
	description := "replicates from the source"
	if source.Server == nil {
		description = "is a replica"
	}
	if !serverstate.Runs(channels[0]) {
		description += ", and is not running"
	}
	return &preflight.Feed{Kind: "mysql-replication", Description: description}
}

func releaseOf(side pipeline.Side) serverstate.Release {
	return serverstate.ReleaseOf(side.Catalog.Version)
}

func isMariaDB(side pipeline.Side) bool { return side.Catalog.Engine == schema.MariaDB }

// setGlobal offers a change of a variable. The value is SQL.
func setGlobal(p *preflight.Pass, variable, value string) []pipeline.Step {
	return []pipeline.Step{mysqlserver.SetVariable(p.Place, p.Side.Catalog, variable, value)}
}
