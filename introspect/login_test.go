package introspect_test

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

const password = "s3cr@t/x?y"

// newLogin makes a login with a password, in an environment that holds none.
func newLogin(t *testing.T, db dbtest.Database, grants ...string) string {
	for _, name := range []string{"PGPASSWORD", "PGPASSFILE", "MYSQL_PWD", "MYSQL_TEST_LOGIN_FILE"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", t.TempDir())
	user := "reader_" + db.Name
	if db.Engine == schema.Postgres {
		rules := filepath.Join(db.Folder, "data", "pg_hba.conf")
		write(t, rules, "host all root 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 md5\n")
		db.Exec(t, fmt.Sprintf("CREATE USER %s PASSWORD '%s'; SELECT pg_reload_conf(), pg_sleep(0.3)", user, password))
		return user
	}
	db.Exec(t, fmt.Sprintf("CREATE USER %s@'127.0.0.1' IDENTIFIED BY '%s'", user, password))
	for _, grant := range grants {
		db.Exec(t, fmt.Sprintf("GRANT %s TO %s@'127.0.0.1'", grant, user))
	}
	return user
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func loginURL(db dbtest.Database, user string) string {
	return db.URLFor(url.UserPassword(user, password).String())
}

// A login sees what the administrator sees once it has the grants that it was told to ask for, and not before.
func TestGrantsAskedForAreNeededAndEnough(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, everyFeature(t, server))
		whole := load(t, introspect.Source{Location: db.URL()})
		source := introspect.Source{Location: loginURL(db, newLogin(t, db, "SELECT ON orders"))}
		kinds := map[schema.Engine][]schema.GapKind{schema.MySQL: {schema.Hidden}, schema.MariaDB: {schema.Hidden, schema.ConstraintsRefused}}
		for _, kind := range kinds[server.Engine] {
			seen := load(t, source)
			if len(seen.Gaps) != 1 || seen.Gaps[0].Kind != kind {
				t.Fatalf("want a gap of kind %q, got %+v", kind, seen.Gaps)
			}
			if len(seen.Tables) == len(whole.Tables) && constraints(seen) == constraints(whole) {
				t.Errorf("nothing is hidden, yet: %+v", seen.Gaps[0])
			}
			db.Exec(t, seen.Gaps[0].Grant)
		}
		seen := load(t, source)
		for _, caveat := range seen.Caveats {
			if slices.ContainsFunc(seen.Tables, func(t *schema.Table) bool { return len(t.Triggers) > 0 }) {
				t.Errorf("triggers are shown, yet: %+v", caveat)
			}
			db.Exec(t, caveat.Why[strings.Index(caveat.Why, "GRANT"):])
		}
		dbtest.Agree(t, whole, load(t, source), strings.Clone)
	})
}

// constraints counts each kind of constraint, and the foreign keys that act.
func constraints(c *schema.Catalog) string {
	counts := map[string]int{}
	for _, table := range c.Tables {
		for _, k := range table.Constraints {
			counts[string(k.Kind)+cmp.Or(k.References, &schema.Reference{}).OnDelete]++
		}
	}
	return fmt.Sprint(counts)
}

func TestGrantsThroughARole(t *testing.T) {
	for _, engine := range []schema.Engine{schema.MySQL, schema.MariaDB} {
		server := dbtest.Start(t, engine)
		if strings.HasPrefix(server.Admin().Exec(t, "SELECT version()"), "5.") {
			continue // it has no roles
		}
		db := server.Create(t, "CREATE TABLE a (id int PRIMARY KEY)")
		db.Exec(t, fmt.Sprintf("CREATE ROLE role_%s; GRANT SELECT, SHOW VIEW ON %[1]s.* TO role_%[1]s", db.Name))
		user := newLogin(t, db, "role_"+db.Name)
		db.Exec(t, fmt.Sprintf("SET DEFAULT ROLE role_%s %s %s@'127.0.0.1'", db.Name, map[bool]string{true: "TO", false: "FOR"}[db.Engine == schema.MySQL], user))
		if seen := load(t, introspect.Source{Location: loginURL(db, user)}); len(seen.Tables) != 1 || len(seen.Gaps) > 0 {
			t.Errorf("got %d tables and gaps %+v", len(seen.Tables), seen.Gaps)
		}
	}
}

func TestPasswordSources(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, "CREATE TABLE a (id int PRIMARY KEY)")
		user := newLogin(t, db, "SELECT ON "+db.Name+".*")
		inHome := func(t *testing.T, name string) string {
			t.Setenv("HOME", t.TempDir())
			return filepath.Join(os.Getenv("HOME"), name)
		}
		ways := map[string]func(*testing.T, *introspect.Source){
			"URL":   func(_ *testing.T, s *introspect.Source) { s.Location = loginURL(db, user) },
			"field": func(_ *testing.T, s *introspect.Source) { s.Password = password },
			"prompt": func(_ *testing.T, s *introspect.Source) {
				s.AskPassword = func(string) (string, error) { return password, nil }
			},
		}
		if server.Engine == schema.Postgres {
			ways["PGPASSWORD"] = func(t *testing.T, _ *introspect.Source) { t.Setenv("PGPASSWORD", password) }
			ways[".pgpass"] = func(t *testing.T, _ *introspect.Source) {
				t.Setenv("PGPASSFILE", inHome(t, ".pgpass"))
				write(t, os.Getenv("PGPASSFILE"), "127.0.0.1:*:*:"+user+":"+password+"\n")
			}
		} else {
			ways["MYSQL_PWD"] = func(t *testing.T, _ *introspect.Source) { t.Setenv("MYSQL_PWD", password) }
			ways[".my.cnf"] = func(t *testing.T, _ *introspect.Source) {
				write(t, inHome(t, ".my.cnf"), "[client]\npassword = \""+password+"\" # ours\n[mysqld]\npassword=other\n")
			}
		}
		if server.Engine == schema.MySQL {
			ways["mysql_config_editor"] = func(t *testing.T, s *introspect.Source) {
				t.Setenv("MYSQL_TEST_LOGIN_FILE", inHome(t, ".mylogin.cnf"))
				editor := server.Program("mysql_config_editor", "set", "--login-path=prod", "--user="+user, "--password")
				editor.Stdin = strings.NewReader(password + "\n")
				dbtest.Detach(editor)
				if output, err := editor.CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, output)
				}
				s.Location = db.URLFor("") + "?login-path=prod"
			}
		}
		for name, supply := range ways {
			t.Run(name, func(t *testing.T) {
				source := introspect.Source{Location: db.URLFor(user)}
				supply(t, &source)
				if seen := load(t, source); len(seen.Tables) != 1 || len(seen.Gaps) > 0 || strings.Contains(seen.Name, "s3cr") {
					t.Errorf("got %d tables from %s", len(seen.Tables), seen.Name)
				}
			})
		}
		right := loginURL(db, user)
		for location, want := range map[string][]string{
			db.URLFor(user):                       {"no password was given"},
			db.URLFor(user + ":s3cr-wrong"):       {"authentication failed", "Access denied"},
			db.URLFor(user + ":" + password):      {"malformed"},
			right + "_absent":                     {"does not exist", "Access denied"},
			right + "?sslmode=x&sslpassword=s3cr": {"sslmode"},
		} {
			_, err := introspect.Load(t.Context(), introspect.Source{Location: location})
			if message := fmt.Sprint(err); strings.Contains(message, "s3cr") || !slices.ContainsFunc(want, func(w string) bool { return strings.Contains(message, w) }) {
				t.Errorf("%s: want %q and no password, got %v", location, want, err)
			}
		}
	})
}
