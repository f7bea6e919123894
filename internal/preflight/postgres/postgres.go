// Package postgres judges PostgreSQL servers.
package postgres

import (
	"fmt"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

// Engine lists the checks.
var Engine = preflight.Engine{
	Family:  schema.Postgres,
	WasRead: func(server *schema.Server) bool { return server.Postgres != nil },
	Feed:    findFeed,
	Source: []preflight.Check{
		checkStandby,
		checkFreeSlot,
		checkFreeSender,
		checkPrepared,
		checkPlugin,
		checkSenderTimeout,
		checkSlots,
		checkTimeouts,
		checkLargeObjects,
		checkCaptureLogin,
		preflight.OpenTransaction,
		preflight.Connections("max_connections"),
		preflight.Unreplicated,
	},
	Target: []preflight.Check{
		checkWritable,
		checkDiversions,
		checkWorkers,
		checkRelease,
		checkExtensions,
		checkTimeouts,
		checkApplyLogin,
		preflight.Connections("max_connections"),
	},
}

func findFeed(source, target *schema.Catalog) *preflight.Feed {
	subscriptions := serverstate.SubscriptionsTo(source, target)
	if len(subscriptions) == 0 {
		return nil
	}
	first := subscriptions[0]
	description := "subscribes to the source as " + first.Name
	if first.State != nil && !first.State.Running {
		description += ", which is not running"
	}
	return &preflight.Feed{Kind: "postgres-logical", Description: description}
}

func releaseOf(side pipeline.Side) serverstate.Release {
	return serverstate.ReleaseOf(side.Catalog.Version)
}

// setAndRestart offers a change of a setting that only a restart puts in force.
func setAndRestart(p *preflight.Pass, setting string, value int) []pipeline.Step {
	return pipeline.Offer(p.Place, "takes effect when the server restarts", fmt.Sprintf("ALTER SYSTEM SET %s = %d", setting, value))
}

// setAndReload offers a change of a setting that needs no restart.
func setAndReload(p *preflight.Pass, setting, value string) []pipeline.Step {
	return pipeline.Offer(p.Place, "", fmt.Sprintf("ALTER SYSTEM SET %s = %s",
		setting, p.Side.Literal(value)), "SELECT pg_reload_conf()")
}
