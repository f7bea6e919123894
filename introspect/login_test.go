package introspect_test

import (
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// password has characters that are special in a URL, and in an option file.
const password = secretPrefix + "@t/x?y#z;"

const oneTable = "CREATE TABLE a (id int PRIMARY KEY)"

// newLogin makes a login with a password, in an environment that holds none. PostgreSQL needs no grants.
func newLogin(t *testing.T, db dbtest.Database, grants ...string) (user string) {
	for _, name := range []string{"PGPASSWORD", "PGPASSFILE", "MYSQL_PWD", "MYSQL_TEST_LOGIN_FILE"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", t.TempDir())
	user = "reader_" + db.Name

	if db.Engine == schema.Postgres {
		rules := filepath.Join(db.Folder, "data", "pg_hba.conf")
		writeFile(t, rules, "host all root 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 md5\n")
		db.Exec(t, fmt.Sprintf("CREATE USER %s PASSWORD '%s'; SELECT pg_reload_conf(), pg_sleep(0.3)", user, password))
		return user
	}

	db.Exec(t, fmt.Sprintf("CREATE USER %s@'127.0.0.1' IDENTIFIED BY '%s'", user, password))
	for _, grant := range grants {
		db.Exec(t, fmt.Sprintf("GRANT %s TO %s@'127.0.0.1'", grant, user))
	}
	return user
}

func loginURL(db dbtest.Database, user string) string {
	return db.URLFor(url.UserPassword(user, password).String())
}

// A login sees what the administrator sees once it has the grants that it was told to ask for, and not before.
func TestGrantsAskedForAreNeededAndEnough(t *testing.T) {
	gapsInTurn := map[schema.Engine][]schema.GapKind{
		schema.MySQL:   {schema.Hidden},
		schema.MariaDB: {schema.Hidden, schema.ConstraintsRefused},
	}
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, everyFeature(t, server))
		whole := loadFrom(t, db.URL())
		location := loginURL(db, newLogin(t, db, "SELECT ON orders"))

		for _, kind := range gapsInTurn[server.Engine] {
			seen := loadFrom(t, location)
			if len(seen.Gaps) != 1 || seen.Gaps[0].Kind != kind {
				t.Fatalf("want a gap of kind %q, got %+v", kind, seen.Gaps)
			}
			if len(seen.Tables) == len(whole.Tables) && maps.Equal(countConstraints(seen), countConstraints(whole)) {
				t.Errorf("nothing is hidden, yet: %+v", seen.Gaps[0])
			}
			db.Exec(t, seen.Gaps[0].Grant)
		}

		seen := loadFrom(t, location)
		showsTriggers := slices.ContainsFunc(seen.Tables, func(table *schema.Table) bool { return len(table.Triggers) > 0 })
		for _, caveat := range seen.Caveats {
			if showsTriggers {
				t.Errorf("triggers are shown, yet: %+v", caveat)
			}
			db.Exec(t, caveat.Why[strings.Index(caveat.Why, "GRANT"):])
		}

		dbtest.Agree(t, whole, loadFrom(t, location), strings.Clone)
	})
}

// countConstraints counts by kind, and foreign keys by their ON DELETE too.
func countConstraints(catalog *schema.Catalog) map[string]int {
	counts := map[string]int{}
	for _, table := range catalog.Tables {
		for _, constraint := range table.Constraints {
			kind := string(constraint.Kind)
			if constraint.References != nil {
				kind += constraint.References.OnDelete
			}
			counts[kind]++
		}
	}
	return counts
}

func TestGrantsThroughARole(t *testing.T) {
	setDefaultRole := map[schema.Engine]string{
		schema.MySQL:   "SET DEFAULT ROLE %s TO %s@'127.0.0.1'",
		schema.MariaDB: "SET DEFAULT ROLE %s FOR %s@'127.0.0.1'",
	}
	for engine, statement := range setDefaultRole {
		t.Run(string(engine), func(t *testing.T) {
			server := dbtest.Start(t, engine)
			if isMySQL5(t, server) {
				return // it has no roles
			}
			db := server.Create(t, oneTable)
			role := "role_" + db.Name
			db.Exec(t, fmt.Sprintf("CREATE ROLE %s; GRANT SELECT, SHOW VIEW ON %s.* TO %[1]s", role, db.Name))
			user := newLogin(t, db, role)
			db.Exec(t, fmt.Sprintf(statement, role, user))

			expectOneTable(t, introspect.Source{Location: loginURL(db, user)})
		})
	}
}

