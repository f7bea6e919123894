package health

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func TestPostgres(t *testing.T) {
	t.Parallel()
	releases := map[string]func(schema.Engine) (string, string){"usual": dbtest.Locate, "18": dbtest.LocateOther}
	for name, locate := range releases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			servers := startRelease(t, schema.Postgres, locate)
			all := slices.Concat(subscriptionStates, postgresServers, postgresLogins, postgresTables, postgresCutovers)
			for _, s := range all {
				t.Run(s.name, func(t *testing.T) { servers.newPostgres(t, s).play() })
			}
			t.Run("healthy", func(t *testing.T) { checkHealthy(t, servers.newPostgres(t, scenario{both: usualPostgres})) })
			t.Run("least grants", func(t *testing.T) {
				p := servers.newPostgres(t, scenario{both: "CREATE ROLE {login} LOGIN"})
				checkLeastGrants(t, p, "GRANT pg_read_all_stats TO "+p.login())
			})
			t.Run("closed views", func(t *testing.T) {
				checkClosedViews(t, servers.newPostgres(t, scenario{target: "CREATE ROLE {login} LOGIN"}))
			})
			t.Run("runbook", func(t *testing.T) { checkRunbookNames(t, servers.newPostgres(t, scenario{})) })
			t.Run("dump", func(t *testing.T) { checkDumpedSubscription(t, servers.newPostgres(t, scenario{})) })
		})
	}
}

const (
	connection = "CONNECTION 'host=127.0.0.1 port={port} user=root password=" + password + " dbname={db}'"
	subscribe  = "CREATE SUBSCRIPTION sub " + connection + " PUBLICATION pub"
	// unsubscribe works even if the source cannot be reached.
	unsubscribe = `SELECT format('ALTER SUBSCRIPTION %1$I DISABLE', subname), format('ALTER SUBSCRIPTION %1$I SET (slot_name = NONE)', subname),
		format('DROP SUBSCRIPTION %1$I', subname) FROM pg_subscription WHERE subdbid = (SELECT oid FROM pg_database WHERE datname = '{db}') \gexec`
	dropSlots = `SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE active;
		SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots`

	usualPostgres = `CREATE TABLE b (id bigserial PRIMARY KEY, a int REFERENCES a ON DELETE CASCADE, note text UNIQUE);
		CREATE TABLE c (id int, at date, PRIMARY KEY (id, at)) PARTITION BY RANGE (at); CREATE TABLE c1 PARTITION OF c DEFAULT;
		CREATE MATERIALIZED VIEW m AS SELECT 1`
)

func (r release) newPostgres(t *testing.T, s scenario) *pair {
	p := r.newPair(t, s)
	p.kind = "postgres-logical"
	source := p.source
	target := p.target
	t.Cleanup(func() {
		target.Exec(t, p.expand(unsubscribe))
		source.Exec(t, p.expand(unsubscribe))
		for _, db := range []dbtest.Database{source, target} {
			resetPostgres(t, db)
		}
	})
	if s.isUnlinked || s.connector != "" {
		return p
	}
	if !strings.Contains(s.source, "PUBLICATION pub") {
		p.onSource("CREATE PUBLICATION pub FOR ALL TABLES")
	}
	if !strings.Contains(s.target, "SUBSCRIPTION sub") {
		p.onTarget(subscribe)
	}
	awaitCopies(p)
	return p
}

