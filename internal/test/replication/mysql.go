package replication

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql" // one connection outlives thousands of restarts of the replica

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// Unlogged starts a script that is to change only the server that runs it.
const Unlogged = "SET sql_log_bin = 0;\n"

const (
	startReplica = `CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = %d, SOURCE_USER = 'root',
		SOURCE_LOG_FILE = '%s', SOURCE_LOG_POS = %s; START REPLICA`
	resetReplica    = "STOP REPLICA; RESET REPLICA ALL; SET GLOBAL sql_replica_skip_counter = 0"
	skipTransaction = "STOP REPLICA SQL_THREAD; SET GLOBAL sql_replica_skip_counter = 1; START REPLICA SQL_THREAD"
	lastErrorQuery  = `SELECT CONCAT(last_error_number, ' ', last_error_message)
		FROM performance_schema.replication_applier_status_by_worker WHERE last_error_number <> 0`
)

// What SOURCE_POS_WAIT gives in place of a count of events.
const (
	waitTimedOut   = "-1"
	replicaStopped = ""
)

// MySQL is row replication of a new database between two servers. Only one can be in use at a time.
type MySQL struct {
	Source, Target dbtest.Database
	replica        *sql.DB
}

// NewMySQL makes the database on both servers, and replicates from now until the test ends.
func NewMySQL(t testing.TB, typeConversions string) *MySQL {
	t.Helper()
	common := []string{"--skip-innodb-file-per-table", "--default-time-zone=+00:00"}
	ofReplica := []string{"--replica-parallel-workers=0", "--replica-transaction-retries=0", "--log-replica-updates=OFF"}
	source := dbtest.Instance(t, schema.MySQL, "source", common...)
	replica := dbtest.Instance(t, schema.MySQL, "replica", slices.Concat(common, ofReplica)...)

	m := &MySQL{Source: source.Create(t, "")}
	m.Target = dbtest.Database{Server: replica, Name: m.Source.Name}
	file, position := m.position(t)
	prepare := fmt.Sprintf("CREATE DATABASE %s; SET GLOBAL replica_type_conversions = '%s';", m.Target.Name, typeConversions)
	replica.Admin().Exec(t, prepare+fmt.Sprintf(startReplica, source.Port, file, position))

	connection, err := sql.Open("mysql", fmt.Sprintf("root@tcp(127.0.0.1:%d)/%s?multiStatements=true", replica.Port, m.Target.Name))
	if err != nil {
		t.Fatal(err)
	}
	m.replica = connection
	t.Cleanup(func() {
		connection.Close()
		m.Target.Exec(t, resetReplica)
	})
	return m
}

// position is the end of the source's binlog.
func (m *MySQL) position(t testing.TB) (file, position string) {
	t.Helper()
	fields := strings.Fields(m.Source.Exec(t, "SHOW BINARY LOG STATUS"))
	return fields[0], fields[1]
}

// CatchUp waits until the replica has applied all that was written. Each time that it stops,
// onStop is told the error, and the transaction is then skipped.
func (m *MySQL) CatchUp(t testing.TB, onStop func(failure string)) {
	t.Helper()
	file, position := m.position(t)
	wait := fmt.Sprintf("SELECT SOURCE_POS_WAIT('%s', %s, %.0f)", file, position, patience.Seconds())
	for {
		waited := m.Value(t, wait)
		if waited == waitTimedOut {
			t.Fatalf("the replica did not catch up in %s", patience)
		}
		if waited != replicaStopped {
			return
		}

		failure := m.Value(t, lastErrorQuery)
		if failure == "" {
			t.Fatal("the replica stopped with no error")
		}
		onStop(failure)

		if _, err := m.replica.Exec(skipTransaction); err != nil {
			t.Fatal(err)
		}
	}
}

// Value asks the replica for one value; NULL and no row are "".
func (m *MySQL) Value(t testing.TB, query string) string {
	t.Helper()
	var value sql.NullString
	if err := m.replica.QueryRow("SELECT (" + query + ")").Scan(&value); err != nil {
		t.Fatal(err)
	}
	return value.String
}
