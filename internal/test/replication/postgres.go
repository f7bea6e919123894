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

const pollInterval = 50 * time.Millisecond

// Every subscription copies each row of the marker table, which shows that it got that far.
// So the target's table takes a row many times, and has no key.
const (
	sourceMarker = `CREATE SCHEMA replicationtest;
		CREATE TABLE replicationtest.marker (round int PRIMARY KEY);
		CREATE PUBLICATION marker FOR TABLE replicationtest.marker`
	targetMarker = `CREATE SCHEMA replicationtest;
		CREATE TABLE replicationtest.marker (round int)`
)

const fromOwnSubscriptions = `
	FROM pg_subscription WHERE subdbid = (SELECT oid FROM pg_database WHERE datname = current_database())`

// progressQuery gives the number of running subscriptions that lack a round's marker, then the names of the stopped ones.
const progressQuery = `
	SELECT count(*) FILTER (WHERE subenabled) - (SELECT count(*) FROM replicationtest.marker WHERE round = %d),
		string_agg(subname, ' ') FILTER (WHERE NOT subenabled)` + fromOwnSubscriptions

// Postgres is logical replication between a new database on each of two servers.
type Postgres struct {
	Source, Target dbtest.Database
	rounds         int
}

// NewPostgres makes the two databases. Their subscriptions are dropped when the test ends.
func NewPostgres(t testing.TB) *Postgres {
	t.Helper()
	publisher := dbtest.Instance(t, schema.Postgres, "publisher", "--timezone=UTC")
	subscriber := dbtest.Instance(t, schema.Postgres, "subscriber", "--timezone=UTC", "--wal_retrieve_retry_interval=10ms")

	p := &Postgres{
		Source: publisher.Create(t, sourceMarker),
		Target: subscriber.Create(t, targetMarker),
	}
	t.Cleanup(func() { p.Unsubscribe(t) })
	return p
}

// Subscription is the statement that subscribes the target to a publication, without a first copy.
// Its name must be unique on the server. Options are further ones, such as "binary = true".
func (p *Postgres) Subscription(name, publication string, options ...string) string {
	connection := fmt.Sprintf("host=127.0.0.1 port=%d user=root dbname=%s", p.Source.Port, p.Source.Name)
	options = append([]string{"copy_data = false", "disable_on_error = true"}, options...)
	return fmt.Sprintf("CREATE SUBSCRIPTION %s CONNECTION '%s' PUBLICATION %s, marker WITH (%s);\n",
		name, connection, publication, strings.Join(options, ", "))
}

// Unsubscribe drops the target's subscriptions, with their slots.
func (p *Postgres) Unsubscribe(t testing.TB) {
	t.Helper()
	p.Target.Exec(t, "SELECT 'DROP SUBSCRIPTION ' || subname"+fromOwnSubscriptions+` \gexec`)
}

// CatchUp waits until each subscription has applied all that was written, or has stopped. It names those that stopped.
func (p *Postgres) CatchUp(t testing.TB) (stopped []string) {
	t.Helper()
	p.rounds++
	p.Source.Exec(t, fmt.Sprintf("INSERT INTO replicationtest.marker VALUES (%d)", p.rounds))

	deadline := time.Now().Add(patience)
	for time.Now().Before(deadline) {
		fields := strings.Fields(p.Target.Exec(t, fmt.Sprintf(progressQuery, p.rounds)))
		behind, err := strconv.Atoi(fields[0])
		if err != nil {
			t.Fatal(err)
		}
		if behind <= 0 {
			return fields[1:]
		}
		time.Sleep(pollInterval)
	}
	t.Fatalf("the subscriptions did not catch up in %s", patience)
	return nil
}
