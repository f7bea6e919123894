package introspect_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// hold starts a session that stays open until the test ends, and waits until a query counts some row.
func hold(t *testing.T, db dbtest.Database, script, untilCounted string) {
	t.Helper()
	client := db.Client()
	input, err := client.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := client.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = client.Process.Kill() // it may be waiting for a lock itself
		_ = client.Wait()
	})
	fmt.Fprintln(input, script)

	for deadline := time.Now().Add(time.Minute); db.Exec(t, untilCounted) == "0"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("no lock came of " + script)
		}
	}
}

func loadSoon(t *testing.T, db dbtest.Database) *schema.Catalog {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	catalog, err := introspect.Load(ctx, introspect.Source{Location: db.URL()})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

// expectOnlyLocked takes a pattern for how the gap of the table "busy" starts.
func expectOnlyLocked(t *testing.T, db dbtest.Database, whole *schema.Catalog, reason string) {
	t.Helper()
	catalog := loadSoon(t, db)
	if len(catalog.Tables) != len(whole.Tables)-1 || len(catalog.Gaps) != 1 || catalog.Gaps[0].Table.Name != "busy" {
		t.Fatalf("got %d tables, and the gaps %+v", len(catalog.Tables), catalog.Gaps)
	}
	if got := catalog.Gaps[0].Reason; !regexp.MustCompile(reason).MatchString(got) || strings.Contains(got, "secret") {
		t.Errorf("got %s", got)
	}

	for _, pair := range [][2]*schema.Catalog{{catalog, whole}, {whole, catalog}} {
		for exclude, want := range map[string]int{"none": 1, "busy": 0} {
			report, err := diff.Compare(pair[0], pair[1], diff.Options{Exclude: []string{exclude}})
			if err != nil {
				t.Fatal(err)
			}
			if got := countErrorsOn(report, "busy"); got != want {
				t.Errorf("excluding %s, got %+v", exclude, report.Findings)
			}
		}
	}
}

func countErrorsOn(report *diff.Report, table string) int {
	count := 0
	for _, finding := range report.Findings {
		if finding.Table == table && finding.Severity == diff.Error {
			count++
		}
	}
	return count
}

func TestALockedPostgresTableIsLeftOut(t *testing.T) {
	const published = `CREATE TABLE free (id int PRIMARY KEY DEFAULT 1); CREATE TABLE busy (id int PRIMARY KEY);
		CREATE PUBLICATION p FOR TABLE free, busy WHERE (id > 0)`
	const nested = `CREATE TABLE free (id int DEFAULT 1); CREATE TABLE busy (id int) PARTITION BY LIST (id);
		CREATE TABLE part PARTITION OF busy DEFAULT PARTITION BY HASH ((id + 1));
		ALTER TABLE busy REPLICA IDENTITY FULL; ALTER TABLE part REPLICA IDENTITY FULL`
	const plain = "CREATE TABLE free (id int PRIMARY KEY DEFAULT 1); CREATE TABLE busy (id int PRIMARY KEY DEFAULT 1)"
	const lockCount = `SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database
		WHERE datname = current_database() AND relation = '%s'::regclass AND mode = '%sLock'`

	tests := map[string]struct {
		script, locked, reason string
		behindReader           bool
	}{
		"held":       {script: plain, locked: "busy", reason: `process \d+ holds an ACCESS EXCLUSIVE lock on public.busy`},
		"asked for":  {script: plain, locked: "busy", behindReader: true, reason: `\d+ waits for .* on public.busy, behind process \d+`},
		"row filter": {script: published, locked: "busy", reason: "lock on public.busy"},
		"partition":  {script: nested, locked: "part", reason: "lock on public.part"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := dbtest.Start(t, schema.Postgres).Create(t, test.script)
			whole := loadSoon(t, db)
			if test.behindReader {
				hold(t, db, "BEGIN; SELECT 'secret' FROM busy;", fmt.Sprintf(lockCount, "busy", "AccessShare"))
			}
			hold(t, db, "BEGIN; LOCK /* secret */ "+test.locked+";", fmt.Sprintf(lockCount, test.locked, "AccessExclusive"))
			expectOnlyLocked(t, db, whole, test.reason)
		})
	}
}

func TestATableUnderAMetadataLockDoesNotStallTheRead(t *testing.T) {
	const script = `CREATE TABLE used (id int PRIMARY KEY);
		CREATE TABLE free (id int PRIMARY KEY, CHECK (id > 0), FOREIGN KEY (id) REFERENCES used (id));
		CREATE TABLE busy (id int PRIMARY KEY); CREATE TABLE waited_for (id int PRIMARY KEY);
		CREATE TABLE parts (id int PRIMARY KEY) PARTITION BY HASH (id);
		CREATE TRIGGER t BEFORE INSERT ON busy FOR EACH ROW SET NEW.id = 1`
	const sessions = "SELECT count(*) FROM information_schema.processlist WHERE db = database() AND state = '%s'"

	for _, engine := range []schema.Engine{schema.MySQL, schema.MariaDB} {
		t.Run(string(engine), func(t *testing.T) {
			server := dbtest.Start(t, engine)
			db := server.Create(t, script)
			reason := "holds an EXCLUSIVE metadata lock on " + db.Name + ".busy"
			if _, err := db.Run("INSTALL SONAME 'metadata_lock_info'"); err == nil {
				reason = `connection \d+ ` + reason
			}
			whole := loadSoon(t, db)

			// A RENAME locks its tables in the order of their names, and keeps the first while it waits for the second.
			hold(t, db, "BEGIN; SELECT * FROM waited_for; SELECT sleep(60);", fmt.Sprintf(sessions, "User sleep"))
			hold(t, db, "RENAME TABLE busy TO x_secret, waited_for TO y;", fmt.Sprintf(sessions, "Waiting for table metadata lock"))

			if engine == schema.MySQL && !isMySQL5(t, server) {
				dbtest.Agree(t, whole, loadSoon(t, db), strings.Clone)
			} else {
				expectOnlyLocked(t, db, whole, reason)
			}
		})
	}
}
