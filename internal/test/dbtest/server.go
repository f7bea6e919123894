package dbtest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

// Engines are the engines that can be started.
var Engines = []schema.Engine{schema.Postgres, schema.MySQL, schema.MariaDB}

// Server is a running server. Its administrator has no password.
type Server struct {
	Engine schema.Engine
	Port   int
	// Folder holds its data and its log.
	Folder string
	bin    string
}

var (
	servers   sync.Map // by engine and instance, to func() (*Server, error)
	databases atomic.Int32
)

// Start returns the package's server for an engine, starting it on first use.
func Start(t testing.TB, engine schema.Engine) *Server { return Instance(t, engine, "main") }

// Instance returns a further server, with further command-line options.
func Instance(t testing.TB, engine schema.Engine, name string, options ...string) *Server {
	t.Helper()
	bin, install := Locate(engine)
	if bin == "" {
		Missing(t, string(engine), install)
	}
	start, _ := servers.LoadOrStore(string(engine)+"/"+name, sync.OnceValues(func() (*Server, error) { return New(engine, bin, options...) }))
	server, err := start.(func() (*Server, error))()
	if err != nil {
		t.Fatal(err)
	}
	return server
}

// Locate returns the folder with an engine's programs, or "" and how to get them.
func Locate(engine schema.Engine) (bin, install string) {
	switch engine {
	case schema.Postgres:
		return findFolder("DRIFTCHECK_TEST_POSTGRES_BIN", "initdb", "/usr/lib/postgresql/*/bin", "/opt/homebrew/bin"),
			"apt-get install postgresql, or set DRIFTCHECK_TEST_POSTGRES_BIN"
	case schema.MariaDB:
		return findFolder("DRIFTCHECK_TEST_MARIADB_BIN", "mariadb-install-db", "/usr/bin"), "apt-get install mariadb-server, or set DRIFTCHECK_TEST_MARIADB_BIN"
	}
	return findFolder("DRIFTCHECK_TEST_MYSQL_BIN", "mysqld", "/opt/driftcheck/mysql/bin"),
		"micromamba create -p /opt/driftcheck/mysql -c conda-forge mysql-server=8.4 mysql-client=8.4, or set DRIFTCHECK_TEST_MYSQL_BIN"
}

// New starts a server that logs what capture needs and does not wait for its disk.
func New(engine schema.Engine, bin string, options ...string) (s *Server, err error) {
	s = &Server{Engine: engine, bin: bin}
	if s.Folder, err = os.MkdirTemp("", "driftcheck-"+string(engine)); err != nil {
		return nil, err
	}
	AtExit(func() { os.RemoveAll(s.Folder) })
	if s.Port, err = freePort(); err != nil {
		return nil, err
	}
	initialize, serve := s.commands(options)
	for _, command := range []*exec.Cmd{initialize, serve} {
		if err := unprivileged(command, s.Folder); err != nil {
			return nil, err
		}
	}
	if output, err := initialize.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", initialize.Path, err, output)
	}
	return s, launch(serve, filepath.Join(s.Folder, "log"), func() error {
		_, err := s.Admin().Run("SELECT 1")
		return err
	})
}