func expectOneTable(t *testing.T, source introspect.Source) {
	t.Helper()
	seen := load(t, source)
	if len(seen.Tables) != 1 || len(seen.Gaps) > 0 || strings.Contains(seen.Name, secretPrefix) {
		t.Errorf("got %d tables from %s, and the gaps %+v", len(seen.Tables), seen.Name, seen.Gaps)
	}
}

// inNewHome returns the path of a file in a new home folder.
func inNewHome(t *testing.T, name string) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	return filepath.Join(home, name)
}

func TestPasswordSources(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, oneTable)
		user := newLogin(t, db, "SELECT ON "+db.Name+".*")

		t.Run("URL", func(t *testing.T) {
			expectOneTable(t, introspect.Source{Location: loginURL(db, user)})
		})
		t.Run("field", func(t *testing.T) {
			expectOneTable(t, introspect.Source{Location: db.URLFor(user), Password: password})
		})
		t.Run("prompt", func(t *testing.T) {
			ask := func(string) (string, error) { return password, nil }
			expectOneTable(t, introspect.Source{Location: db.URLFor(user), AskPassword: ask})
		})

		if server.Engine == schema.Postgres {
			testLibpqPasswords(t, db, user)
		} else {
			testMySQLPasswords(t, db, user)
		}
	})
}

func testLibpqPasswords(t *testing.T, db dbtest.Database, user string) {
	source := introspect.Source{Location: db.URLFor(user)}
	t.Run("PGPASSWORD", func(t *testing.T) {
		t.Setenv("PGPASSWORD", password)
		expectOneTable(t, source)
	})
	t.Run(".pgpass", func(t *testing.T) {
		path := inNewHome(t, ".pgpass")
		t.Setenv("PGPASSFILE", path)
		writeFile(t, path, "127.0.0.1:*:*:"+user+":"+password+"\n")
		expectOneTable(t, source)
	})
}

func testMySQLPasswords(t *testing.T, db dbtest.Database, user string) {
	source := introspect.Source{Location: db.URLFor(user)}
	t.Run("MYSQL_PWD", func(t *testing.T) {
		t.Setenv("MYSQL_PWD", password)
		expectOneTable(t, source)
	})
	t.Run(".my.cnf", func(t *testing.T) {
		writeFile(t, inNewHome(t, ".my.cnf"), "[client]\npassword = \""+password+"\" # ours\n[mysqld]\npassword=other\n")
		expectOneTable(t, source)
	})
	if db.Engine != schema.MySQL {
		return
	}

	t.Run("mysql_config_editor", func(t *testing.T) {
		t.Setenv("MYSQL_TEST_LOGIN_FILE", inNewHome(t, ".mylogin.cnf"))
		editor := db.Program("mysql_config_editor", "set", "--login-path=prod", "--user="+user, "--password")
		typed := password
		if isMySQL5(t, db.Server) {
			typed = `"` + password + `"` // its editor adds no quotes, and its own client then stops at the #
		}
		editor.Stdin = strings.NewReader(typed + "\n")
		dbtest.Detach(editor)
		if output, err := editor.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		expectOneTable(t, introspect.Source{Location: db.URLFor("") + "?login-path=prod"})
	})
}

func TestFailedLoginsAreExplained(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, oneTable)
		user := newLogin(t, db, "SELECT ON "+db.Name+".*")

		tests := []struct{ location, postgresSays, mysqlSays string }{
			{location: db.URLFor(user), postgresSays: "no password was given", mysqlSays: "no password was given"},
			{location: db.URLFor(user + ":s3cr-wrong"), postgresSays: "authentication failed", mysqlSays: "Access denied"},
			{location: db.URLFor(user + ":" + password), postgresSays: "malformed", mysqlSays: "malformed"},
			{location: loginURL(db, user) + "_absent", postgresSays: "does not exist", mysqlSays: "Access denied"},
			{location: loginURL(db, user) + "?sslmode=x&sslpassword=s3cr", postgresSays: "sslmode", mysqlSays: "sslmode"},
		}
		for _, test := range tests {
			err := loadError(t.Context(), test.location)
			if server.Engine == schema.Postgres {
				expectError(t, err, test.postgresSays)
			} else {
				expectError(t, err, test.mysqlSays)
			}
			expectNoPassword(t, err)
		}
	})
}
