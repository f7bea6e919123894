package health

import (
	"fmt"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/diff"
)

// isNotLogged shows that a write leaves the source's log where it was.
func isNotLogged(write func(*pair)) func(*pair) {
	return func(p *pair) {
		before := p.onSource("SHOW BINARY LOG STATUS")
		write(p)
		if after := p.onSource("SHOW BINARY LOG STATUS"); after != before {
			p.t.Errorf("the log went from %s to %s", before, after)
		}
	}
}

func setRetention(seconds int) func(*pair) {
	return func(p *pair) { p.onSource(fmt.Sprint("SET GLOBAL binlog_expire_logs_seconds = ", seconds)) }
}

func hasRetentionInSeconds(p *pair) bool { return isMariaDB(p) || from(8)(p) }

const sinkLogin = "CREATE USER {login}; GRANT SELECT, INSERT, UPDATE, DELETE ON {db}.* TO {login}"

var mysqlServers = []scenario{
	{
		name:      "binlog_ignore_db",
		connector: mysqlConnector(),
		spoil:     restartSource("--binlog-ignore-db={db}"),
		want:      "logging-missing error silent", says: "binlog_ignore_db names {db}",
		harm: isNotLogged(onSource("INSERT INTO a VALUES (1, 1)")),
		mend: restartSource(),
	},
	{
		name:      "binlog_do_db",
		connector: mysqlConnector(),
		spoil:     restartSource("--binlog-do-db=other"),
		want:      "logging-missing error silent", says: "binlog_do_db leaves out {db}",
		harm: isNotLogged(onSource("INSERT INTO a VALUES (1, 1)")),
		mend: func(p *pair) {
			restartSource("--binlog-do-db=other", "--binlog-do-db={db}")(p)
			p.t.Cleanup(func() { restartSource()(p) })
		},
	},
	{
		name:      "a source that is a replica and does not log",
		connector: mysqlConnector(),
		// Here the second server feeds the source, and is no target.
		spoil: func(p *pair) {
			p.restart(p.source.Server, []string{"--log-replica-updates=OFF"})
			p.replicateFrom(p.source, p.target)
			p.hasNoTarget = true
		},
		want: "logging-missing error silent", says: "is itself a replica",
		harm: isNotLogged(func(p *pair) {
			p.onTarget("INSERT INTO a VALUES (1, 1)")
			p.eventually("the row to reach the source", func() bool { return p.onSource("SELECT count(*) FROM a") == "1" })
		}),
		mend: restartSource("--log-replica-updates=ON"),
	},
	{
		name:  "logs are kept for a short time",
		only:  hasRetentionInSeconds,
		spoil: setRetention(1),
		want:  "log-retention warning stops", says: "for only 1s",
		harm: func(p *pair) {
			first := strings.Fields(p.onSource("SHOW BINARY LOG STATUS"))[0]
			p.eventually("the log to expire", func() bool {
				time.Sleep(time.Second)
				return !strings.Contains(p.onSource("FLUSH BINARY LOGS; SHOW BINARY LOGS"), first)
			})
		},
	},
	{
		name: "logs are kept for a short time on RDS",
		spoil: onSource("SET sql_log_bin = 0; CREATE TABLE mysql.rds_configuration (name varchar(100), value varchar(100));" +
			"INSERT INTO mysql.rds_configuration VALUES ('binlog retention hours', NULL)"),
		want: "log-retention warning stops", says: "5 minutes",
		onlyMend: true,
		mend:     onSource("SET sql_log_bin = 0; DROP TABLE mysql.rds_configuration"),
	},
	{
		name:   "logs never expire",
		source: "/*!80000 SET GLOBAL binlog_expire_logs_seconds = 0 */; /*M! SET GLOBAL binlog_expire_logs_seconds = 0 */",
		want:   "log-retention info stops", says: "never expire",
	},
	{
		name:      "no server id",
		only:      isMySQL,
		connector: mysqlConnector(),
		spoil:     onSource("SET GLOBAL server_id = 0"),
		want:      "server-unfit error stops", says: "server_id is 0",
		harm: logIsRefused("root", "(?i)server.id"),
		mend: onSource("SET GLOBAL server_id = {port}"),
	},
	{
		name:      "the connector has a replica's id",
		connector: mysqlConnector("database.server.id=77"),
		spoil:     inTurn(onTarget("SET GLOBAL server_id = 77"), replicate, rowsArrive),
		want:      "server-unfit warning stops", says: "server id 77",
		mend: inTurn(onTarget("STOP REPLICA; SET GLOBAL server_id = 78; START REPLICA"), restartSource()),
	},
	{
		name: "no GTIDs",
		only: isMySQL,
		want: "server-unfit info none", says: "gtid_mode is OFF",
		mend: func(p *pair) {
			turnGTIDsOn(p)
			p.t.Cleanup(func() { inTurn(onTarget("STOP REPLICA"), turnGTIDsOff)(p) })
		},
	},
	{
		name:       "no column names in the log",
		only:       hasRetentionInSeconds,
		isUnlinked: true,
		options:    func(options *diff.Options) { options.Pipeline = diff.Pipeline{} },
		spoil:      func(p *pair) { p.hasNoTarget = true },
		want:       "server-unfit info none", says: "binlog_row_metadata",
	},
	{
		name:      "a compressed log",
		only:      from(8),
		connector: mysqlConnector(),
		spoil:     onSource("SET GLOBAL binlog_transaction_compression = ON"),
		want:      "server-unfit info stops", says: "binlog_transaction_compression",
	},
	{
		name:      "compressed events",
		only:      isMariaDB,
		connector: mysqlConnector(),
		spoil:     onSource("SET GLOBAL log_bin_compress = ON"),
		want:      "server-unfit warning stops", says: "log_bin_compress",
	},
	{
		name:      "a compressed column",
		only:      isMariaDB,
		connector: mysqlConnector(),
		both:      "CREATE TABLE b (id int PRIMARY KEY, v text)",
		spoil:     onSource("ALTER TABLE b MODIFY v text COMPRESSED"),
		want:      "capture-unsupported warning stops", says: "v is COMPRESSED",
		mend: onSource("ALTER TABLE b MODIFY v text"),
	},
	{
		name:      "a source table without snapshots",
		connector: mysqlConnector(),
		spoil:     onSource("ALTER TABLE a ENGINE = MyISAM"),
		want:      "server-unfit info none", says: "MyISAM",
		harm: func(p *pair) {
			if count := p.onSource("BEGIN; INSERT INTO a VALUES (1, 1); ROLLBACK; SELECT count(*) FROM a"); count != "1" {
				p.t.Errorf("the table has transactions: %s rows", count)
			}
		},
	},
	{
		name:      "an online change is under way",
		connector: mysqlConnector(),
		spoil:     onSource("CREATE TABLE _a_gho LIKE a"),
		want:      "server-unfit warning silent", says: "_a_gho",
		mend: onSource("DROP TABLE _a_gho"),
	},
	{
		name:      "the job has another time zone",
		connector: "source:\n  type: mysql\n  tables: {db}.\\.*\n  server-time-zone: Asia/Shanghai\nsink:\n  type: kafka\n",
		source:    "SET GLOBAL time_zone = '+08:00'",
		spoil:     onSource("SET GLOBAL time_zone = '-03:30'"),
		want:      "setting-harmful error silent", says: "-03:30",
		mend: func(p *pair) {
			p.onSource("SET GLOBAL time_zone = '+08:00'")
			p.t.Cleanup(func() { p.onSource("SET GLOBAL time_zone = SYSTEM") })
		},
	},
	{
		name:    "time zones differ at a cutover",
		options: cutover,
		both:    "CREATE TABLE b (id int PRIMARY KEY, at timestamp NULL); SET GLOBAL time_zone = '+00:00'",
		spoil:   onTarget("SET GLOBAL time_zone = '+08:00'"),
		want:    "server-unfit warning silent", says: "time_zone differs",
		harm: targetGives("INSERT INTO b VALUES (1, '2026-01-01 00:00:00')", "SELECT at FROM b", "2026-01-01 08:00:00"),
	},
	{
		name:    "SQL modes differ at a cutover",
		options: cutover,
		spoil:   onTarget("SET GLOBAL sql_mode = ''"),
		want:    "server-unfit warning silent", says: "sql_mode differs",
		harm: inTurn(onTarget("INSERT INTO a VALUES (1, 1e20)"), sourceRefuses("", "INSERT INTO a VALUES (1, 1e20)", "Out of range")),
	},
	{
		name:      "a target that is not strict",
		connector: mysqlConnector(),
		spoil:     onTarget("SET GLOBAL sql_mode = ''"),
		want:      "errors-suppressed warning silent", says: "not strict",
		harm: onTarget("INSERT INTO a VALUES (1, 1e20)"),
		mend: inTurn(targetRefuses("", "INSERT INTO a VALUES (2, 1e20)", "Out of range"), onTarget("SET GLOBAL sql_mode = DEFAULT")),
	},
	{
		name:      "a small packet for a sink",
		connector: mysqlConnector(),
		both:      "CREATE TABLE b (id int PRIMARY KEY, v longblob)",
		spoil:     onTarget("SET GLOBAL max_allowed_packet = 65536"),
		want:      "server-unfit warning stops", says: "max_allowed_packet is 64 KiB",
		harm: targetRefuses("", "INSERT INTO b VALUES (1, '"+strings.Repeat("x", 100_000)+"')", "packet|Lost connection|gone away"),
	},
	{
		name:      "a short wait",
		connector: mysqlConnector(),
		spoil:     onSource("SET GLOBAL wait_timeout = 2"),
		want:      "server-unfit info stops", says: "wait_timeout",
		harm: func(p *pair) {
			p.hold(p.source, "BEGIN")
			p.eventually("the session to be cut", func() bool {
				return p.onSource("SELECT count(*) FROM information_schema.processlist WHERE db = '{db}' AND command = 'Sleep'") == "0"
			})
		},
	},
	{
		name:      "an open transaction",
		connector: mysqlConnector(),
		options:   impatient,
		spoil:     func(p *pair) { p.releaseHeld = p.hold(p.source, "BEGIN; INSERT INTO a VALUES (1, 1)") },
		want:      "process-lagging warning slow", says: "has had a transaction open",
		mend: letGo,
	},
	{
		name:      "few connections",
		connector: mysqlConnector(),
		target:    sinkLogin,
		spoil: func(p *pair) {
			p.onTarget("SET GLOBAL max_connections = 10")
			for range 8 {
				p.hold(p.target, "BEGIN")
			}
		},
		want: "server-unfit warning stops", says: "connections free",
		harm: func(p *pair) {
			p.hold(p.target, "BEGIN")
			p.hold(p.target, "BEGIN")
			targetRefuses("{login}", "SELECT 1", "Too many connections")(p)
			time.Sleep(200 * time.Millisecond)
		},
		mend: onTarget("SET GLOBAL max_connections = 151"),
	},
	{
		name:      "a read-only target",
		connector: mysqlConnector(),
		options:   applyUser,
		target:    sinkLogin,
		spoil:     onTarget("SET GLOBAL read_only = ON"),
		want:      "target-refuses error stops", says: "read_only",
		harm: targetRefuses("{login}", "INSERT INTO a VALUES (1, 1)", "1290"),
		mend: func(p *pair) { p.target.As(p.login()).Exec(p.t, "INSERT INTO a VALUES (1, 1)") },
	},
}

