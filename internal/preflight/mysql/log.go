package mysql

import (
	"fmt"
	"slices"
	"time"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/mysqlserver"
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/internal/text/amount"
	"github.com/driftcheck/driftcheck/schema"
)

// The checks of what the source writes to its binary log, and how long it keeps that.

func hasLog(p *preflight.Pass) bool { return p.Side.Catalog.Logging.Binlog != schema.Off }

func checkLogFilters(p *preflight.Pass) {
	if !hasLog(p) || p.Refused(serverstate.Logs, "binlog filters and positions") {
		return
	}
	server := p.Server.MySQL
	for _, database := range p.FlowingSchemas() {
		problem := pipeline.Problem{Kind: pipeline.NotLogged, Variant: "binlog-filter", Source: database}
		// With a list of databases to log, the server does not look at the list of those to ignore.
		switch isIn := func(list []string) bool { return serverstate.HasName(p.Side.Catalog, list, database) }; {
		case len(server.BinlogDoDB) > 0 && !isIn(server.BinlogDoDB):
			problem.Object = "binlog_do_db"
			problem.Message = fmt.Sprintf("binlog_do_db leaves out %s", database)
			problem.Fix = pipeline.Tell("add binlog_do_db = %s to the source's option file, restart it, and load the tables afresh", database)
		case len(server.BinlogDoDB) == 0 && isIn(server.BinlogIgnoreDB):
			problem.Object = "binlog_ignore_db"
			problem.Message = fmt.Sprintf("binlog_ignore_db names %s", database)
			problem.Fix = pipeline.Tell("take binlog_ignore_db = %s out of the source's option file, restart it, and load the tables afresh",
				database)
		default:
			continue
		}
		problem.Message += ", so its changes are never logged, and nothing reports that."
		p.Report(problem)
	}
}

// checkLogsReplicated passes over a channel from the target itself, whose changes need not go back.
func checkLogsReplicated(p *preflight.Pass) {
	server := p.Server.MySQL
	if !hasLog(p) || server.LogReplicaUpdates || p.Refused(serverstate.Channels, "changes that arrive by replication") {
		return
	}
	upstream := len(server.Channels)
	if serverstate.MySQL(p.Target.Catalog) != nil {
		upstream -= len(serverstate.ChannelsFrom(p.Target.Catalog, server))
	}
	if upstream == 0 {
		return
	}
	variable := mysqlserver.InOwnWords(p.Side.Catalog, "log_replica_updates")
	isFiltered := func(channel schema.Channel) bool {
		return len(slices.Concat(channel.DoDB, channel.DoTable, channel.WildDoTable, channel.IgnoreDB, channel.WildIgnoreTable)) > 0
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.NotLogged,
		Variant:  "replica-does-not-log",
		Doubtful: !slices.ContainsFunc(server.Channels, func(channel schema.Channel) bool { return !isFiltered(channel) }),
		Object:   "log_replica_updates",
		Source:   "OFF",
		Message: fmt.Sprintf("The source is itself a replica, and %s is off. What is replicated into it is never logged, "+
			"and nothing reports that.", variable),
		Fix: pipeline.Tell("set %s = ON in the source's option file, restart it, and load the tables afresh", variable),
	})
}

// shortestRetention lets a pipeline be down for a day. A fix asks for a week.
const (
	shortestRetention = 24 * time.Hour
	retentionDays     = 7
)

func checkRetention(p *preflight.Pass) {
	if !hasLog(p) || p.Refused(serverstate.Retention, "how long binary logs are kept") {
		return
	}
	server := p.Server.MySQL
	kept := time.Duration(server.RetentionSeconds) * time.Second
	problem := pipeline.Problem{Kind: pipeline.LosesLog, Stops: true, Object: server.RetentionSetting, Fix: keepForAWeek(p)}
	switch {
	case kept == 0 && p.IsNamed():
		problem.Variant = "never-expires"
		problem.IsAdvice = true
		problem.Source = "for ever"
		problem.Message = "The source's binary logs never expire. Unless something else removes them, they fill the disk."
		problem.Fix[0].Hazard = "removes the logs that are older than a week, whether or not they have been read"
	case kept > 0 && kept < shortestRetention:
		problem.Variant = "short-retention"
		problem.Doubtful = true
		problem.Source = kept.String()
		problem.Message = fmt.Sprintf("The source keeps its binary logs for only %s. "+
			"After a longer outage, every table has to be loaded afresh.",
			amount.Span(kept))
	default:
		return
	}
	p.Report(problem)
}

