package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/cases"
)

// Each password has both of these parts, and neither may be shown.
const (
	passwordStart = "Tig3r"
	passwordEnd   = "L1ly"
)

var passwordMiddles = []string{"", " ", "@", "/", ": ", "=", "#", "?", "%"}

// In a form, PW is the password. Port 1 stands for that of a server which hangs up.
var connectionForms = []string{
	"scott/PW@127.0.0.1", `scott/"PW"@//127.0.0.1:1/svc`, "scott/PW@127.0.0.1:1/svc as sysdba", "scott/PW as sysdba",
	"scott/PW@(DESCRIPTION=(ADDRESS=(HOST=127.0.0.1)(PORT=1)))", "scott/PW@tcps://127.0.0.1:1/svc",
	"oracle:scott/PW@127.0.0.1", "oracle:/scott/PW@127.0.0.1", "oracle://scott/PW@127.0.0.1:1/svc",
	"postgres://app:PW@127.0.0.1:1/db", "postgres:/app:PW@127.0.0.1:1/db", "postgres:app:PW@127.0.0.1:1/db",
	"postgres//app:PW@127.0.0.1:1/db", "postgress://app:PW@127.0.0.1:1/db", "postgres:///app:PW@127.0.0.1:1/db",
	"://app:PW@127.0.0.1:1/db", "postgres://app:PW@127.0.0.1:x/db", `postgres:\\app:PW@127.0.0.1:1\db`,
	"iceberg:app:PW@127.0.0.1", "app:PW@127.0.0.1:1", "root:PW@tcp(127.0.0.1:1)/db", "mysql://root:PW@tcp(127.0.0.1:1)/db",
	"jdbc:oracle:thin:scott/PW@//127.0.0.1:1/svc", "jdbc:mysql://127.0.0.1:1/db?user=a&password=PW",
	"jdbc:sqlserver://127.0.0.1:1;user=a;password=PW", "postgres://127.0.0.1:1/db?password=PW",
	"host=127.0.0.1 port=1 password='PW'", "Server=127.0.0.1;Uid=a;Pwd={PW}", "mysql -uroot -pPW", "127.0.0.1:1:db:app:PW",
}

// In a place, X is the connection string.
var connectionPlaces = []string{
	"X", "X s.sql", "-v X", "compre X s.sql", "help X", "history X", "checkpoint X", "version X", "init X", "completion X", "--X", "---X",
	"compare X s.sql -v", "compare s.sql X", "check X -f json", "snapshot X", "check s.sql X", "plan s.sql s.sql X",
	"check s.sql -p X", "check s.sql -pX", "check s.sql --pipeline=X", "check s.sql -c X", "check s.sql -o X", "check s.sql -f X",
	"check s.sql --table X", "check s.sql --exclude X -f json", "check s.sql --schema X", "check s.sql --tables-from X",
	"check s.sql --baseline X", "check s.sql --timeout X", "check s.sql --all=X", "check s.sql --as-of X", "check s.sql --encoding X",
	"check s.sql --set X", "check s.sql -p debezium --set database.password=X -f json", "check s.sql --probe-on X", "check --pair X",
	"history log X", "history replay X --from 1", "history import X --dir h", "history record X --dir h", "history record s.sql --dir X",
	"checkpoint status X", "checkpoint status s.sql --checkpoint-table t --target X", "rules X", "init -c X",
}

var connectionKeys = []string{
	"[pair.a]\nsource = %q\ntarget = 's.sql'",
	"[db.d]\nurl = %q\n[pair.a]\nsource = 's.sql'\ntarget = 'd'",
	"[pair.a]\nsource = 's.sql'\npipeline = [%q]",
	"baseline = %q\n[pair.a]\nsource = 's.sql'",
}

func connectionStrings(t *testing.T) []string {
	port := cases.HangUpPort(t)
	withPort := strings.NewReplacer("127.0.0.1:1", "127.0.0.1:"+port, "PORT=1", "PORT="+port, "port=1", "port="+port)

	var all []string
	for _, form := range connectionForms {
		form = withPort.Replace(form)
		for _, middle := range passwordMiddles {
			all = append(all, strings.ReplaceAll(form, "PW", passwordStart+middle+passwordEnd))
		}
	}
	return all
}

func inFolderWithASchema(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "s.sql", "CREATE TABLE t (id int PRIMARY KEY) ENGINE=InnoDB;")
}

func wantNoPassword(t *testing.T, what string, args ...string) {
	t.Helper()
	_, stdout, stderr := driftcheck(args...)
	output := strings.ToLower(stdout + stderr)
	if strings.Contains(output, strings.ToLower(passwordStart)) || strings.Contains(output, strings.ToLower(passwordEnd)) {
		t.Errorf("%s %q: %.300s", what, args, stderr+stdout)
	}
}

// isSampled takes one in nine of the pairs of a connection string and a place, or all when DRIFTCHECK_TEST_LONG is set.
// Each form still meets each place, with one of its passwords.
func isSampled(connection, place int) bool {
	return (connection+place)%len(passwordMiddles) == 0 || os.Getenv("DRIFTCHECK_TEST_LONG") != ""
}

func TestNoFormOfPasswordIsShownFromAnyPlace(t *testing.T) {
	inFolderWithASchema(t)
	for c, connection := range connectionStrings(t) {
		for p, place := range connectionPlaces {
			if !isSampled(c, p) {
				continue
			}
			args := strings.Fields(place)
			for i := range args {
				args[i] = strings.Replace(args[i], "X", connection, 1)
			}
			wantNoPassword(t, "", args...)
		}
	}

	if files, _ := os.ReadDir("."); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestNoFormOfPasswordIsShownFromTheConfiguration(t *testing.T) {
	inFolderWithASchema(t)
	for c, connection := range connectionStrings(t) {
		for k, key := range connectionKeys {
			if !isSampled(c, k) {
				continue
			}
			text := fmt.Sprintf(key, connection)
			writeFile(t, "ci/c.toml", strings.ReplaceAll(text, "s.sql", "../s.sql"))
			wantNoPassword(t, text, "compare", "-c", "ci/c.toml", "-f", "json", "-v")
		}
	}
}

func TestAPasswordThatTheShellSplitIsNotShown(t *testing.T) {
	inFolderWithASchema(t)
	split := []string{"scott/" + passwordStart, passwordEnd + "@127.0.0.1"}
	for _, before := range []string{"", "compare", "rules", "plan s.sql", "checkpoint status", "check -p", "check --timeout"} {
		wantNoPassword(t, "", slices.Concat(strings.Fields(before), split)...)
	}
	for _, before := range []string{"", "check s.sql", "snapshot s.sql", "history", "check s.sql -uroot"} {
		wantNoPassword(t, "", append(strings.Fields(before), "-p"+passwordStart)...)
	}
}

func TestPathsStayReadableInErrors(t *testing.T) {
	inFolderWithASchema(t)
	paths := []string{"ddl/absent.sql", "data/history@2026-03-01T10:00:00Z", "data/history@latest", "./db@prod", "dumps/db@prod.sql"}
	for _, path := range paths {
		expect(t, "check "+path, exitUnchecked, path)
		expect(t, "history log "+path, exitUnchecked, path)
	}

	writeFile(t, "team/db@prod/t.sql", readFile(t, "s.sql"))
	expect(t, "check team/db@prod -o team/report@prod -pdebezium --fail-on never", exitClean)
	expect(t, "compre s.sql postgres://app:x@127.0.0.1:1/db", exitUnchecked, "Did you mean this? compare")
}
