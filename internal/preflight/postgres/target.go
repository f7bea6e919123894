package postgres

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

func checkWritable(p *preflight.Pass) {
	server := p.Server.Postgres
	if server.InRecovery {
		if p.IsNamed() || p.Wishes.Cutover {
			p.Report(pipeline.Problem{
				Kind:    pipeline.RefusesWrites,
				Variant: "standby",
				Stops:   true,
				Object:  "server",
				Target:  "standby",
				Message: "The target is a standby, which takes no writes (SQLSTATE 25006).",
				Fix:     pipeline.Tell("point the pipeline, and driftcheck, at the primary; or promote the standby"),
			})
		}
		return
	}

	const setting = "default_transaction_read_only"
	problem := pipeline.Problem{Kind: pipeline.RefusesWrites, Variant: "read-only", Stops: true, Object: setting, Target: "on"}
	problem.Fix = pipeline.Offer(p.Place, "", fmt.Sprintf("ALTER DATABASE %s SET %s = off", p.Side.Quote(server.Database), setting))
	// A subscription's worker is not bound by the setting.
	switch {
	case p.IsClient() && serverstate.SessionOf(server, p.ApplyUser).ReadOnly:
		problem.Message = setting + " is on on the target, so the pipeline's first write fails with SQLSTATE 25006."
		if p.ApplyUser != "" {
			problem.Fix = setForLogin(p, setting, "off")
		}
		// A login that is not known may have a setting of its own.
		isWritable := func(session schema.PostgresSession) bool { return !session.ReadOnly }
		problem.Doubtful = p.ApplyUser == "" && slices.ContainsFunc(server.Sessions, isWritable)
	case p.Wishes.Cutover && serverstate.SessionOf(server, "").ReadOnly:
		problem.IsAdvice = true
		problem.Message = setting + " is on on the target, so applications cannot write to it yet."
	default:
		return
	}
	p.Report(problem)
}

// checkDiversions knows that a subscription passes over rules, and that only it cannot write to a foreign table.
func checkDiversions(p *preflight.Pass) {
	for _, diversion := range p.Server.Postgres.Diversions {
		table := diversion.Name.Name
		problem := pipeline.Problem{
			Kind:     pipeline.RefusesWrites,
			Variant:  diversion.Kind,
			Doubtful: true,
			Object:   diversion.Part,
			Target:   diversion.Kind,
		}
		switch isRule := diversion.Kind == "rule"; {
		case isRule && !p.IsNative && p.Pipeline.Triggers != schema.Off:
			problem.Message = fmt.Sprintf("%s has the DO INSTEAD rule %s on the target, which takes the place of writes to it.",
				table, diversion.Part)
			problem.Fix = pipeline.Offer(p.Place, "unless the target depends on it",
				fmt.Sprintf("ALTER TABLE %s DISABLE RULE %s", p.Side.Qualified(diversion.Name), p.Side.Quote(diversion.Part)))
		case !isRule && p.IsNative:
			problem.Stops = true
			problem.Message = fmt.Sprintf("Partition %s of %s is a foreign table on the target. A row for it stops the subscription.",
				diversion.Part, table)
			problem.Fix = pipeline.Tell("make %s an ordinary partition", diversion.Part)
		default:
			continue
		}
		for _, flow := range p.Flows {
			if slices.ContainsFunc(flow.Targets, func(target *schema.Table) bool { return target.ID() == diversion.Name }) {
				problem.Table = flow.Source.ID()
				p.Report(problem)
			}
		}
	}
}

// checkWorkers counts what the subscriptions of all the server's databases need.
func checkWorkers(p *preflight.Pass) {
	isUnread := serverstate.RefusalOf(p.Server, serverstate.Subscriptions) != nil
	if !p.IsNamed() || !p.IsNative || p.Server.Postgres.InRecovery || isUnread {
		return
	}
	server := p.Server.Postgres
	applying := server.EnabledSubscriptions
	if len(p.Slots) == 0 {
		applying++ // the one that is yet to be made
	}
	copying := 0
	if hasTablesToCopy(p) {
		copying = 1
	}
	if p.IsStreaming && copying == 0 {
		return
	}

	const launcher = 1
	needed := applying + copying
	reportTooFew(p, "max_logical_replication_workers", server.MaxLogicalReplicationWorkers, needed)
	reportTooFew(p, "max_worker_processes", server.MaxWorkerProcesses, needed+launcher)
	origins := "max_active_replication_origins"
	if releaseOf(p.Side).Before(18) {
		origins = "max_replication_slots"
	}
	reportTooFew(p, origins, server.MaxOrigins, needed)
}

func reportTooFew(p *preflight.Pass, setting string, limit, needed int) {
	if limit >= needed {
		return
	}
	p.Report(pipeline.Problem{
		Kind:    pipeline.UnfitServer,
		Variant: "workers",
		Stops:   true,
		Object:  setting,
		Target:  "too low",
		Message: fmt.Sprintf("%s is %d on the target, and its subscriptions need %d. One of them, or a table's first copy, never starts.",
			setting, limit, needed),
		Fix: setAndRestart(p, setting, needed+spare),
	})
}

func checkRelease(p *preflight.Pass) {
	if p.Source.Family != schema.Postgres || !p.IsNamed() {
		return
	}
	source := releaseOf(p.Source).Series(1)
	target := releaseOf(p.Target).Series(1)
	if !target.Before(source...) {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "older-target",
		Doubtful: true,
		IsAdvice: !p.Wishes.Cutover,
		Object:   "version",
		Source:   strconv.Itoa(source[0]),
		Target:   strconv.Itoa(target[0]),
		Stops:    true,
		Message: fmt.Sprintf("The target runs release %d and the source %d. "+
			"Rows replicate, but newer values and statements may be refused.",
			target[0], source[0]),
		Fix: pipeline.Tell("upgrade the target to release %d", source[0]),
	})
}

func checkExtensions(p *preflight.Pass) {
	source := serverstate.Postgres(p.Source.Catalog)
	if source == nil || !p.IsNamed() || p.Refused(serverstate.Objects, "extensions") {
		return
	}
	for _, extension := range source.Extensions {
		if slices.Contains(p.Server.Postgres.Extensions, extension) {
			continue
		}
		p.Report(pipeline.Problem{
			Kind:     pipeline.UnfitServer,
			Variant:  "extension",
			Doubtful: true,
			IsAdvice: !p.Wishes.Cutover,
			Stops:    true,
			Object:   "extension " + extension,
			Target:   "absent",
			Message:  fmt.Sprintf("Extension %s is only on the source. A type or function of it cannot be used on the target.", extension),
			Fix:      pipeline.Offer(p.Place, "its package must be installed on that machine", "CREATE EXTENSION "+p.Side.Quote(extension)),
		})
	}
}
