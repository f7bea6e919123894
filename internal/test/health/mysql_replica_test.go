package health

import (
	"fmt"
	"strings"
	"time"
)

// buildAgain makes the replica anew, as from a backup.
var buildAgain = inTurn(onSource("DELETE FROM a"), onTarget("STOP REPLICA; DELETE FROM a"), replicate, rowsArrive)

// purgeLogs tries until the source has let go of its older files.
func purgeLogs(p *pair) {
	p.eventually("the logs to be purged", func() bool {
		p.onSource("FLUSH BINARY LOGS")
		time.Sleep(100 * time.Millisecond)
		p.onSource("PURGE BINARY LOGS TO '" + strings.Fields(p.onSource("SHOW BINARY LOG STATUS"))[0] + "'")
		return strings.Count(p.onSource("SHOW BINARY LOGS"), "\n") == 0
	})
}

func setGTIDMode(steps ...string) func(*pair) {
	var script string
	for _, step := range steps {
		script += "SET GLOBAL " + step + ";"
	}
	return inTurn(onSource(script), onTarget(script))
}

var (
	turnGTIDsOn  = setGTIDMode("enforce_gtid_consistency = ON", "gtid_mode = OFF_PERMISSIVE", "gtid_mode = ON_PERMISSIVE", "gtid_mode = ON")
	turnGTIDsOff = setGTIDMode("gtid_mode = ON_PERMISSIVE", "gtid_mode = OFF_PERMISSIVE", "gtid_mode = OFF", "enforce_gtid_consistency = OFF")
)

var replicaStates = []scenario{
	{
		name:  "the applier is stopped",
		spoil: onTarget("STOP REPLICA SQL_THREAD"),
		want:  "process-down error stops", says: "applier thread of the replica is stopped",
		harm: nothingArrives,
		mend: rowsArrive,
	},
	{
		name:  "the receiver is stopped",
		spoil: onTarget("STOP REPLICA IO_THREAD"),
		want:  "process-down error stops", says: "receiver thread of the replica is stopped",
		harm: nothingArrives,
		mend: rowsArrive,
	},
	{
		name:  "a row has stopped it",
		both:  "CREATE TABLE b (id varchar(20) PRIMARY KEY)",
		spoil: inTurn(onTarget("INSERT INTO b VALUES ('"+password+"')"), onSource("INSERT INTO b VALUES ('"+password+"')")),
		want:  "process-down error stops", says: "Duplicate entry ... for key",
		harm: inTurn(nothingArrives, onTarget("DELETE FROM b")),
		mend: rowsArrive,
	},
	{
		name:  "a statement with a password has stopped it",
		spoil: inTurn(onTarget("CREATE USER {login}"), onSource("CREATE USER {login} IDENTIFIED BY '"+password+"'")),
		want:  "process-down error stops", says: "Query: ...",
		harm: inTurn(nothingArrives, onTarget("DROP USER {login}")),
		mend: rowsArrive,
	},
	{
		name:  "it cannot log in",
		spoil: onTarget("STOP REPLICA; CHANGE REPLICATION SOURCE TO SOURCE_PASSWORD = 'wrong'; START REPLICA"),
		want:  "process-down error stops", says: "error 1045",
		harm: inTurn(nothingArrives, onTarget("STOP REPLICA; CHANGE REPLICATION SOURCE TO SOURCE_PASSWORD = '"+password+"'")),
		mend: rowsArrive,
	},
	{
		name:  "it is no replica",
		spoil: onTarget("STOP REPLICA; RESET REPLICA ALL"),
		want:  "process-down warning stops", says: "is no replica",
		harm: nothingArrives,
		mend: buildAgain,
	},
	{
		name:  "it replicates from another server",
		spoil: func(p *pair) { p.replicateFrom(p.target, p.target) },
		want:  "process-down error stops", says: "which is not the source",
		harm: nothingArrives,
		mend: buildAgain,
	},
	{
		name:  "its log is purged",
		spoil: inTurn(onTarget("STOP REPLICA"), onSource("INSERT INTO a VALUES (1, 1)"), purgeLogs),
		want:  "log-retention error stops", says: "has not read",
		only: isMySQL,
		harm: inTurn(onTarget("START REPLICA"), targetLogs("1236")),
		mend: buildAgain,
	},
	{
		name: "its log is purged, and it has tried",
		spoil: inTurn(onTarget("STOP REPLICA"), onSource("INSERT INTO a VALUES (1, 1)"), purgeLogs,
			onTarget("START REPLICA"), targetLogs("1236")),
		want: "log-retention error stops", says: "has not read",
		mend: buildAgain,
	},
	{
		name: "its GTIDs are purged",
		only: isMySQL,
		spoil: inTurn(onTarget("STOP REPLICA"), turnGTIDsOn, purgeLogs, onTarget("CHANGE REPLICATION SOURCE TO SOURCE_AUTO_POSITION = 1; START REPLICA"),
			rowsArrive, func(p *pair) { p.await(false) }, onTarget("STOP REPLICA"), onSource("INSERT INTO a VALUES (1, 1)"), purgeLogs),
		want: "log-retention error stops", says: "has not read",
		harm: inTurn(onTarget("START REPLICA"), targetLogs("1236")),
		mend: inTurn(onTarget("STOP REPLICA; CHANGE REPLICATION SOURCE TO SOURCE_AUTO_POSITION = 0; RESET REPLICA ALL"), turnGTIDsOff, buildAgain),
	},
	{
		name:    "behind a lock",
		options: impatient,
		spoil: func(p *pair) {
			p.releaseHeld = p.hold(p.target, "LOCK TABLES a READ")
			p.write()
		},
		want: "process-lagging warning slow", says: "The replica is",
		harm: nothingArrives,
		mend: inTurn(letGo, rowsArrive),
	},
	{
		name:  "idempotent",
		spoil: onTarget("STOP REPLICA; SET GLOBAL replica_exec_mode = IDEMPOTENT; START REPLICA"),
		want:  "errors-suppressed warning silent", says: "IDEMPOTENT",
		harm: targetGives("SET sql_log_bin = 0; INSERT INTO a VALUES (1, 1); SET sql_log_bin = 1; UPDATE a SET v = 2", "SELECT count(*) FROM a WHERE id = 1", "0"),
	},
	{
		name:  "it skips errors",
		spoil: restartTarget("--replica-skip-errors=1062"),
		want:  "errors-suppressed warning silent", says: "1062",
		harm: inTurn(onTarget("INSERT INTO a VALUES (1, 0)"), targetGives("INSERT INTO a VALUES (1, 1)", "SELECT v FROM a WHERE id = 1", "0")),
		mend: restartTarget(),
	},
	{
		name:  "a skip counter",
		spoil: onTarget("STOP REPLICA SQL_THREAD; SET GLOBAL sql_replica_skip_counter = 1000; START REPLICA SQL_THREAD"),
		want:  "errors-suppressed warning silent", says: "skip counter",
		harm: nothingArrives,
		mend: rowsArrive,
	},
	{
		name:  "it ignores the source's id",
		spoil: onTarget("STOP REPLICA; CHANGE REPLICATION SOURCE TO IGNORE_SERVER_IDS = ({port}); START REPLICA"),
		want:  "setting-harmful error silent", says: "IGNORE_SERVER_IDS",
		harm: nothingArrives,
		mend: inTurn(onTarget("STOP REPLICA; CHANGE REPLICATION SOURCE TO IGNORE_SERVER_IDS = (); START REPLICA"), rowsArrive),
	},
	{
		name:  "it runs only until a position",
		spoil: onTarget("STOP REPLICA; START REPLICA UNTIL SOURCE_LOG_FILE = 'binlog.999999', SOURCE_LOG_POS = 4"),
		want:  "setting-harmful warning stops", says: "UNTIL",
		mend: rowsArrive,
	},
	{
		name:  "one server id on both",
		spoil: onTarget("STOP REPLICA; SET GLOBAL server_id = {port}; START REPLICA"),
		want:  "server-unfit error stops", says: "Both servers have server_id",
		beside: []string{"process-down"},
		harm:   nothingArrives,
		mend:   inTurn(onTarget("START REPLICA"), rowsArrive),
	},
	{
		name:  "a small packet",
		both:  "CREATE TABLE b (id int PRIMARY KEY, v longblob)",
		spoil: onTarget("STOP REPLICA; SET GLOBAL replica_max_allowed_packet = 65536; START REPLICA"),
		want:  "server-unfit warning stops", says: "64 KiB on the target",
		beside: []string{"process-down"},
		harm:   inTurn(onSource("INSERT INTO b VALUES (1, REPEAT('x', 1000000))"), nothingArrives),
		mend:   inTurn(onTarget("STOP REPLICA; START REPLICA"), rowsArrive),
	},
	{
		name:  "it writes into another database",
		only:  isMySQL,
		spoil: onTarget("CREATE DATABASE o{db}; CREATE TABLE o{db}.a LIKE a; STOP REPLICA; CHANGE REPLICATION FILTER REPLICATE_REWRITE_DB = (({db}, o{db})); START REPLICA"),
		want:  "table-not-applied error silent", says: "into its database o{db}",
		harm: nothingArrives,
		mend: func(p *pair) {
			p.target.Name = "o" + p.source.Name
			p.t.Cleanup(func() { p.onTarget("STOP REPLICA; CHANGE REPLICATION FILTER REPLICATE_REWRITE_DB = ()") })
			rowsArrive(p)
		},
	},
}

