package dbtest

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

// Database is a database on a server.
type Database struct {
	*Server
	Name string
	// login is "" for the administrator.
	login string
}

// As returns the database as a login without a password uses it.
func (db Database) As(login string) Database {
	db.login = login
	return db
}

var databaseCount atomic.Int32

func newDatabaseName() string { return fmt.Sprint("db", databaseCount.Add(1)) }

// Admin is the database that every server of the engine has.
func (s *Server) Admin() Database {
	if s.Engine == schema.Postgres {
		return Database{Server: s, Name: "postgres"}
	}
	return Database{Server: s, Name: "mysql"}
}

// Create makes a new database and runs a script in it.
func (s *Server) Create(t testing.TB, script string) Database {
	t.Helper()
	db := Database{Server: s, Name: newDatabaseName()}
	s.Admin().Exec(t, "CREATE DATABASE "+db.Name)
	if script != "" {
		db.Exec(t, script)
	}
	return db
}

// URL is the database as driftcheck takes it.
func (db Database) URL() string { return db.URLFor(cmp.Or(db.login, "root")) }

// URLFor is URL for a login, written as user or user:password.
func (db Database) URLFor(login string) string {
	return fmt.Sprintf("%s://%s@%s/%s", db.Engine, login, loopback(db.Port), db.Name)
}

// Client prepares the engine's own client, which prints one row a line with tabs between values.
func (db Database) Client() *exec.Cmd {
	if db.Engine == schema.Postgres {
		return db.Program("psql", "-XAtq", "-F", "\t", "-v", "ON_ERROR_STOP=1", db.URL())
	}
	return db.Program(string(db.Engine), append(db.loginOptions(), "--batch", "--skip-column-names", db.Name)...)
}

func (db Database) loginOptions() []string {
	login := cmp.Or(db.login, "root")
	return []string{"--no-defaults", "-u" + login, "-h127.0.0.1", fmt.Sprint("-P", db.Port), "--default-character-set=utf8mb4"}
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

	program := "mysqldump"
	if db.Engine == schema.MariaDB {
		program = "mariadb-dump"
	}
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

// output runs a program, and returns what it printed without the last line break, even if it failed.
func output(command *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	command.Env = append(os.Environ(), "PGCLIENTENCODING=UTF8")

	stdout, err := command.Output()
	text := strings.TrimSuffix(string(stdout), "\n")
	if err != nil {
		return text, fmt.Errorf("%s: %w: %s", filepath.Base(command.Path), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return text, nil
}
