package health

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestMySQL(t *testing.T) {
	t.Parallel()
	releases := []struct {
		name   string
		engine schema.Engine
		locate func(schema.Engine) (string, string)
	}{
		{"usual", schema.MySQL, dbtest.Locate},
		{"5.7", schema.MySQL, dbtest.LocateOther},
		{"mariadb", schema.MariaDB, dbtest.Locate},
	}
	for _, r := range releases {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			servers := startRelease(t, r.engine, r.locate)
			for _, s := range slices.Concat(replicaStates, replicaFilters(), mysqlServers, mysqlLogins, mysqlTables, mysqlCutovers) {
				t.Run(s.name, func(t *testing.T) { servers.newMySQL(t, s).play() })
			}
			t.Run("healthy", func(t *testing.T) {
				p := servers.newMySQL(t, scenario{both: related + "; CREATE TABLE c (id int AUTO_INCREMENT PRIMARY KEY, body longtext)"})
				p.onTarget("SET GLOBAL read_only = ON")
				defer p.onTarget("SET GLOBAL read_only = OFF")
				checkHealthy(t, p)
			})
			t.Run("least grants", func(t *testing.T) {
				p := servers.newMySQL(t, scenario{both: "CREATE USER {login}; GRANT REFERENCES, TRIGGER, SELECT ON {db}.* TO {login}"})
				checkLeastGrants(t, p, "GRANT REPLICATION CLIENT ON *.* TO '"+p.login()+"'@'%'")
			})
		})
	}
}

var olderWords = strings.NewReplacer(
	"CHANGE REPLICATION SOURCE", "CHANGE MASTER", "SOURCE_", "MASTER_", "BINARY LOG STATUS", "MASTER STATUS",
	"STOP REPLICA", "STOP SLAVE", "START REPLICA", "START SLAVE", "RESET REPLICA", "RESET SLAVE",
	"replica_", "slave_", "replica-", "slave-")

func isMariaDB(p *pair) bool { return p.source.Engine == schema.MariaDB }
func isMySQL(p *pair) bool   { return !isMariaDB(p) }

func (r release) newMySQL(t *testing.T, s scenario) *pair {
	p := r.newPair(t, s)
	p.kind = "mysql-replication"
	p.hasOlderWords = isMariaDB(p) || before(8)(p)
	source := p.source
	target := p.target
	t.Cleanup(func() {
		for _, db := range []dbtest.Database{source, target} {
			db.Exec(t, p.expand("STOP REPLICA; RESET REPLICA ALL"))
			if !p.hasOlderWords {
				db.Exec(t, "RESET PERSIST")
			}
		}
	})
	if !s.isUnlinked && s.connector == "" {
		replicate(p)
		rowsArrive(p)
	}
	return p
}

// replicateFrom points a database's server at the end of another's log.
func (p *pair) replicateFrom(replica, source dbtest.Database) {
	// A login of its own has a password, which no report or snapshot may show.
	source.Exec(p.t, "SET sql_log_bin = 0; CREATE USER IF NOT EXISTS repl IDENTIFIED BY '"+password+"'; GRANT REPLICATION SLAVE ON *.* TO repl")
	status := "SHOW BINARY LOG STATUS"
	if isOld := serverstate.ReleaseOf(source.Exec(p.t, "SELECT VERSION()")).Before(8); isOld {
		status = "SHOW MASTER STATUS"
	}
	position := strings.Fields(source.Exec(p.t, p.expand(status)))
	options := fmt.Sprintf("SOURCE_PORT = %d, SOURCE_LOG_FILE = '%s', SOURCE_LOG_POS = %s", source.Port, position[0], position[1])
	if !p.hasOlderWords {
		options += ", GET_SOURCE_PUBLIC_KEY = 1"
	}
	replica.Exec(p.t, p.expand("STOP REPLICA; RESET REPLICA ALL; CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_USER = 'repl', "+
		"SOURCE_PASSWORD = '"+password+"', SOURCE_CONNECT_RETRY = 1, "+options+"; START REPLICA"))
}

func replicate(p *pair) { p.replicateFrom(p.target, p.source) }

func mysqlConnector(lines ...string) string {
	return strings.Join(append([]string{"connector.class=io.debezium.connector.mysql.MySqlConnector"}, lines...), "\n")
}

// readLogAs asks for the binary log, as a connector that logs in so would.
func (p *pair) readLogAs(login string, options ...string) *exec.Cmd {
	program := "mysqlbinlog"
	if isMariaDB(p) {
		program = "mariadb-binlog"
	}
	file := strings.Fields(p.onSource("SHOW BINARY LOG STATUS"))[0]
	usual := []string{"--no-defaults", "--read-from-remote-server", "-h127.0.0.1", fmt.Sprint("-P", p.source.Port), "-u" + p.expand(login), file}
	return p.source.Program(program, append(usual, options...)...)
}

func logIsRefused(login, pattern string) func(*pair) {
	return func(p *pair) {
		text, err := p.readLogAs(login).CombinedOutput()
		p.wantFailure(fmt.Errorf("%s: %w", text, err), pattern)
	}
}

func TestOlderMySQLReplica(t *testing.T) {
	t.Parallel()
	servers := release{source: startServer(t, schema.MySQL, dbtest.Locate), target: startServer(t, schema.MySQL, dbtest.LocateOther)}
	p := servers.newPair(t, scenario{want: "server-unfit warning stops", says: "is not made to replicate"})
	if before(8)(p) {
		t.Skip("the usual release is not new enough")
	}
	p.kind = "mysql-replication"
	p.scenario.beside = []string{"process-down"}
	p.await(true)

	p.onSource("SET GLOBAL binlog_transaction_compression = ON")
	p.scenario.beside = []string{"process-down", "server-unfit"}
	p.scenario.want = "server-unfit error stops"
	p.scenario.says = "cannot unpack"
	p.runFix(p.await(true))
	p.await(false)
}