// replicaFilters has each kind of filter keep out the table b, or its whole database.
func replicaFilters() []scenario {
	filters := [][2]string{
		{"replicate_ignore_table", "{db}.b"},
		{"replicate_do_table", "{db}.a"},
		{"replicate_wild_ignore_table", "{db}.b%"},
		{"replicate_wild_do_table", "db%.a"},
		{"replicate_ignore_db", "{db}"},
		{"replicate_do_db", "other"},
	}
	var scenarios []scenario
	for _, filter := range filters {
		scenarios = append(scenarios, scenario{
			name: filter[0],
			both: tableB,
			spoil: func(p *pair) {
				setFilter(p, filter[0], filter[1])
				p.t.Cleanup(func() { setFilter(p, filter[0], "") })
			},
			want: "table-not-applied error silent", says: filter[0],
			harm: func(p *pair) {
				p.onSource("INSERT INTO b VALUES (1)")
				position := strings.Fields(p.onSource("SHOW BINARY LOG STATUS"))
				p.onTarget(fmt.Sprintf("SELECT SOURCE_POS_WAIT('%s', %s, 30)", position[0], position[1]))
			},
			mend: targetGives("INSERT INTO b VALUES (2)", "SELECT id FROM b", "2"),
		})
	}
	return scenarios
}

func setFilter(p *pair, filter, item string) {
	statement := fmt.Sprintf("CHANGE REPLICATION FILTER %s = (%s)", filter, item)
	switch {
	case isMariaDB(p):
		statement = fmt.Sprintf("SET GLOBAL %s = '%s'", filter, item)
	case strings.Contains(item, "%"):
		statement = fmt.Sprintf("CHANGE REPLICATION FILTER %s = ('%s')", filter, item)
	}
	p.onTarget("STOP REPLICA; " + statement + "; START REPLICA")
}
