package oracle

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/internal/text/amount"
)

// lowestCompatible is what integrated capture needs.
var lowestCompatible = []int{11, 2}

func checkSourceSettings(p *preflight.Pass) {
	if !p.IsNamed() || p.Refused(serverstate.Settings, whatSettings) {
		return
	}
	checkContainer(p)
	server := p.Server.Oracle
	if strings.HasSuffix(server.Role, "STANDBY") {
		p.Report(pipeline.Problem{
			Kind:     pipeline.UnfitServer,
			Variant:  "standby",
			Doubtful: true,
			Stops:    true,
			Object:   "database_role",
			Source:   server.Role,
			Message: fmt.Sprintf("The source is a %s, open %s. Most readers capture only from a primary.",
				strings.ToLower(server.Role), server.OpenMode),
			Fix: pipeline.Tell("point the pipeline at the primary, unless it is set up for a standby"),
		})
	}

	switch p.Miner {
	case pipeline.CaptureProcess:
		checkReplicationParameter(p)
		checkCompatible(p)
	case pipeline.LogMiner:
		checkCluster(p)
	case pipeline.UnknownMiner:
	}
}

func checkCompatible(p *preflight.Pass) {
	compatible := p.Server.Oracle.Compatible
	if !serverstate.ReleaseOf(compatible).Before(lowestCompatible...) {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "compatible",
		Doubtful: true,
		Stops:    true,
		Object:   "compatible",
		Source:   compatible,
		Message: fmt.Sprintf("compatible is %s. Below 11.2, the redo lacks what integrated capture needs for several types.",
			compatible),
		Fix: pipeline.Tell("raise compatible on the source, which takes a restart and cannot be undone"),
	})
}

func checkCluster(p *preflight.Pass) {
	if !p.Server.Oracle.IsCluster {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "cluster",
		IsAdvice: true,
		Slows:    true,
		Object:   "cluster_database",
		Source:   "TRUE",
		Message:  "The source is a RAC database. One LogMiner session has to read the redo of all its instances.",
		Fix:      pipeline.Tell("see that the pipeline knows every node, and watch its lag"),
	})
}

const (
	shortestRetentionHours = 24
	// muchRedoPerDay is about what one LogMiner session keeps up with: 10 GiB an hour.
	muchRedoPerDay = 24 * 10 << 30
)

func checkArchivedLogs(p *preflight.Pass) {
	if !p.IsNamed() || p.Refused(serverstate.Logs, "archived logs") {
		return
	}
	server := p.Server.Oracle
	if hours := server.ArchivedHours; hours != nil && *hours < shortestRetentionHours {
		p.Report(pipeline.Problem{
			Kind:     pipeline.LosesLog,
			Variant:  "short-retention",
			Doubtful: true,
			Stops:    true,
			Object:   "archived logs",
			Source:   "under a day",
			Message: fmt.Sprintf("The source's archived logs reach back only %d hours. "+
				"After a longer outage, the pipeline needs them restored.",
				*hours),
			Fix: pipeline.Tell("have the backup job keep archived logs on disk for at least a day"),
		})
	}
	if p.Miner == pipeline.LogMiner && server.RedoBytesPerDay > muchRedoPerDay {
		p.Report(pipeline.Problem{
			Kind:     pipeline.UnfitServer,
			Variant:  "much-redo",
			IsAdvice: true,
			Slows:    true,
			Object:   "redo",
			Source:   "much",
			Message: fmt.Sprintf("The source writes %s of redo a day, with which LogMiner may not keep up.",
				amount.Bytes(server.RedoBytesPerDay)),
			Fix: pipeline.Tell("measure the pipeline's lag under the day's peak before relying on it"),
		})
	}
}

const nearlyFullPercent = 90

func checkCaptureProcesses(p *preflight.Pass) {
	if p.Miner != pipeline.CaptureProcess || p.Refused(serverstate.Processes, "capture processes") {
		return
	}
	server := p.Server.Oracle
	for _, name := range server.CapturesWithoutLog {
		p.Report(pipeline.Problem{
			Kind:    pipeline.LosesLog,
			Variant: "log-deleted",
			Stops:   true,
			Object:  name,
			Source:  "needs a deleted log",
			Message: fmt.Sprintf("Capture process %s needs an archived log that has been deleted, so it cannot restart.", name),
			Fix: pipeline.Tell("restore the archived logs from the REQUIRED_CHECKPOINT_SCN of %s on; unregister it if it is not in use",
				name),
		})
	}

	problem := pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "streams-pool",
		Doubtful: true,
		Slows:    true,
		Object:   "streams_pool_size",
		Fix:      pipeline.Tell("give streams_pool_size about 1.25 GB for each capture process"),
	}
	switch {
	case server.StreamsPoolPercent >= nearlyFullPercent:
		problem.Source = "nearly full"
		problem.Message = fmt.Sprintf("The source's streams pool is %d%% full. When it runs out, capture stalls.",
			server.StreamsPoolPercent)
	case server.StreamsPoolUnsized:
		problem.Source = "0"
		problem.Message = "Nothing sizes the source's streams pool, so capture gets only a tenth of the shared pool."
	default:
		return
	}
	p.Report(problem)
}

// checkStorage is for the readers outside the database. A capture process unpacks and decrypts by itself.
func checkStorage(p *preflight.Pass) {
	if !p.IsNamed() || p.Miner == pipeline.CaptureProcess || len(p.Server.Oracle.Storage) == 0 {
		return
	}
	flowing := p.Flowing()
	for _, object := range p.Server.Oracle.Storage {
		problem := pipeline.Problem{Kind: pipeline.CannotCapture, IsAdvice: true, Table: object.Name, Source: object.Kind}
		switch {
		case !flowing[object.Name]:
			continue
		case strings.HasPrefix(object.Kind, "compressed"):
			problem.Variant = "compressed"
			problem.Message = fmt.Sprintf("%s is %s. Some readers pass over the rows of such blocks.", object.Name.Name, object.Kind)
		case object.Kind == "encrypted":
			problem.Variant = "encrypted"
			problem.Message = object.Name.Name + " is encrypted, so its redo can be read only with the database's keystore."
		default:
			continue
		}
		p.Report(problem)
	}
}

func checkDeferrableKeys(p *preflight.Pass) {
	if p.Miner != pipeline.CaptureProcess {
		return
	}
	for _, flow := range p.Flows {
		key := flow.Source.PrimaryKey()
		if key == nil || !key.Deferrable || key.Disabled {
			continue
		}
		p.Report(pipeline.Problem{
			Kind:     pipeline.UnfitServer,
			Variant:  "deferrable-key",
			IsAdvice: true,
			Table:    flow.Source.ID(),
			Object:   key.Name,
			Source:   "deferrable",
			Message: fmt.Sprintf("The primary key of %s is deferrable, so the pipeline may choose other columns to find a row by.",
				flow.Source.Name),
			Fix: pipeline.Tell("name the key's columns in the pipeline's settings for %s", flow.Source.Name),
		})
	}
}