const readerLogin = "CREATE USER {login}; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO {login}; GRANT SELECT ON a TO {login}"

var mysqlLogins = []scenario{
	{
		name:      "it may not read the log",
		connector: mysqlConnector("database.user={login}"),
		source:    readerLogin,
		spoil:     onSource("REVOKE REPLICATION SLAVE ON *.* FROM {login}"),
		want:      "pipeline-grant error stops", says: "lacks REPLICATION SLAVE",
		harm: logIsRefused("{login}", "Access denied"),
	},
	{
		name:      "it may not find its place",
		connector: mysqlConnector("database.user={login}"),
		source:    readerLogin,
		spoil:     onSource("REVOKE REPLICATION CLIENT ON *.* FROM {login}"),
		want:      "pipeline-grant error stops", says: "lacks REPLICATION CLIENT",
		harm: sourceRefuses("{login}", "SHOW BINARY LOG STATUS", "Access denied"),
	},
	{
		name:      "it may not read a new table",
		connector: mysqlConnector("database.user={login}"),
		source:    readerLogin,
		spoil:     inTurn(onSource(tableB), onTarget(tableB)),
		want:      "pipeline-grant error stops", says: "lacks SELECT on b",
		harm: sourceRefuses("{login}", "SELECT * FROM b", "denied"),
		mend: func(p *pair) { p.source.As(p.login()).Exec(p.t, "SELECT * FROM b") },
	},
	{
		name:      "its role is not a default one",
		only:      from(8),
		connector: mysqlConnector("database.user={login}"),
		both:      tableB,
		source:    readerLogin + "; CREATE ROLE r{login}; GRANT SELECT ON `db%`.* TO r{login}; GRANT r{login} TO {login}; SET DEFAULT ROLE ALL TO {login}",
		spoil:     onSource("SET DEFAULT ROLE NONE TO {login}"),
		want:      "pipeline-grant error stops", says: "lacks SELECT on b",
		harm: sourceRefuses("{login}", "SELECT * FROM b", "denied"),
	},
	{
		name:      "it is locked",
		connector: mysqlConnector("database.user={login}"),
		source:    readerLogin,
		spoil:     onSource("ALTER USER {login} ACCOUNT LOCK"),
		want:      "pipeline-grant error stops", says: "is locked",
		harm: sourceRefuses("{login}", "SELECT 1", "(?i)locked"),
	},
	{
		name:      "the sink may not write",
		connector: mysqlConnector(),
		options:   applyUser,
		target:    sinkLogin,
		spoil:     onTarget("REVOKE UPDATE ON {db}.* FROM {login}"),
		want:      "pipeline-grant error stops", says: "lacks UPDATE on a",
		harm: targetRefuses("{login}", "UPDATE a SET v = 1", "denied"),
	},
	{
		name:   "the replica's own login may not write",
		only:   from(8),
		target: "CREATE USER {login}; GRANT REPLICATION_APPLIER, SESSION_VARIABLES_ADMIN ON *.* TO {login}; GRANT UPDATE, DELETE ON {db}.* TO {login}",
		spoil:  onTarget("STOP REPLICA; CHANGE REPLICATION SOURCE TO PRIVILEGE_CHECKS_USER = '{login}'@'%'; START REPLICA"),
		want:   "pipeline-grant error stops", says: "lacks INSERT on a",
		harm: inTurn(nothingArrives, targetLogs("INSERT command denied")),
		mend: inTurn(onTarget("START REPLICA"), rowsArrive),
	},
}