func resetPostgres(t *testing.T, db dbtest.Database) {
	admin := db.Admin()
	db.Exec(t, `SELECT format('ROLLBACK PREPARED %L', gid) FROM pg_prepared_xacts \gexec`)
	needsRestart := admin.Exec(t, "SELECT count(*) FROM pg_settings WHERE context = 'postmaster' AND sourcefile LIKE '%auto.conf'") != "0"
	for range 20 { // a walsender that has just been told to go may still hold its slot
		if _, err := admin.Run(dropSlots); err == nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	admin.Exec(t, "ALTER SYSTEM RESET ALL; SELECT pg_reload_conf()")
	if needsRestart {
		db.Restart(t)
	}
}

func awaitCopies(p *pair) {
	p.eventually("the first copies", func() bool {
		return p.onTarget("SELECT count(*) FROM pg_subscription_rel WHERE srsubstate <> 'r'") == "0"
	})
}

func setOnSource(assignment string) func(*pair) {
	return onSource("ALTER SYSTEM SET " + assignment + "; SELECT pg_reload_conf()")
}

// postgresConnector is a Debezium connector's file with some further lines.
func postgresConnector(lines ...string) string {
	usual := []string{"connector.class=io.debezium.connector.postgresql.PostgresConnector", "plugin.name=pgoutput", "slot.name=dbz"}
	return strings.Join(append(usual, lines...), "\n")
}

// receive reads a slot, as a connector would, until the scenario ends.
func (p *pair) receive(slot string) {
	reader := p.source.Program("pg_recvlogical", "-d", p.source.URL(), "--slot", slot, "--start", "--no-loop", "-s", "1", "-F", "1", "-f", filepath.Join(p.t.TempDir(), "changes"))
	if err := reader.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() {
		_ = reader.Process.Kill() // it may have ended by itself
		_ = reader.Wait()
	})
	p.eventually("the slot to be read", func() bool {
		return p.onSource("SELECT active FROM pg_replication_slots WHERE slot_name = '"+slot+"'") == "t"
	})
}

// readerFails shows what a connector that logs in so, and makes its slot, is told.
func readerFails(login, pattern string) func(*pair) {
	return func(p *pair) {
		url := p.source.As(p.expand(login)).URL()
		text, err := p.source.Program("pg_recvlogical", "-d", url, "--slot", "dbz", "--create-slot", "-P", "pgoutput").CombinedOutput()
		p.wantFailure(fmt.Errorf("%s: %w", text, err), pattern)
	}
}

// checkClosedViews closes one view after another. Each leaves only its own topic unknown.
func checkClosedViews(t *testing.T, p *pair) {
	reader := p.target.As(p.login())
	p.onTarget("REVOKE SELECT ON pg_auth_members FROM PUBLIC")
	read := p.read(reader, false)
	isRefused := serverstate.RefusalOf(read.Server, serverstate.Accounts) != nil
	if !isRefused || len(read.Server.Accounts) > 0 || len(read.Subscriptions) != 1 {
		t.Errorf("got %+v and %+v", read.Server, read.Subscriptions)
	}

	for _, view := range []string{"pg_subscription_rel", "pg_replication_slots"} {
		p.onTarget("REVOKE SELECT ON " + view + " FROM PUBLIC")
		report, err := diff.Compare(p.read(p.source, false), p.read(reader, false), p.options())
		if err != nil {
			t.Fatal(err)
		}
		if report.Summary.Error+report.Summary.Warning > 0 || !strings.Contains(fmt.Sprint(report.NotChecked), "needs to read") {
			t.Errorf("without %s: %+v, and not checked: %+v", view, report.Findings, report.NotChecked)
		}
	}
}

func checkRunbookNames(t *testing.T, p *pair) {
	change := diff.Proposal{Files: fstest.MapFS{"change.sql": {Data: []byte("CREATE TABLE b (id int PRIMARY KEY);")}}, Source: []string{"change.sql"}}
	report, err := diff.Plan(p.read(p.source, false), p.read(p.target, false), change, p.options())
	if err != nil {
		t.Fatal(err)
	}
	refreshes := 0
	for _, step := range report.Steps {
		if step.Run == "ALTER SUBSCRIPTION sub REFRESH PUBLICATION" {
			refreshes++
		}
	}
	if refreshes != 1 {
		t.Errorf("the runbook refreshes sub %d times: %+v", refreshes, report.Steps)
	}
}

func checkDumpedSubscription(t *testing.T, p *pair) {
	p.onTarget("ALTER SUBSCRIPTION sub SET (binary = true)")
	dumped, err := introspect.Load(t.Context(), introspect.Source{Location: "-", Stdin: strings.NewReader(p.target.Dump(t, "--schema-only"))})
	if err != nil {
		t.Fatal(err)
	}
	live := p.read(p.target, false).Subscriptions
	live[0].State = nil
	if !reflect.DeepEqual(dumped.Subscriptions, live) {
		t.Errorf("the dump has %+v, and the server %+v", dumped.Subscriptions, live)
	}
}
