package dbtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/driftcheck/driftcheck/schema"
)

// installation says where an engine's programs are to be found.
type installation struct {
	// variable can name their folder.
	variable string
	// program is one that the folder has.
	program string
	// usual holds patterns of the folders to try.
	usual   []string
	install string
}

var installations = map[schema.Engine]installation{
	schema.Postgres: {
		variable: "DRIFTCHECK_TEST_POSTGRES_BIN",
		program:  "initdb",
		usual:    []string{"/usr/lib/postgresql/*/bin", "/opt/homebrew/bin"},
		install:  "apt-get install postgresql",
	},
	schema.MariaDB: {
		variable: "DRIFTCHECK_TEST_MARIADB_BIN",
		program:  "mariadb-install-db",
		usual:    []string{"/usr/bin"},
		install:  "apt-get install mariadb-server",
	},
	schema.MySQL: {
		variable: "DRIFTCHECK_TEST_MYSQL_BIN",
		program:  "mysqld",
		usual:    []string{"/opt/driftcheck/mysql/bin"},
		install:  "micromamba create -p /opt/driftcheck/mysql -c conda-forge mysql-server=8.4 mysql-client=8.4",
	},
}

// otherReleases are tested beside those of installations.
var otherReleases = map[schema.Engine]installation{
	schema.Postgres: {
		variable: "DRIFTCHECK_TEST_POSTGRES18_BIN",
		program:  "initdb",
		usual:    []string{"/opt/driftcheck/postgres18/bin"},
		install:  "micromamba create -p /opt/driftcheck/postgres18 -c conda-forge postgresql=18",
	},
	schema.MySQL: {
		variable: "DRIFTCHECK_TEST_MYSQL57_BIN",
		program:  "mysqld",
		usual:    []string{"/opt/driftcheck/mysql57/bin"},
		install:  "micromamba create -p /opt/driftcheck/mysql57 -c conda-forge mysql=5.7",
	},
}

// LocateOther is Locate for PostgreSQL 18 and MySQL 5.7.
func LocateOther(engine schema.Engine) (bin, install string) {
	known := otherReleases[engine]
	return known.folder(), known.install + ", or set " + known.variable
}

// Locate returns the folder with an engine's programs, or "" and how to get them.
func Locate(engine schema.Engine) (bin, install string) {
	known := installations[engine]
	return known.folder(), known.install + ", or set " + known.variable
}

func (i installation) folder() string {
	if folder := os.Getenv(i.variable); folder != "" {
		return folder
	}
	for _, pattern := range i.usual {
		found, _ := filepath.Glob(filepath.Join(pattern, i.program)) // the patterns are well formed
		if len(found) > 0 {
			return filepath.Dir(found[len(found)-1])
		}
	}
	return ""
}

// commands prepares the programs that make a server's data folder, and that serve it.
func (s *Server) commands() (initialize, serve *exec.Cmd) {
	switch s.Engine {
	case schema.Postgres:
		return s.postgresCommands()
	case schema.MariaDB:
		return s.mariaDBCommands()
	default:
		return s.mysqlCommands()
	}
}

func (s *Server) dataFolder() string { return filepath.Join(s.Folder, "data") }

func (s *Server) postgresCommands() (initialize, serve *exec.Cmd) {
	initialize = s.Program("initdb", "-D", s.dataFolder(), "-U", "root", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	serve = s.Program("postgres", "-D", s.dataFolder(), "-p", strconv.Itoa(s.Port), "-k", s.Folder, "-h", "127.0.0.1", "-F")
	return initialize, serve
}

// postgresSettings go into the configuration file and not onto the command line, so that ALTER SYSTEM wins over them.
const postgresSettings = `
wal_level = logical
wal_retrieve_retry_interval = 100ms
wal_writer_delay = 10ms
max_wal_senders = 50
max_replication_slots = 50
max_logical_replication_workers = 40
max_worker_processes = 50
`

// configure completes a new data folder.
func (s *Server) configure() error {
	if s.Engine != schema.Postgres {
		return nil
	}
	path := filepath.Join(s.dataFolder(), "postgresql.conf")
	defaults, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(defaults, postgresSettings...), 0o600)
}

func (s *Server) mysqlCommands() (initialize, serve *exec.Cmd) {
	initialize = s.Program("mysqld", append(s.storageOptions(), "--initialize-insecure")...)
	// A replica's last error is read from the performance schema.
	serve = s.Program("mysqld", append(s.servingOptions(), "--performance-schema=ON")...)
	return initialize, serve
}

func (s *Server) mariaDBCommands() (initialize, serve *exec.Cmd) {
	daemon := "mariadbd"
	if _, err := os.Stat(filepath.Join(s.bin, daemon)); err != nil {
		daemon = "../sbin/mariadbd" // as Debian has it
	}

	initialize = s.Program("mariadb-install-db",
		append(s.storageOptions(), "--auth-root-authentication-method=normal", "--skip-test-db")...)
	serve = s.Program(daemon, append(s.servingOptions(), "--performance-schema=OFF")...)
	return initialize, serve
}

// storageOptions are for MySQL and MariaDB, which want --no-defaults first.
func (s *Server) storageOptions() []string {
	return []string{
		// A server that starts removes the temporary tables that it finds, which in a shared folder would be another's.
		"--no-defaults", "--datadir=" + s.dataFolder(), "--tmpdir=" + s.Folder,
		// Some builds do not find their error messages by themselves.
		"--lc-messages-dir=" + filepath.Join(s.bin, "..", "share", "mysql"),
		"--innodb-flush-log-at-trx-commit=0", "--innodb-use-native-aio=0", "--skip-innodb-doublewrite",
	}
}

// servingOptions add the address and the binlog. The port is also the server's id, since no other has it.
func (s *Server) servingOptions() []string {
	port := strconv.Itoa(s.Port)
	return append(s.storageOptions(),
		"--port="+port, "--bind-address=127.0.0.1", "--socket="+filepath.Join(s.Folder, "socket"), "--loose-mysqlx=OFF",
		"--character-set-server=utf8mb4",
		"--server-id="+port, "--log-bin=binlog", "--binlog-format=ROW", "--sync-binlog=0")
}
