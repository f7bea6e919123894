// Package replication runs real replication between throwaway servers, so
// that tests can hold driftcheck's predictions against what happens.
// A package that uses it calls dbtest.Main.
package replication

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// MaxSubscriptions is how many subscriptions the servers have workers for.
const MaxSubscriptions = 30

const patience = 2 * time.Minute

// Postgres is logical replication between a new database on each of two servers.
type Postgres struct {
	Source, Target dbtest.Database
	rounds         int
}

// NewPostgres makes the two databases. Their subscriptions are dropped when the test ends.
func NewPostgres(t testing.TB) *Postgres {
	t.Helper()
	// Every subscription copies each row of this table, which shows that it got that far.
	const marker = "CREATE SCHEMA replicationtest; CREATE TABLE replicationtest.marker (round int PRIMARY KEY);"
	p := &Postgres{
		Source: dbtest.Instance(t, schema.Postgres, "publisher", "--timezone=UTC").Create(t, marker+"CREATE PUBLICATION marker FOR TABLE replicationtest.marker"),
		Target: dbtest.Instance(t, schema.Postgres, "subscriber", "--timezone=UTC", "--wal_retrieve_retry_interval=10ms").Create(t, strings.Replace(marker, "PRIMARY KEY", "", 1))}
	t.Cleanup(func() { p.Unsubscribe(t) })
	return p
}

const ownSubscriptions = " FROM pg_subscription WHERE subdbid = (SELECT oid FROM pg_database WHERE datname = current_database())"

// Subscription is the statement that subscribes the target to a publication, without a first copy.
// Its name must be unique on the server. Options are further ones, such as "binary = true".
func (p *Postgres) Subscription(name, publication string, options ...string) string {
	return fmt.Sprintf("CREATE SUBSCRIPTION %s CONNECTION 'host=127.0.0.1 port=%d user=root dbname=%s' PUBLICATION %s, marker WITH (%s);\n",
		name, p.Source.Port, p.Source.Name, publication, strings.Join(append([]string{"copy_data = false", "disable_on_error = true"}, options...), ", "))
}

// Unsubscribe drops the target's subscriptions, with their slots.
func (p *Postgres) Unsubscribe(t testing.TB) {
	t.Helper()
	p.Target.Exec(t, "SELECT 'DROP SUBSCRIPTION ' || subname"+ownSubscriptions+` \gexec`)
}

// CatchUp waits until each subscription has applied all that was written, or has stopped. It names those that stopped.
func (p *Postgres) CatchUp(t testing.TB) (stopped []string) {
	t.Helper()
	p.rounds++
	p.Source.Exec(t, fmt.Sprintf("INSERT INTO replicationtest.marker VALUES (%d)", p.rounds))
	query := fmt.Sprintf("SELECT count(*) FILTER (WHERE subenabled) - (SELECT count(*) FROM replicationtest.marker WHERE round = %d), string_agg(subname, ' ') FILTER (WHERE NOT subenabled)%s",
		p.rounds, ownSubscriptions)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		fields := strings.Fields(p.Target.Exec(t, query))
		if behind, err := strconv.Atoi(fields[0]); err == nil && behind <= 0 {
			return fields[1:]
		}
	}
	t.Fatalf("the subscriptions did not catch up in %s", patience)
	return nil
}
