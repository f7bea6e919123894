package postgres

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// beginTopic does for the implicit transaction of a batch what beginRead does.
var beginTopic = fmt.Sprintf(`SELECT pg_catalog.set_config('search_path', 'pg_catalog', true),
	pg_catalog.set_config('transaction_read_only', 'on', true), pg_catalog.set_config('jit', 'off', true),
	pg_catalog.set_config('lock_timeout', '%d', true)`, live.LockWait.Milliseconds())

// stateReader reads what a server is doing, once its tables have been read.
type stateReader struct {
	*reader
	conn     batchSender
	server   *schema.Server
	postgres *schema.PostgresServer
	// login is driftcheck's own, quoted.
	login string
	// subscribed holds the database's subscriptions by oid.
	subscribed map[uint32]*subscribed
	accounts   live.Accounts
}

func newStateReader(conn batchSender, login string, tables *reader) *stateReader {
	r := &stateReader{
		reader:     tables,
		conn:       conn,
		postgres:   &schema.PostgresServer{},
		login:      login,
		subscribed: map[uint32]*subscribed{},
	}
	r.server = &schema.Server{Postgres: r.postgres}
	r.catalog.Server = r.server
	r.catalog.Subscriptions = nil
	return r
}

// readState asks for all in one round trip. Only if something is refused does it start again, topic by topic.
func readState(ctx context.Context, conn batchSender, login string, tables *reader) error {
	r := newStateReader(conn, login, tables)
	err := r.send(ctx, r.queueSettings, r.queueSubscriptions, r.queueAccounts, r.queueObjects)
	if isRefusal(ctx, err) {
		r = newStateReader(conn, login, tables)
		err = r.readEachTopic(ctx)
	}
	if err != nil || r.server.Postgres == nil {
		return err
	}
	r.server.Accounts = r.accounts.List()

	steps := []func(context.Context) error{r.watchSubscriptions}
	if r.request.Cutover {
		steps = append(steps, r.readSequences, r.awaitSlots)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *stateReader) readEachTopic(ctx context.Context) error {
	wasRead, err := r.readTopic(ctx, serverstate.Settings, "pg_settings, pg_stat_activity and pg_replication_slots", r.queueSettings)
	if !wasRead {
		r.server.Postgres = nil
		return err
	}

	wasRead, err = r.readTopic(ctx, serverstate.Subscriptions, "pg_subscription, but not its subconninfo", r.queueSubscriptions)
	if err != nil {
		return err
	}
	if !wasRead {
		r.catalog.Subscriptions = nil
		clear(r.subscribed)
	}

	wasRead, err = r.readTopic(ctx, serverstate.Accounts, "pg_roles, pg_auth_members and pg_shdepend", r.queueAccounts)
	if err != nil {
		return err
	}
	if !wasRead {
		r.accounts = live.Accounts{}
	}

	_, err = r.readTopic(ctx, serverstate.Objects, "pg_largeobject_metadata and pg_extension", r.queueObjects)
	return err
}

func isRefusal(ctx context.Context, err error) bool { return sqlState(err) != "" && ctx.Err() == nil }

// readTopic sends one batch, as a transaction of its own. If the server refuses it, the topic is unknown and the read goes on:
// a site may have closed a view that is normally open, and a server that only resembles PostgreSQL may lack it.
func (r *stateReader) readTopic(ctx context.Context, topic, views string, fill func(*pgx.Batch)) (wasRead bool, err error) {
	err = r.send(ctx, fill)
	if !isRefusal(ctx, err) {
		return err == nil, err
	}
	serverstate.Refuse(r.server, topic, fmt.Sprintf("%s needs to read %s", r.login, views))
	return false, nil
}

func (r *stateReader) send(ctx context.Context, fills ...func(*pgx.Batch)) error {
	var batch pgx.Batch
	batch.Queue(beginTopic)
	for _, fill := range fills {
		fill(&batch)
	}
	return r.conn.SendBatch(ctx, &batch).Close()
}

func (r *stateReader) queueSettings(batch *pgx.Batch) {
	var (
		p            = r.postgres
		libraries    *string
		seesActivity bool
		login        string
	)
	targets := []any{
		&p.Database, &p.InRecovery, &p.HotStandbyFeedback, &p.MaxReplicationSlots, &p.MaxWALSenders,
		&p.MaxLogicalReplicationWorkers, &p.MaxWorkerProcesses, &p.MaxPreparedTransactions, &p.MaxOrigins,
		&p.WALSenderTimeoutMillis, &p.MaxWALSizeBytes, &p.MaxSlotWALKeepBytes, &p.Senders, &r.server.FreeConnections,
		&libraries, &seesActivity, &login,
	}
	r.queue(batch, "settings", targets, func() error {
		r.login = dialect.Dialect.Quote(login)
		if !seesActivity {
			serverstate.Refuse(r.server, serverstate.Activity, "GRANT pg_read_all_stats TO "+r.login)
		}
		if libraries == nil {
			serverstate.Refuse(r.server, serverstate.Libraries, "GRANT pg_read_all_settings TO "+r.login)
			return nil
		}
		p.SharedPreloadLibraries = strings.FieldsFunc(*libraries, func(c rune) bool { return strings.ContainsRune(`, "`, c) })
		return nil
	})

	r.queueSessions(batch)
	r.queueSlots(batch)
	r.queueTransactions(batch)
}

func (r *stateReader) queueTransactions(batch *pgx.Batch) {
	var oldest schema.Transaction
	r.queue(batch, "oldest_transaction", []any{&oldest.Session, &oldest.Seconds}, func() error {
		r.server.OldestTransaction = &oldest
		return nil
	})

	var prepared schema.PreparedTransaction
	r.queue(batch, "prepared", []any{&prepared.ID, &prepared.Database, &prepared.Seconds}, func() error {
		r.postgres.Prepared = append(r.postgres.Prepared, prepared)
		return nil
	})
}

func (r *stateReader) queueObjects(batch *pgx.Batch) {
	var object schema.Object
	visit := func() error {
		r.server.Unreplicated = append(r.server.Unreplicated, object)
		return nil
	}
	r.queue(batch, "unreplicated", []any{&object.Schema, &object.Name.Name, &object.Kind}, visit, r.catalog.Schemas)

	var diversion schema.Object
	visit = func() error {
		r.postgres.Diversions = append(r.postgres.Diversions, diversion)
		return nil
	}
	targets := []any{&diversion.Schema, &diversion.Name.Name, &diversion.Part, &diversion.Kind}
	r.queue(batch, "diversions", targets, visit, r.catalog.Schemas)
	r.queue(batch, "contents", []any{&r.postgres.HasLargeObjects, &r.postgres.Extensions}, func() error { return nil })
}

// pause waits, unless the context ends first.
func pause(ctx context.Context, span time.Duration) error {
	select {
	case <-time.After(span):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
