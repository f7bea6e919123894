package introspect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// overlappingGrants are for the login {u}, its role {r} and the database {d}_x.
var overlappingGrants = map[string]string{
	"wildcard":           "GRANT SELECT, EXECUTE ON `{d}%`.* TO {u}",
	"exact hides":        "GRANT SELECT ON `{d}%`.* TO {u}; GRANT EXECUTE ON {d}_x.* TO {u}; GRANT SELECT ON {d}_x.a TO {u}",
	"escaped hides":      "GRANT SELECT ON {d}_x.* TO {u}; GRANT EXECUTE ON `{d}\\_x`.* TO {u}",
	"escaped shows":      "GRANT EXECUTE ON {d}_x.* TO {u}; GRANT SELECT ON `{d}\\_x`.* TO {u}",
	"longer hides":       "GRANT SELECT ON `{d}%`.* TO {u}; GRANT EXECUTE ON `{d}\\_%`.* TO {u}",
	"longer shows":       "GRANT EXECUTE ON `{d}%`.* TO {u}; GRANT SELECT ON `{d}\\_%`.* TO {u}",
	"other case":         "GRANT SELECT ON {d}_X.* TO {u}; GRANT SELECT ON {d}_x.a TO {u}",
	"role wildcard":      "GRANT SELECT ON `{d}%`.* TO {r}",
	"login against role": "GRANT SELECT ON `{d}\\_x%`.* TO {r}; GRANT EXECUTE ON `{d}\\_x`.* TO {u}",
	"role against login": "GRANT SELECT ON `{d}\\_x%`.* TO {u}; GRANT EXECUTE ON `{d}\\_x`.* TO {r}",
	"role against role":  "GRANT SELECT ON `{d}%`.* TO {r}; GRANT EXECUTE ON `{d}\\_x`.* TO {r}",
}

// loginWith makes a database of two tables, and a login with these grants.
func loginWith(t *testing.T, server *dbtest.Server, grants string) (db dbtest.Database, user string) {
	prefix := server.Create(t, "").Name + "g"
	db = dbtest.Database{Server: server, Name: prefix + "_x"}
	user = prefix + "_login"
	setRole := "SET DEFAULT ROLE {r} TO {u}"
	if server.Engine == schema.MariaDB {
		setRole = "SET DEFAULT ROLE {r} FOR {u}"
	}

	script := "CREATE DATABASE {d}_x; CREATE TABLE {d}_x.a (id int); CREATE TABLE {d}_x.z (id int); CREATE USER {u};"
	if strings.Contains(grants, "{r}") {
		script += "CREATE ROLE {r}; GRANT {r} TO {u};" + setRole + ";"
	}
	names := strings.NewReplacer("{d}", prefix, "{u}", user+"@'127.0.0.1'", "{r}", prefix+"_role")
	server.Admin().Exec(t, names.Replace(script+grants))
	return db, user
}

// loadHonestly expects a gap if, and only if, the server hides a table.
func loadHonestly(t *testing.T, db dbtest.Database, user string) *schema.Catalog {
	t.Helper()
	catalog := loadFrom(t, db.URLFor(user))
	seesAll := len(catalog.Tables) == 2
	if seesAll != (len(catalog.Gaps) == 0) {
		t.Fatalf("the login sees %d tables, with the gaps %+v", len(catalog.Tables), catalog.Gaps)
	}
	return catalog
}

// checkGrants holds a login's reading to what the server shows it, before and after each GRANT that is advised.
func checkGrants(t *testing.T, server *dbtest.Server, grants string) {
	db, user := loginWith(t, server, grants)
	catalog := loadHonestly(t, db, user)

	advice := []string{strings.TrimPrefix(catalog.Caveats[0].Why, "seeing them takes ")}
	if len(catalog.Gaps) > 0 {
		advice = append([]string{catalog.Gaps[0].Grant}, advice...)
	}
	for _, grant := range advice {
		server.Admin().Exec(t, grant)
		catalog = loadFrom(t, db.URLFor(user))
		if len(catalog.Tables) != 2 || len(catalog.Gaps) > 0 {
			t.Fatalf("after %s the login sees %d tables, with the gaps %+v", grant, len(catalog.Tables), catalog.Gaps)
		}
	}
	if len(catalog.Caveats) > 0 {
		t.Errorf("after %q, got %+v", advice, catalog.Caveats)
	}
}

func TestGrantsThatReplaceOneAnother(t *testing.T) {
	for _, engine := range []schema.Engine{schema.MySQL, schema.MariaDB} {
		for name, grants := range overlappingGrants {
			t.Run(fmt.Sprint(engine, " ", name), func(t *testing.T) {
				server := dbtest.Start(t, engine)
				if strings.Contains(grants, "{r}") && isMySQL5(t, server) {
					t.Skip("roles came with MySQL 8")
				}
				checkGrants(t, server, grants)
			})
		}
	}
}

func TestGrantsUnderPartialRevokes(t *testing.T) {
	if isMySQL5(t, dbtest.Start(t, schema.MySQL)) {
		t.Skip("partial revokes came with MySQL 8")
	}
	server := dbtest.Instance(t, schema.MySQL, "partial revokes", "--partial-revokes=ON")
	for name, grants := range map[string]string{
		"revoked":     "GRANT SELECT ON *.* TO {u}; REVOKE SELECT ON {d}_x.* FROM {u}; GRANT SELECT ON {d}_x.a TO {u}",
		"no wildcard": "GRANT SELECT ON `{d}%`.* TO {u}; GRANT SELECT ON {d}_x.a TO {u}",
	} {
		t.Run(name, func(t *testing.T) { checkGrants(t, server, grants) })
	}

	const revokedFromRole = "GRANT SELECT ON *.* TO {r}; REVOKE SELECT ON {d}_x.* FROM {r}; GRANT SELECT ON {d}_x.a TO {u};"
	for name, grant := range map[string]string{
		"from a role":            "",
		"given to the login":     "GRANT SELECT ON {d}_x.* TO {u}",
		"given back to the role": "GRANT SELECT ON {d}_x.* TO {r}",
	} {
		t.Run(name, func(t *testing.T) {
			db, user := loginWith(t, server, revokedFromRole+grant)
			for _, gap := range loadHonestly(t, db, user).Gaps {
				if !strings.Contains(gap.Reason, "give the grant to that role") {
					t.Errorf("got %s", gap.Reason)
				}
			}
		})
	}
}