func (s *Server) commands(options []string) (initialize, serve *exec.Cmd) {
	data, port := filepath.Join(s.Folder, "data"), fmt.Sprint(s.Port)
	if s.Engine == schema.Postgres {
		return s.Program("initdb", "-D", data, "-U", "root", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"),
			s.Program("postgres", slices.Concat([]string{"-D", data, "-p", port, "-k", s.Folder, "-h", "127.0.0.1", "-F", "--wal_level=logical",
				"--max_wal_senders=50", "--max_replication_slots=50", "--max_logical_replication_workers=40", "--max_worker_processes=50",
				"--wal_retrieve_retry_interval=100ms", "--wal_writer_delay=10ms"}, options)...)
	}
	common := []string{"--no-defaults", "--datadir=" + data, "--innodb-flush-log-at-trx-commit=0", "--innodb-use-native-aio=0", "--skip-innodb-doublewrite"}
	arguments := slices.Concat(common, []string{"--port=" + port, "--bind-address=127.0.0.1", "--socket=" + filepath.Join(s.Folder, "socket"),
		"--character-set-server=utf8mb4", "--server-id=" + port, "--log-bin=binlog", "--binlog-format=ROW", "--sync-binlog=0", "--loose-mysqlx=OFF",
		"--performance-schema=" + map[bool]string{true: "ON", false: "OFF"}[s.Engine == schema.MySQL]}, options)
	if s.Engine == schema.MySQL {
		return s.Program("mysqld", append(common, "--initialize-insecure")...), s.Program("mysqld", arguments...)
	}
	serve = s.Program("mariadbd", arguments...)
	if _, err := os.Stat(serve.Path); err != nil {
		serve = s.Program("../sbin/mariadbd", arguments...)
	}
	return s.Program("mariadb-install-db", append(common, "--auth-root-authentication-method=normal", "--skip-test-db")...), serve
}

// Program prepares one of the engine's programs.
func (s *Server) Program(name string, args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(s.bin, name), args...)
}

// Database is a database on a server.
type Database struct {
	*Server
	Name string
}

// Admin is the database that every server of the engine has.
func (s *Server) Admin() Database {
	return Database{s, map[bool]string{true: "postgres", false: "mysql"}[s.Engine == schema.Postgres]}
}

// Create makes a new database and runs a script in it.
func (s *Server) Create(t testing.TB, script string) Database {
	t.Helper()
	db := Database{s, fmt.Sprint("db", databases.Add(1))}
	s.Admin().Exec(t, "CREATE DATABASE "+db.Name)
	if script != "" {
		db.Exec(t, script)
	}
	return db
}

// URL is the database as driftcheck takes it, for the administrator.
func (db Database) URL() string { return db.URLFor("root") }

// URLFor is URL for a login, written as user or user:password.
func (db Database) URLFor(login string) string {
	return fmt.Sprintf("%s://%s@127.0.0.1:%d/%s", db.Engine, login, db.Port, db.Name)
}

// Client prepares the engine's own client, which prints one row a line with tabs between values.
func (db Database) Client() *exec.Cmd {
	if db.Engine == schema.Postgres {
		return db.Program("psql", "-XAtq", "-F", "\t", "-v", "ON_ERROR_STOP=1", db.URL())
	}
	return db.Program(string(db.Engine), append(db.loginOptions(), "--batch", "--skip-column-names", db.Name)...)
}

func (db Database) loginOptions() []string {
	return []string{"--no-defaults", "-uroot", "-h127.0.0.1", fmt.Sprint("-P", db.Port), "--default-character-set=utf8mb4"}
}

// Run feeds a script to the client, which stops at the first error.
func (db Database) Run(script string) (string, error) {
	client := db.Client()
	client.Stdin = strings.NewReader(script)
	return output(client)
}

// Exec is Run for a script that must succeed.
func (db Database) Exec(t testing.TB, script string) string {
	t.Helper()
	text, err := db.Run(script)
	if err != nil {
		t.Fatalf("%v\nin: %.2000s", err, script)
	}
	return text
}

// Dumper prepares the vendor's own dump program.
func (db Database) Dumper(options ...string) *exec.Cmd {
	if db.Engine == schema.Postgres {
		return db.Program("pg_dump", append(options, db.URL())...)
	}
	program := map[bool]string{true: "mysqldump", false: "mariadb-dump"}[db.Engine == schema.MySQL]
	return db.Program(program, slices.Concat(db.loginOptions(), options, []string{db.Name})...)
}

// Dump returns what the vendor's own dump program writes.
func (db Database) Dump(t testing.TB, options ...string) string {
	t.Helper()
	text, err := output(db.Dumper(options...))
	if err != nil {
		t.Fatal(err)
	}
	return text + "\n"
}

func output(command *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	command.Stderr, command.Env = &stderr, append(os.Environ(), "PGCLIENTENCODING=UTF8")
	text, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", filepath.Base(command.Path), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSuffix(string(text), "\n"), err
}
