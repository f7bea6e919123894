package mysql

import (
	"context"
	"errors"
	"strings"
	"time"

	driver "github.com/go-sql-driver/mysql"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// stateReader reads what a server is doing. Much of that takes a privilege, and a refusal only leaves it unknown.
type stateReader struct {
	connection *server
	variables  record
	version    serverVersion
	login      grants
	catalog    *schema.Catalog
	server     *schema.Server
	mysql      *schema.MySQLServer
	// failure is the first error that was no refusal. Nothing is asked after it.
	failure error
}

func (s *server) readState(ctx context.Context, catalog *schema.Catalog, variables record, login grants) error {
	r := &stateReader{
		connection: s,
		variables:  variables,
		version:    versionOf(catalog),
		login:      login,
		catalog:    catalog,
		mysql:      settingsOf(variables),
	}
	r.server = &schema.Server{MySQL: r.mysql}
	catalog.Server = r.server

	r.readStatus(ctx)
	r.readLogs(ctx)
	r.readRetention(ctx)
	r.readReplicas(ctx)
	r.readChannels(ctx)
	r.readOldestTransaction(ctx)
	r.readAccounts(ctx)
	return r.failure
}

func settingsOf(variables record) *schema.MySQLServer {
	const millisecondsPerSecond = 1000
	settings := &schema.MySQLServer{
		ServerID:                variables.number("server_id"),
		UUID:                    variables.text("server_uuid"),
		Port:                    int(variables.number("port")),
		ReadOnly:                variables.isOn("read_only"),
		SuperReadOnly:           variables.isOn("super_read_only"),
		SQLMode:                 variables.text("sql_mode"),
		MaxAllowedPacket:        variables.number("max_allowed_packet"),
		ReplicaMaxAllowedPacket: variables.number("replica_max_allowed_packet"),
		WaitTimeout:             variables.number("wait_timeout"),
		NetWriteTimeout:         variables.number("net_write_timeout"),
		StatementTimeoutMillis:  variables.number("max_execution_time") + variables.scaled("max_statement_time", millisecondsPerSecond),
		LogReplicaUpdates:       variables.isOn("log_replica_updates"),
		CompressesLog:           variables.isOn("binlog_transaction_compression") || variables.isOn("log_bin_compress"),
		GTIDMode:                variables.text("gtid_mode"),
		Idempotent:              variables["replica_exec_mode"] == "IDEMPOTENT",
	}
	if variables.isOn("replica_skip_errors") {
		settings.SkipErrors = variables.text("replica_skip_errors")
	}
	return settings
}

// wasAnswered takes a query's error, and keeps it unless it is the server's own refusal.
func (r *stateReader) wasAnswered(err error) bool {
	if _, isRefusal := errors.AsType[*driver.MySQLError](err); !isRefusal {
		r.failure = err
	}
	return err == nil
}

func (r *stateReader) rows(ctx context.Context, statement string) (rows [][]string, wasAnswered bool) {
	if r.failure != nil {
		return nil, false
	}
	rows, err := r.connection.Text(ctx, statement)
	return rows, r.wasAnswered(err)
}

func (r *stateReader) query(ctx context.Context, name string) (rows [][]string, wasAnswered bool) {
	return r.rows(ctx, live.QueryText(queries, name))
}

func (r *stateReader) records(ctx context.Context, statement string) (records []record, wasAnswered bool) {
	if r.failure != nil {
		return nil, false
	}
	records, err := r.connection.records(ctx, statement)
	return records, r.wasAnswered(err)
}

func (r *stateReader) refuse(topic, privilege string) {
	serverstate.Refuse(r.server, topic, "GRANT "+privilege+" ON *.* TO "+r.login.account)
}

func (r *stateReader) readStatus(ctx context.Context) {
	query := selectOffset
	if r.mysql.GTIDMode != "" {
		// SHOW VARIABLES cuts long values.
		query += andGTIDs
	}
	answers, _ := r.records(ctx, query)
	for _, answer := range answers {
		r.mysql.UTCOffsetSeconds = int(answer.number("utc_offset"))
		r.mysql.GTIDExecuted = oneLine(answer.text("executed"))
		r.mysql.GTIDPurged = oneLine(answer.text("purged"))
	}

	answers, _ = r.records(ctx, showConnections)
	for _, answer := range answers {
		const ownConnections = 1
		r.server.FreeConnections = new(int(r.variables.number("max_connections") - answer.number("value") + ownConnections))
	}
}

func oneLine(gtids string) string { return strings.ReplaceAll(gtids, "\n", "") }

// readLogs also finds the catalog's position, as file:offset.
func (r *stateReader) readLogs(ctx context.Context) {
	query := showMasterStatus
	if r.version.isMySQLFrom(8, 2, 0) {
		query = showLogStatus
	}
	statuses, wasAnswered := r.records(ctx, query)
	if !wasAnswered {
		r.refuse(serverstate.Logs, "REPLICATION CLIENT")
	}
	if len(statuses) == 0 {
		return
	}
	status := statuses[0]
	r.catalog.Position = status.text("file") + ":" + status.text("position")
	r.mysql.BinlogDoDB = status.list("binlog_do_db")
	r.mysql.BinlogIgnoreDB = status.list("binlog_ignore_db")

	logs, _ := r.records(ctx, showLogs)
	for _, log := range logs {
		r.mysql.Logs = append(r.mysql.Logs, schema.BinaryLog{Name: log.text("log_name"), Bytes: log.number("file_size")})
	}
}

func (r *stateReader) readRetention(ctx context.Context) {
	const (
		inSeconds     = "binlog_expire_logs_seconds"
		inDays        = "expire_logs_days"
		secondsPerDay = 24 * 60 * 60
	)
	r.mysql.RetentionSetting = inSeconds
	r.mysql.RetentionSeconds = r.variables.number(inSeconds)
	if r.variables[inSeconds] == "" || r.mysql.RetentionSeconds == 0 && r.variables.scaled(inDays, secondsPerDay) > 0 {
		r.mysql.RetentionSetting = inDays
		r.mysql.RetentionSeconds = r.variables.scaled(inDays, secondsPerDay)
	}
	if r.variables["binlog_expire_logs_auto_purge"] == "OFF" {
		r.mysql.RetentionSetting = "binlog_expire_logs_auto_purge"
		r.mysql.RetentionSeconds = 0
	}

	// Amazon RDS removes logs by a setting of its own and, if that is NULL, within minutes.
	rows, _ := r.rows(ctx, selectRDSRetention)
	switch {
	case len(rows) > 0:
		kept := time.Duration(live.Value(rows[0][0]).Int()) * time.Hour
		r.mysql.RetentionSetting = onRDS
		r.mysql.RetentionSeconds = int64(max(kept, 5*time.Minute).Seconds())
	case strings.HasPrefix(r.variables.text("basedir"), "/rdsdbbin/"):
		serverstate.Refuse(r.server, serverstate.Retention, "GRANT SELECT ON mysql.rds_configuration TO "+r.login.account)
	}
}

func (r *stateReader) readReplicas(ctx context.Context) {
	query := showSlaveHosts
	if r.version.isMySQLFrom(8, 0, 22) {
		query = showReplicas
	}
	replicas, wasAnswered := r.records(ctx, query)
	switch {
	case wasAnswered:
	case r.version.isMariaDBFrom(10, 5):
		r.refuse(serverstate.Replicas, "REPLICATION MASTER ADMIN")
	default:
		r.refuse(serverstate.Replicas, "REPLICATION SLAVE")
	}
	for _, replica := range replicas {
		r.mysql.ReplicaIDs = append(r.mysql.ReplicaIDs, replica.number("server_id"))
	}
}

func (r *stateReader) readOldestTransaction(ctx context.Context) {
	rows, wasAnswered := r.query(ctx, "oldest_transaction")
	if !wasAnswered {
		r.refuse(serverstate.Activity, "PROCESS")
	}
	for _, row := range rows {
		r.server.OldestTransaction = &schema.Transaction{Session: row[0], Seconds: int64(live.Value(row[1]).Int())}
	}
}