func keepForAWeek(p *preflight.Pass) []pipeline.Step {
	week := retentionDays * 24 * time.Hour
	switch setting := p.Server.MySQL.RetentionSetting; setting {
	case "binlog_expire_logs_seconds":
		return setGlobal(p, setting, fmt.Sprint(int(week.Seconds())))
	case "binlog_expire_logs_auto_purge":
		return setGlobal(p, setting, "ON")
	case "binlog retention hours":
		return pipeline.Offer(p.Place, "", fmt.Sprintf("CALL mysql.rds_set_configuration('%s', %d)", setting, int(week.Hours())))
	}
	return setGlobal(p, "expire_logs_days", fmt.Sprint(retentionDays))
}

func checkServerID(p *preflight.Pass) {
	if !hasLog(p) {
		return
	}
	server := p.Server.MySQL
	problem := pipeline.Problem{Kind: pipeline.UnfitServer, Stops: true, Object: "server_id"}
	if server.ServerID == 0 {
		problem.Variant = "no-server-id"
		problem.Source = "0"
		problem.Message = "server_id is 0 on the source, which then refuses every reader of its log."
		problem.Fix = setGlobal(p, "server_id", "1")
		problem.Fix[0].Hazard = "no other server that it replicates with may have this id"
		p.Report(problem)
		return
	}

	if p.FirstReplicaID == 0 {
		return
	}
	p.Refused(serverstate.Replicas, "the server ids of other replicas")
	for _, id := range append([]int64{server.ServerID}, server.ReplicaIDs...) {
		if p.FirstReplicaID <= id && id <= p.LastReplicaID {
			problem.Variant = "server-id-in-use"
			problem.Doubtful = true
			problem.Source = fmt.Sprint(id)
			problem.Message = fmt.Sprintf("The pipeline reads under server id %d, which the source or a replica of it has. "+
				"Two readers with one id can throw each other out.", id)
			problem.Fix = pipeline.Tell("give the pipeline a server id that nothing else has")
			p.Report(problem)
		}
	}
}

func checkGTIDs(p *preflight.Pass) {
	mode := p.Server.MySQL.GTIDMode
	if !p.IsNamed() || !hasLog(p) || mode == "" || mode == "ON" {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "no-gtids",
		IsAdvice: true,
		Object:   "gtid_mode",
		Source:   mode,
		Message: fmt.Sprintf("gtid_mode is %s, so the pipeline's place is a file and an offset, which mean nothing after a failover.",
			mode),
		Fix: pipeline.Tell("on the source and its replicas, turn enforce_gtid_consistency on, " +
			"then take gtid_mode through OFF_PERMISSIVE and ON_PERMISSIVE to ON"),
	})
}

// checkRowMetadata is for a source whose reader is not known. Those that can be named keep the definitions themselves.
func checkRowMetadata(p *preflight.Pass) {
	metadata := p.Side.Catalog.Logging.BinlogRowMetadata
	isReaderUnknown := !p.IsNamed() && p.Target.Catalog == nil
	if !isReaderUnknown || !hasLog(p) || metadata == "" || metadata == "FULL" {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "row-metadata",
		IsAdvice: true,
		Object:   "binlog_row_metadata",
		Source:   metadata,
		Message:  fmt.Sprintf("binlog_row_metadata is %s, so the log has no column names. Some readers need them.", metadata),
		Fix:      setGlobal(p, "binlog_row_metadata", "'FULL'"),
	})
}

func checkLogCompression(p *preflight.Pass) {
	if !p.IsNamed() || !hasLog(p) || !p.Server.MySQL.CompressesLog {
		return
	}
	variable := "binlog_transaction_compression"
	if isMariaDB(p.Side) {
		variable = "log_bin_compress"
	}
	problem := pipeline.Problem{
		Kind:    pipeline.UnfitServer,
		Variant: "compressed-log",
		Stops:   true,
		Object:  variable,
		Source:  "ON",
		Fix:     setGlobal(p, variable, "OFF"),
	}
	switch {
	case !p.IsNative:
		// Current readers unpack MySQL's compressed transactions, but not MariaDB's events.
		problem.Doubtful = true
		problem.IsAdvice = !isMariaDB(p.Side)
		problem.Message = variable + " is on. A reader that cannot unpack such events stops, or passes over them."
	case p.Target.Catalog != nil && !unpacks(p.Target, p.Side):
		problem.Message = variable + " is on, and the target's release cannot unpack such events. The first one stops it."
	default:
		return
	}
	p.Report(problem)
}

func unpacks(replica, source pipeline.Side) bool {
	if isMariaDB(source) {
		return isMariaDB(replica)
	}
	return !isMariaDB(replica) && !releaseOf(replica).Before(8, 0, 20)
}