var mysqlTables = []scenario{
	{
		name:  "BLACKHOLE",
		only:  isMySQL,
		both:  tableB,
		spoil: onTarget("ALTER TABLE b ENGINE = BLACKHOLE"),
		want:  "target-refuses error silent", says: "BLACKHOLE",
		harm: targetGives("INSERT INTO b VALUES (1)", "SELECT count(*) FROM b", "0"),
		mend: targetGives("INSERT INTO b VALUES (2)", "SELECT id FROM b", "2"),
	},
	{
		name:  "MEMORY",
		both:  tableB,
		spoil: onTarget("ALTER TABLE b ENGINE = MEMORY"),
		want:  "target-refuses warning silent", says: "MEMORY",
		harm: inTurn(targetGives("INSERT INTO b VALUES (1)", "SELECT count(*) FROM b", "1"), restartTarget(),
			targetGives("SELECT 1", "SELECT count(*) FROM b", "0")),
	},
	{
		name:      "ARCHIVE",
		only:      isMySQL,
		connector: mysqlConnector(),
		both:      "CREATE TABLE b (id int AUTO_INCREMENT PRIMARY KEY)",
		spoil:     onTarget("ALTER TABLE b ENGINE = ARCHIVE"),
		want:      "target-refuses error stops", says: "ARCHIVE",
		harm: targetRefuses("", "INSERT INTO b VALUES (1); DELETE FROM b WHERE id = 1", "1031"),
	},
	{
		name:      "MERGE",
		connector: mysqlConnector(),
		both:      tableB,
		spoil:     onTarget("ALTER TABLE b ENGINE = MERGE"),
		want:      "target-refuses warning stops", says: "INSERT_METHOD",
		harm: targetRefuses("", "INSERT INTO b VALUES (1)", "1036"),
		mend: onTarget("INSERT INTO b VALUES (1)"),
	},
	{
		name:  "an index that converts",
		only:  from(8),
		both:  "CREATE TABLE b (id int PRIMARY KEY, v json)",
		spoil: onTarget("CREATE INDEX k ON b ((CAST(v -> '$.n' AS UNSIGNED ARRAY)))"),
		want:  "index-differs warning stops", says: "converts v",
		harm: inTurn(onSource(`INSERT INTO b VALUES (1, '{"n": ["many"]}')`), nothingArrives),
		mend: inTurn(onTarget("DROP INDEX k ON b; START REPLICA"), rowsArrive),
	},
	{
		name:      "a geometry into a point",
		connector: mysqlConnector(),
		both:      "CREATE TABLE b (id int PRIMARY KEY, v geometry)",
		spoil:     onTarget("ALTER TABLE b MODIFY v point"),
		want:      "type-loss error stops", says: "only a point",
		harm: targetRefuses("", "INSERT INTO b VALUES (1, ST_GeomFromText('LINESTRING(0 0, 1 1)'))", "1416|1366"),
		mend: onTarget("INSERT INTO b VALUES (1, ST_GeomFromText('LINESTRING(0 0, 1 1)'))"),
	},
	{
		name:      "an SRID only on the target",
		only:      from(8),
		connector: mysqlConnector(),
		both:      "CREATE TABLE b (id int PRIMARY KEY, v point)",
		spoil:     onTarget("ALTER TABLE b MODIFY v point SRID 4326"),
		want:      "type-loss warning stops", says: "4326",
		harm: targetRefuses("", "INSERT INTO b VALUES (1, POINT(1, 1))", "3643"),
		mend: onTarget("ALTER TABLE b MODIFY v point"),
	},
	{
		name:      "a foreign key to a table that is left out",
		connector: mysqlConnector("table.exclude.list={db}.a"),
		both:      "CREATE TABLE b (id int PRIMARY KEY, CONSTRAINT k FOREIGN KEY (id) REFERENCES a (id))",
		want:      "target-refuses warning stops", says: "which the pipeline leaves out",
		harm: targetRefuses("", "INSERT INTO b VALUES (1)", "1452"),
		mend: onTarget("ALTER TABLE b DROP FOREIGN KEY k"),
	},
}
