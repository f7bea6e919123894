// Package oracle judges Oracle databases.
package oracle

import (
	"fmt"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/schema"
)

// Engine lists the checks.
var Engine = preflight.Engine{
	Family:  schema.Oracle,
	WasRead: func(server *schema.Server) bool { return server.Oracle != nil },
	Source: []preflight.Check{
		checkSourceSettings,
		checkArchivedLogs,
		checkCaptureProcesses,
		checkStorage,
		checkDeferrableKeys,
		checkCaptureLogin,
		preflight.OpenTransaction,
		preflight.Unreplicated,
	},
	Target: []preflight.Check{
		checkTargetSettings,
		checkApplyErrors,
		checkIndexKinds,
		checkApplyLogin,
	},
}

const whatSettings = "parameters, role and container"

// checkReplicationParameter is for a side on which the pipeline uses the database's own replication services.
func checkReplicationParameter(p *preflight.Pass) {
	const parameter = "enable_goldengate_replication"
	if p.Server.Oracle.GoldenGateReplication != schema.Off {
		return
	}
	p.ReportFact("FALSE", pipeline.Problem{
		Kind:    pipeline.UnfitServer,
		Variant: "replication-parameter",
		Stops:   true,
		Object:  parameter,
		Message: fmt.Sprintf("%s is FALSE on the %s, so the pipeline's process there does not start (ORA-26947).", parameter, p.Place),
		Fix: pipeline.Offer(p.Place, "needs a GoldenGate licence; in a container database, run it in the root",
			"ALTER SYSTEM SET "+parameter+" = TRUE SCOPE = BOTH"),
	})
}

func checkContainer(p *preflight.Pass) {
	server := p.Server.Oracle
	if !server.IsRoot {
		return
	}
	p.ReportFact(server.Container, pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "root",
		Doubtful: true,
		Object:   "container",
		Message: fmt.Sprintf("The %s is the root container %s. The tables of its pluggable databases were not read.",
			p.Place, server.Container),
		Fix: pipeline.Tell("give driftcheck the service of the pluggable database that holds the %s's tables", p.Place),
	})
}
