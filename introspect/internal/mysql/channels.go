package mysql

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

func (r *stateReader) readChannels(ctx context.Context) {
	query := showSlaveStatus
	privilege := "REPLICATION CLIENT"
	switch {
	case r.version.isMySQLFrom(8, 0, 22):
		query = showReplicaStatus
	case r.version.isMariaDB:
		query = showAllSlaves
		if r.version.atLeast(10, 5, 9) {
			privilege = "SLAVE MONITOR"
		}
	}
	statuses, wasAnswered := r.records(ctx, query)
	if !wasAnswered {
		r.refuse(serverstate.Channels, privilege)
	}
	for _, status := range statuses {
		r.mysql.Channels = append(r.mysql.Channels, channelOf(status))
	}
	if len(statuses) == 0 || r.version.isMariaDB {
		return
	}

	// With parallel workers, the status says only that one of them failed.
	r.eachChannelRow(ctx, "worker_errors", func(channel *schema.Channel, text string) {
		if channel.Applier.ErrorNumber != 0 {
			channel.Applier.Error = withoutQuotedData(text)
		}
	})
	if r.version.isMySQLFrom(8, 0, 18) {
		r.eachChannelRow(ctx, "apply_logins", func(channel *schema.Channel, account string) {
			user, host := splitGrantee(account)
			channel.ApplyLogin = user + "@" + host
		})
	}
}

// eachChannelRow runs a query of the performance schema, which only adds detail, so a refusal is passed over.
func (r *stateReader) eachChannelRow(ctx context.Context, query string, visit func(channel *schema.Channel, value string)) {
	rows, _ := r.query(ctx, query)
	for _, row := range rows {
		at := slices.IndexFunc(r.mysql.Channels, func(channel schema.Channel) bool { return channel.Name == row[0] })
		if at >= 0 {
			visit(&r.mysql.Channels[at], row[1])
		}
	}
}

func channelOf(status record) schema.Channel {
	channel := schema.Channel{
		Name:       status.text("channel_name") + status.text("connection_name"),
		SourceID:   status.number("source_server_id"),
		SourceUUID: status.text("source_uuid"),
		SourceHost: status.text("source_host"),
		SourcePort: int(status.number("source_port")),
		Login:      status.text("source_user"),
		Receiver: schema.ReplicaThread{
			State:       status.text("replica_io_running"),
			File:        status.text("source_log_file"),
			Offset:      status.number("read_source_log_pos"),
			ErrorNumber: int(status.number("last_io_errno")),
			Error:       withoutQuotedData(status.text("last_io_error")),
		},
		Applier: schema.ReplicaThread{
			State:       status.text("replica_sql_running"),
			File:        status.text("relay_source_log_file"),
			Offset:      status.number("exec_source_log_pos"),
			ErrorNumber: int(status.number("last_sql_errno")),
			Error:       withoutQuotedData(status.text("last_sql_error")),
		},
		UsesGTIDs:       status["auto_position"] == "1" || strings.HasSuffix(status.text("using_gtid"), "_Pos"),
		GTIDRetrieved:   oneLine(status.text("retrieved_gtid_set")),
		DelaySeconds:    status.number("sql_delay"),
		SkipCounter:     status.number("skip_counter"),
		StopsAtPosition: status["until_condition"] != "None",
		DoDB:            status.list("replicate_do_db"),
		IgnoreDB:        status.list("replicate_ignore_db"),
		DoTable:         status.list("replicate_do_table"),
		IgnoreTable:     status.list("replicate_ignore_table"),
		WildDoTable:     status.list("replicate_wild_do_table"),
		WildIgnoreTable: status.list("replicate_wild_ignore_table"),
	}
	if status["seconds_behind_source"] != "" {
		channel.LagSeconds = new(status.number("seconds_behind_source"))
	}
	for _, id := range status.list("replicate_ignore_server_ids") {
		channel.IgnoreServerIDs = append(channel.IgnoreServerIDs, int64(live.Value(strings.TrimSpace(id)).Int()))
	}
	for _, pair := range rewrite.FindAllStringSubmatch(status.text("replicate_rewrite_db"), -1) {
		channel.RewriteDB = append(channel.RewriteDB, [2]string{pair[1], pair[2]})
	}
	return channel
}

var (
	// rewrite matches MySQL's (from,to) and MariaDB's from->to.
	rewrite = regexp.MustCompile(`([^(),]+?)(?:,|->)([^(),]+)`)

	// An error can quote a row's values, or a whole statement with the password in it.
	quotedStatement = regexp.MustCompile(`(?s)(Query: |to use near ).*`)
	quotedValue     = regexp.MustCompile(`(?s)(entry|value:?|record) '.*'( for |;|$)`)
	workerPreamble  = regexp.MustCompile(`^Worker \d+ failed executing transaction [^;]*; `)
)

func withoutQuotedData(message string) string {
	message = workerPreamble.ReplaceAllString(message, "")
	message = quotedStatement.ReplaceAllString(message, "$1...")
	return quotedValue.ReplaceAllString(message, "$1 ...$2")
}
